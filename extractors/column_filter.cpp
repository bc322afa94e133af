#include "extractors/column_filter.hpp"

#include <algorithm>

#include "base/key_range.hpp"
#include "base/pattern.hpp"
#include "base/value_text.hpp"

namespace ehsx {
namespace {

// Codes often have one length and one beginning, so the last byte tells most of them apart.
template <class T>
bool is_same(T a, T b) {
  if constexpr (std::is_same_v<T, std::string_view>) {
    if (a.size() != b.size() || (!a.empty() && a.back() != b.back())) return false;
  }
  return a == b;
}

// The lines of one sign. T is as for Column::get().
template <class T>
class Alternatives {
 public:
  Alternatives(const Selection& lines, Sign sign) {
    for (const Value& end : merged_ranges(lines, sign)) range_ends_.push_back(std::get<Held>(end));
    for (const SelectOption& line : lines) {
      if (line.sign != sign) continue;
      has_others_ |= line.option != Option::EQ;
      if (line.option == Option::EQ) {
        values_.push_back(std::get<Held>(line.low));
      } else if (line.option == Option::CP || line.option == Option::NP) {
        patterns_.emplace_back(Pattern(to_string(line.low)), line.option == Option::CP);
      } else if (line.option != Option::BT) {
        comparisons_.push_back(line);
      }
    }
    std::ranges::sort(values_);
  }

  bool empty() const { return values_.empty() && !has_others_; }

  // A list of values is by far the most usual, and is tested without a call.
  [[gnu::always_inline]] bool hold_for(T cell) const {
    return is_listed(cell) || (has_others_ && others_hold_for(cell));
  }

 private:
  using Held = std::conditional_t<std::is_same_v<T, std::string_view>, std::string, T>;
  static constexpr std::size_t few = 8;

  bool others_hold_for(T cell) const {
    return is_in_a_range(range_ends_, cell) ||
           std::ranges::any_of(comparisons_, [&](const auto& line) { return holds(line, cell); }) ||
           std::ranges::any_of(
               patterns_, [&](const auto& each) { return fits(each.first, cell) == each.second; });
  }

  [[gnu::always_inline]] bool is_listed(T cell) const {
    if (values_.size() > few) return std::binary_search(values_.begin(), values_.end(), cell);
    bool is_found = false;
    for (const Held& value : values_) is_found |= is_same(T(value), cell);
    return is_found;
  }

  static bool holds(const SelectOption& line, T cell) {
    const Held& low = std::get<Held>(line.low);
    switch (line.option) {
      case Option::GT: return cell > low;
      case Option::GE: return cell >= low;
      case Option::LT: return cell < low;
      case Option::LE: return cell <= low;
      case Option::NB: return cell < low || cell > std::get<Held>(line.high);
      default: return cell != low;
    }
  }

  static bool fits(const Pattern& pattern, T cell) {
    if constexpr (std::is_same_v<T, std::string_view>) {
      return pattern.matches(cell);
    } else {
      std::array<char, max_value_text> text{};
      return pattern.matches({text.data(), format_value(text.data(), cell)});
    }
  }

  bool has_others_ = false;   // than EQ
  std::vector<Held> values_;  // ascending
  std::vector<Held> range_ends_;
  Selection comparisons_;
  std::vector<std::pair<Pattern, bool>> patterns_;  // each with whether a cell must fit it
};

}  // namespace

ColumnFilter column_filter(Type type, const Selection& lines) {
  return with_type(type, [&]<class T>(std::type_identity<T>) -> ColumnFilter {
    return [included = Alternatives<T>(lines, Sign::I), excluded = Alternatives<T>(lines, Sign::E)](
               const Column& cells, std::vector<std::uint32_t>& rows) {
      std::erase_if(rows, [&](std::uint32_t row) {
        // NULL satisfies no line.
        if (cells.is_null(row)) return !included.empty();
        const T cell = cells.get<T>(row);
        return !(included.empty() || included.hold_for(cell)) ||
               (!excluded.empty() && excluded.hold_for(cell));
      });
    };
  });
}

std::vector<Value> merged_ranges(const Selection& lines, Sign sign) {
  std::vector<std::pair<Value, Value>> ranges;
  for (const SelectOption& line : lines) {
    if (line.sign == sign && line.option == Option::BT) ranges.emplace_back(line.low, line.high);
  }
  std::ranges::sort(ranges, std::less());
  std::vector<Value> ends;
  for (const auto& [low, high] : ranges) {
    if (ends.empty() || ends.back() < low) {
      ends.insert(ends.end(), {low, high});
    } else if (ends.back() < high) {
      ends.back() = high;
    }
  }
  return ends;
}

}  // namespace ehsx
