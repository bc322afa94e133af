#include "extractors/filter.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <map>
#include <span>

#include "bo/fail.hpp"
#include "bo/json_list.hpp"
#include "bo/spelling.hpp"
#include "bo/sql_functions.hpp"
#include "extractors/generic/generic_rows.hpp"
#include "extractors/offers.hpp"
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

// With the field's full name, and values in its type. A field of the incident needs its node's name
// only if it `is_shadowed` by a generic column.
SelectOption checked(const Field& field, SelectOption line, bool is_shadowed) {
  if (is_null(line.low) || is_null(line.high) == takes_range(line.option)) {
    fail(ErrorCode::Usage, "selection {} takes {}", shown(to_string(line)),
         takes_range(line.option) ? "a low and a high value" : "one value");
  }
  line.field = field.node == nullptr ? field.name : field.path();
  if (line.field.starts_with("incident.") && !is_shadowed) line.field = field.name;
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

using LinesByField = std::vector<std::pair<const Field*, Selection>>;

// That of the fields of `node`, or with none, of the generic columns. Nothing if they have no line.
std::optional<Filter::Condition> condition_on(const Node* node, const LinesByField& by_field) {
  Filter::Condition condition;
  std::vector<std::string> terms;
  for (const auto& [field, lines] : by_field) {
    if (field->node != node) continue;
    const std::string included = some_line_holds(*field, lines, Sign::I, condition.arguments);
    const std::string excluded = some_line_holds(*field, lines, Sign::E, condition.arguments);
    if (!included.empty()) terms.push_back(included);
    if (!excluded.empty()) terms.push_back(fmt::format("({}) IS NOT TRUE", excluded));
  }
  if (terms.empty()) return std::nullopt;
  if (node != nullptr && node->is_grandchild()) {
    terms.push_back(fmt::format(
        "EXISTS (SELECT 1 FROM {} WHERE root_key = t.root_key AND node_key = t.parent_key)",
        sql_name(node->parent->name)));
  }
  condition.sql = join(terms, " AND ");
  return condition;
}

void scan_keys(Database& database, const std::string& from, std::vector<Value> arguments,
               const Filter::Condition& condition, std::vector<Key>& keys) {
  arguments.insert(arguments.end(), condition.arguments.begin(), condition.arguments.end());
  database.scan(fmt::format("SELECT emit(t.root_key) {} AND {}", from, condition.sql), arguments,
                [&](std::span<sqlite3_value*> cells) {
                  keys.push_back(sqlite3_value_int64(cells[0]));
                  return true;
                });
}

KeyRanges ranges_of(std::vector<Key> keys) {
  if (!std::ranges::is_sorted(keys)) std::ranges::sort(keys);
  KeyRanges ranges;
  for (const Key key : keys) add_key(ranges, key);
  return ranges;
}

}  // namespace

Filter::Filter(const Selection& selection, const DataSource& source, const Model& model) {
  if (selection.size() > most_lines) {
    fail(ErrorCode::LimitReached, "the selection has {} lines; the limit is {}", selection.size(),
         most_lines);
  }
  std::map<std::string, const Field*> meant;
  LinesByField by_field;
  for (const SelectOption& line : selection) {
    const Field*& field = meant[line.field];
    if (field == nullptr) field = &selection_field(source, model, line.field);
    auto entry = std::ranges::find(by_field, field, &LinesByField::value_type::first);
    if (entry == by_field.end()) entry = by_field.insert(entry, {field, {}});
    lines_.push_back(
        to_string(entry->second.emplace_back(checked(*field, line, source.generic != nullptr))));
  }
  std::ranges::sort(lines_);
  lines_.erase(std::unique(lines_.begin(), lines_.end()), lines_.end());

  for (const auto& [field, lines] : by_field) {
    fields_.push_back(field);
    if (field->node != nullptr) reads_.add(*field);
  }
  for (const Node* node : reads_.nodes()) {
    if (auto condition = condition_on(node, by_field))
      tests_.push_back({node, *std::move(condition)});
  }
  if (auto condition = condition_on(nullptr, by_field)) {
    own_ = *std::move(condition);
    own_from_ = source.generic->from;
  }
}

void Filter::limit_to(const Field& location_id, const std::vector<std::string>& locations) {
  reads_.add(location_id);
  // As one JSON array, since there may be more of them than a statement takes arguments.
  tests_.insert(tests_.begin(),
                {location_id.node,
                 {"+t.location_id IN (SELECT atom FROM json_each(?))", {list_text(locations)}}});
}

void Filter::prepare(Database& database) {
  sqlite3_create_function(database.handle(), "covers_pattern", 2,
                          SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr, covers_pattern, nullptr,
                          nullptr);
  add_decimal_functions(database);
}

KeyRanges Filter::narrow(Database& database, KeyRanges ranges) const {
  for (const NodeTest& test : tests_) {
    if (ranges.empty()) break;
    // With several ranges, an index would be searched again for each.
    RangeClause rows(*test.node, reads_.fields(), ranges,
                     ranges.size() == 1 ? RangeClause::Order::Any : RangeClause::Order::ByKey);
    std::vector<Key> keys;
    scan_keys(database, rows.sql, std::move(rows.arguments), test.condition, keys);
    ranges = ranges_of(std::move(keys));
  }
  return tests_own_columns() ? narrow_by_own_columns(database, ranges) : ranges;
}

KeyRanges Filter::narrow_by_own_columns(Database& database, const KeyRanges& ranges) const {
  const std::string from = fmt::format("FROM {} AS t WHERE t.root_key BETWEEN ? AND ?", own_from_);
  std::vector<Key> keys;
  for (const KeyRange& range : ranges)
    scan_keys(database, from, {range.low, range.high}, own_, keys);
  return ranges_of(std::move(keys));
}

}  // namespace ehsx
