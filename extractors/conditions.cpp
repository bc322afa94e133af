#include "extractors/conditions.hpp"

#include <algorithm>
#include <span>

#include "base/fail.hpp"
#include "base/json_list.hpp"
#include "base/pattern.hpp"
#include "db/postgres/types.hpp"
#include "store/attached/relations.hpp"

namespace ehsx {
namespace {

// More are searched by halves. SQLite takes quadratic time to compile many terms.
constexpr std::size_t max_ranges_as_terms = 16;

// A field, spelt so that the database treats it as ehsx does.
struct Operand {
  std::string equal;    // for equality
  std::string ordered;  // for order
  std::string covered;  // the condition that it fits the pattern `?`
  Type type;
};

// What SQLite holds in one way, as the value that it is read as.
std::string as_type(Type type, const std::string& column) {
  switch (type) {
    case Type::Integer: return fmt::format("CAST({} AS INTEGER)", column);
    case Type::Real: return fmt::format("CAST({} AS REAL)", column);
    case Type::Boolean: return fmt::format("({} IN (1, '1', '1.0', 'true'))", column);
    default: return fmt::format("CAST({} AS TEXT)", column);
  }
}

// The unary plus keeps SQLite off an index: for all but equality, walking the keys is better.
Operand operand_of(Engine engine, const Field& field, bool is_retyped) {
  std::string column = "t." + sql_name(field.name);
  if (is_retyped) column = as_type(field.type, column);
  if (engine == Engine::Sqlite) {
    if (field.type == Type::Decimal) column += " COLLATE decimal";
    if (field.type == Type::Timestamp) column += " COLLATE instant";
    return {column, '+' + column, fmt::format("covers_pattern({}, ?)", column), field.type};
  }
  const std::string text = postgres_spelling(field.type, column) + " COLLATE \"C\"";
  return {column, field.type == Type::Text ? text : column, text + " ~ ?", field.type};
}

std::string sql_of(Option option, const Operand& operand) {
  switch (option) {
    case Option::NE: return operand.equal + " <> ?";
    case Option::GT: return operand.ordered + " > ?";
    case Option::GE: return operand.ordered + " >= ?";
    case Option::LT: return operand.ordered + " < ?";
    case Option::LE: return operand.ordered + " <= ?";
    case Option::BT: return operand.ordered + " BETWEEN ? AND ?";
    case Option::NB: return operand.ordered + " NOT BETWEEN ? AND ?";
    case Option::CP: return operand.covered;
    case Option::NP: return "NOT " + operand.covered;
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

// The low and the high end of each range, once those that overlap have become one. Ascending.
std::vector<Value> merged_ends(std::vector<std::pair<Value, Value>> ranges) {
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

// PostgreSQL's width_bucket() gives the place of the last low end that is not above the value.
std::string is_within_one_of(Engine engine, const Operand& operand, const std::vector<Value>& ends,
                             std::vector<Value>& arguments) {
  if (engine == Engine::Sqlite) {
    std::vector<std::string> texts;
    texts.reserve(ends.size());
    for (const Value& end : ends) texts.push_back(to_string(end));
    arguments.emplace_back(list_text(texts));
    return fmt::format("covers_range({}, {}, ?)", operand.equal, static_cast<int>(operand.type));
  }
  for (std::size_t high = 1; high < ends.size(); high += 2) arguments.push_back(ends[high]);
  for (std::size_t low = 0; low < ends.size(); low += 2) arguments.push_back(ends[low]);
  const std::string_view type = postgres_type(operand.type);
  return fmt::format("{value} <= ({ends})[width_bucket(CAST({value} AS {type}), {ends})]",
                     fmt::arg("value", operand.ordered), fmt::arg("type", type),
                     fmt::arg("ends", fmt::format("CAST(ARRAY[{}] AS {}[])",
                                                  placeholders(ends.size() / 2), type)));
}

// "Some line with `sign` holds", or "" if there is no such line. NULL makes it NULL.
std::string some_line_holds(Engine engine, const Operand& operand, const Selection& lines,
                            Sign sign, std::vector<Value>& arguments) {
  std::vector<std::string> terms;
  std::vector<Value> equal_to;
  std::vector<std::pair<Value, Value>> ranges;
  for (const SelectOption& line : lines) {
    if (line.sign == sign && line.option == Option::BT) ranges.emplace_back(line.low, line.high);
  }
  const bool has_many_ranges = ranges.size() > max_ranges_as_terms;
  if (has_many_ranges)
    terms.push_back(is_within_one_of(engine, operand, merged_ends(std::move(ranges)), arguments));
  for (const SelectOption& line : lines) {
    if (line.sign != sign || (has_many_ranges && line.option == Option::BT)) continue;
    if (line.option == Option::EQ) {
      equal_to.push_back(line.low);
      continue;
    }
    terms.push_back(sql_of(line.option, operand));
    const bool needs_regex = takes_pattern(line.option) && engine == Engine::Postgres;
    arguments.push_back(needs_regex ? Pattern(to_string(line.low)).as_regex() : line.low);
    if (takes_range(line.option)) arguments.push_back(line.high);
  }
  if (!equal_to.empty()) {
    terms.push_back(fmt::format("{} IN ({})", operand.equal, placeholders(equal_to.size())));
    arguments.insert(arguments.end(), equal_to.begin(), equal_to.end());
  }
  return terms.empty() ? "" : any_of(terms);
}

// That the field's lines choose the row. `is_set` is for cells that are read as NULL, but are not.
std::string lines_hold(Engine engine, const Operand& operand, const Selection& lines,
                       const std::string& is_set, std::vector<Value>& arguments) {
  const std::string included = some_line_holds(engine, operand, lines, Sign::I, arguments);
  const std::string excluded = some_line_holds(engine, operand, lines, Sign::E, arguments);
  const std::string also = is_set.empty() ? "" : " AND " + is_set;
  std::vector<std::string> terms;
  if (!included.empty()) terms.push_back(included + also);
  if (!excluded.empty()) terms.push_back(fmt::format("({}{}) IS NOT TRUE", excluded, also));
  return join(terms, " AND ");
}

// That an attached database's cell does not fit its field, as the readers of rows judge it. Empty
// if it always does.
std::string is_bad_sql(const StoreMapping& mapping, const Field& field) {
  if (!may_have_bad_cells(field) || mapping.find(*field.node) == nullptr) return {};
  const std::string cell = "t." + sql_name(field.name);
  if (mapping.engine == Engine::Sqlite) return fmt::format("typeof({}) = 'blob'", cell);
  if (const auto byte = flag_byte_column(mapping, field))
    return fmt::format(R"(t.{} = '\x02')", *byte);
  switch (field.type) {
    case Type::Real: return fmt::format("abs({}) >= 'infinity'", cell);  // NaN is above that
    case Type::Decimal: return fmt::format("{0} <> round({0}, 4) OR abs({0}) >= 1e30", cell);
    case Type::Date:
    case Type::Timestamp:
      return fmt::format("isfinite({0}) AND ({0} < '0001-01-01' OR {0} >= '10000-01-01')", cell);
    default: return {};
  }
}

}  // namespace

Condition condition_of(Engine engine, const LinesByField& lines,
                       const std::vector<std::string>& retyped) {
  Condition condition;
  for (const auto& [field, own] : lines) {
    const Operand operand = operand_of(engine, *field, std::ranges::contains(retyped, field->name));
    condition.sql += " AND " + lines_hold(engine, operand, own, {}, condition.arguments);
  }
  return condition;
}

Condition condition_of(const StoreMapping& mapping, const LinesByField& lines) {
  const Engine engine = mapping.engine;
  Condition condition;
  for (const auto& [field, own] : lines) {
    const Operand operand = operand_of(engine, *field, false);
    const bool may_be_infinite =
        engine == Engine::Postgres && (field->type == Type::Date || field->type == Type::Timestamp);
    const std::string holds =
        lines_hold(engine, operand, own, may_be_infinite ? "isfinite(" + operand.equal + ')' : "",
                   condition.arguments);
    const std::string is_bad = is_bad_sql(mapping, *field);
    condition.sql += fmt::format(" AND ({}{}{})", holds, is_bad.empty() ? "" : " OR ", is_bad);
  }
  return condition;
}

Condition is_at_one_of(Engine engine, const std::vector<std::string>& locations) {
  return {engine == Engine::Sqlite ? "+t.location_id IN (SELECT atom FROM json_each(?))"
                                   : "t.location_id IN (SELECT json_array_elements_text(?))",
          {list_text(locations)}};
}

}  // namespace ehsx
