#include "extractors/filter.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <map>
#include <span>

#include "bo/fail.hpp"
#include "bo/spelling.hpp"
#include "extractors/pattern.hpp"

namespace ehsx {
namespace {

constexpr std::size_t most_lines = 10'000;

bool takes_range(Option option) { return option == Option::BT || option == Option::NB; }
bool takes_pattern(Option option) { return option == Option::CP || option == Option::NP; }

Value checked_pattern(const Field& field, const std::string& pattern) {
  // The others have several spellings, so a pattern would match some and miss some.
  const bool has_one_spelling =
      field.type != Type::Real && field.type != Type::Decimal && field.type != Type::Boolean;
  if (!has_one_spelling && pattern != "*") {
    fail(ErrorCode::Usage, "{} is a {}, which a pattern cannot match; compare it instead",
         field.name, type_name(field.type));
  }
  static_cast<void>(Pattern(pattern));
  return convert({.name = field.name}, pattern);
}

// With the field's full name, and values in its type.
SelectOption checked(const Field& field, SelectOption line) {
  if (is_null(line.low) || is_null(line.high) == takes_range(line.option)) {
    fail(ErrorCode::Usage, "selection {} takes {}", shown(to_string(line)),
         takes_range(line.option) ? "a low and a high value" : "one value");
  }
  line.field = field.node->is_root() ? field.name : field.node->name + "." + field.name;
  line.low = takes_pattern(line.option) ? checked_pattern(field, to_string(line.low))
                                        : convert(field, line.low);
  line.high = convert(field, line.high);
  if (takes_range(line.option) && line.high < line.low) {
    fail(ErrorCode::Usage, "selection {}: low is above high", shown(to_string(line)));
  }
  return line;
}

// The unary plus keeps SQLite off an index: for all but equality, walking the keys is better.
std::string_view sql_of(Option option) {
  switch (option) {
    case Option::NE: return "{} <> ?";
    case Option::GT: return "+{} > ?";
    case Option::GE: return "+{} >= ?";
    case Option::LT: return "+{} < ?";
    case Option::LE: return "+{} <= ?";
    case Option::BT: return "+{} BETWEEN ? AND ?";
    case Option::NB: return "{} NOT BETWEEN ? AND ?";
    case Option::CP: return "covers_pattern({}, ?)";
    case Option::NP: return "NOT covers_pattern({}, ?)";
    case Option::EQ: break;  // all of a field's become one IN
  }
  return {};
}

// As a balanced tree, because SQLite limits an expression's depth.
std::string any_of(std::span<const std::string> terms) {
  if (terms.size() == 1) return terms.front();
  const std::size_t half = terms.size() / 2;
  return fmt::format("({} OR {})", any_of(terms.first(half)), any_of(terms.subspan(half)));
}

// "Some line with `sign` holds", or "" if there is no such line. NULL makes it NULL.
std::string some_line_holds(const Field& field, const Selection& lines, Sign sign,
                            std::vector<Value>& arguments) {
  const std::string column =
      "t." + sql_name(field.name) + (field.type == Type::Decimal ? " COLLATE decimal" : "");
  std::vector<std::string> terms;
  std::vector<Value> equal_to;
  for (const SelectOption& line : lines) {
    if (line.sign != sign) continue;
    if (line.option == Option::EQ) {
      equal_to.push_back(line.low);
      continue;
    }
    terms.push_back(fmt::format(fmt::runtime(sql_of(line.option)), column));
    arguments.push_back(line.low);
    if (takes_range(line.option)) arguments.push_back(line.high);
  }
  if (!equal_to.empty()) {
    terms.push_back(fmt::format("{} IN ({})", column, placeholders(equal_to.size())));
    arguments.insert(arguments.end(), equal_to.begin(), equal_to.end());
  }
  return terms.empty() ? "" : any_of(terms);
}

void covers_pattern(sqlite3_context* context, int /*count*/, sqlite3_value** cells) noexcept {
  if (sqlite3_value_type(cells[0]) == SQLITE_NULL) return;
  try {
    // SQLite keeps the compiled pattern for as long as the statement runs.
    const auto* const kept = static_cast<Pattern*>(sqlite3_get_auxdata(context, 1));
    auto fresh = kept == nullptr ? std::make_unique<Pattern>(text_of(cells[1])) : nullptr;
    const Pattern& pattern = kept == nullptr ? *fresh : *kept;
    sqlite3_result_int(context, pattern.matches(text_of(cells[0])) ? 1 : 0);
    if (!fresh) return;
    sqlite3_set_auxdata(context, 1, fresh.release(),
                        [](void* old) { delete static_cast<Pattern*>(old); });
  } catch (const std::exception& cause) {
    sqlite3_result_error(context, cause.what(), -1);
  }
}

int compare_decimals(void* /*unused*/, int left_size, const void* left, int right_size,
                     const void* right) {
  const auto amount = [](const void* text, int size) {
    return parse_decimal({static_cast<const char*>(text), static_cast<std::size_t>(size)});
  };
  const auto a = amount(left, left_size);
  const auto b = amount(right, right_size);
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

}  // namespace

Filter::Filter(const Selection& selection) {
  if (selection.size() > most_lines) {
    fail(ErrorCode::LimitReached, "the selection has {} lines; the limit is {}", selection.size(),
         most_lines);
  }
  std::map<const Field*, Selection> by_field;
  for (const SelectOption& line : selection) {
    const Field& field = Model::standard().field(line.field);
    reads_.add(field);
    lines_.push_back(to_string(by_field[&field].emplace_back(checked(field, line))));
  }
  std::ranges::sort(lines_);
  lines_.erase(std::unique(lines_.begin(), lines_.end()), lines_.end());

  for (const Node* node : reads_.nodes()) {
    NodeTest test{node};
    std::vector<std::string> terms;
    for (const auto& [field, lines] : by_field) {
      if (field->node != node) continue;
      const std::string included = some_line_holds(*field, lines, Sign::I, test.arguments);
      const std::string excluded = some_line_holds(*field, lines, Sign::E, test.arguments);
      if (!included.empty()) terms.push_back(included);
      if (!excluded.empty()) terms.push_back(fmt::format("({}) IS NOT TRUE", excluded));
    }
    if (terms.empty()) continue;
    if (node->is_grandchild()) {
      terms.push_back(fmt::format(
          "EXISTS (SELECT 1 FROM {} WHERE root_key = t.root_key AND node_key = t.parent_key)",
          sql_name(node->parent->name)));
    }
    test.condition = join(terms, " AND ");
    tests_.push_back(std::move(test));
  }
}

void Filter::prepare(Database& database) {
  sqlite3_create_function(database.handle(), "covers_pattern", 2,
                          SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr, covers_pattern, nullptr,
                          nullptr);
  sqlite3_create_collation(database.handle(), "decimal", SQLITE_UTF8, nullptr, compare_decimals);
}

KeyRanges Filter::narrow(Database& database, KeyRanges ranges) const {
  for (const NodeTest& test : tests_) {
    if (ranges.empty()) break;
    // With several ranges, an index would be searched again for each.
    RangeClause rows(*test.node, reads_.fields(), ranges,
                     ranges.size() == 1 ? RangeClause::Order::Any : RangeClause::Order::ByKey);
    rows.arguments.insert(rows.arguments.end(), test.arguments.begin(), test.arguments.end());
    std::vector<Key> keys;
    database.scan(fmt::format("SELECT emit(t.root_key) {} AND {}", rows.sql, test.condition),
                  rows.arguments, [&](std::span<sqlite3_value*> cells) {
                    keys.push_back(sqlite3_value_int64(cells[0]));
                    return true;
                  });
    if (!std::ranges::is_sorted(keys)) std::ranges::sort(keys);
    ranges.clear();
    for (const Key key : keys) add_key(ranges, key);
  }
  return ranges;
}

}  // namespace ehsx
