#include "warehouse/compare.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace ehsx {
namespace {

constexpr std::size_t max_rows_at_once = 1024;

bool are_equal(const Column& a, std::size_t a_first, const Column& b, std::size_t b_first,
               std::size_t count) {
  if (a.valid().view().substr(a_first, count) != b.valid().view().substr(b_first, count))
    return false;
  if (a.type() != Type::Text) {
    const std::size_t width = a.width();
    return a.values().view().substr(a_first * width, count * width) ==
           b.values().view().substr(b_first * width, count * width);
  }
  const auto* const a_ends = reinterpret_cast<const std::uint32_t*>(a.values().data()) + a_first;
  const auto* const b_ends = reinterpret_cast<const std::uint32_t*>(b.values().data()) + b_first;
  std::uint32_t unequal = 0;
  for (std::size_t i = 1; i <= count; ++i)
    unequal |= (a_ends[i] - a_ends[0]) ^ (b_ends[i] - b_ends[0]);
  const std::size_t size = a_ends[count] - a_ends[0];
  return unequal == 0 &&
         a.text().view().substr(a_ends[0], size) == b.text().view().substr(b_ends[0], size);
}

class Cursor {
 public:
  explicit Cursor(const NextRows& next) : next_(next) { skip(0); }

  void skip(std::size_t count) {
    passed += count;
    at.row += count;
    while (!is_at_end && (at.rows == nullptr || at.row == at.rows->size())) {
      throw_if_interrupted();
      at = {next_(), 0};
      is_at_end = at.rows == nullptr;
    }
  }
  std::size_t left() const { return at.rows->size() - at.row; }
  std::pair<Key, Key> key() const { return {at.root_key(), at.node_key()}; }

  RowAt at{};
  bool is_at_end = false;
  std::size_t passed = 0;

 private:
  const NextRows& next_;
};

bool are_equal(RowAt a, RowAt b, std::size_t count) {
  for (std::size_t index = Package::root_key; index < a.rows->columns().size(); ++index) {
    if (!are_equal(a.rows->columns()[index], a.row, b.rows->columns()[index], b.row, count))
      return false;
  }
  return true;
}

}  // namespace

// Rows are compared many at a time for as long as they agree, and fewer and fewer near a
// difference.
std::size_t compare_rows(
    const NextRows& left, const NextRows& right,
    const std::function<void(std::optional<RowAt>, std::optional<RowAt>)>& differs) {
  Cursor a(left);
  Cursor b(right);
  for (std::size_t stride = 1; !a.is_at_end || !b.is_at_end;) {
    if (b.is_at_end || (!a.is_at_end && a.key() < b.key())) {
      differs(a.at, std::nullopt);
      a.skip(1);
    } else if (a.is_at_end || b.key() < a.key()) {
      differs(std::nullopt, b.at);
      b.skip(1);
    } else {
      const std::size_t count = std::min({stride, a.left(), b.left()});
      const bool agree = are_equal(a.at, b.at, count);
      stride = agree ? std::min(2 * stride, max_rows_at_once) : std::max<std::size_t>(count / 2, 1);
      if (!agree && count > 1) continue;
      if (!agree) differs(a.at, b.at);
      a.skip(count);
      b.skip(count);
    }
  }
  return a.passed;
}

}  // namespace ehsx
