#include "extractors/conditions.hpp"

#include <algorithm>
#include <span>

#include "base/fail.hpp"
#include "base/json_list.hpp"
#include "extractors/column_filter.hpp"

namespace ehsx {
namespace {

// More are searched by halves. SQLite takes quadratic time to compile many terms.
constexpr std::size_t max_ranges_as_terms = 16;

// What SQLite holds in one way, as the value that it is read as.
std::string as_type(Type type, const std::string& column) {
  switch (type) {
    case Type::Integer: return fmt::format("CAST({} AS INTEGER)", column);
    case Type::Real: return fmt::format("CAST({} AS REAL)", column);
    case Type::Boolean: return fmt::format("({} IN (1, '1', '1.0', 'true'))", column);
    default: return fmt::format("CAST({} AS TEXT)", column);
  }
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

// "Some line with `sign` holds", or "" if there is no such line. NULL makes it NULL.
std::string some_line_holds(const Dialect& dialect, const Operand& operand, const Selection& lines,
                            Sign sign, std::vector<Value>& arguments) {
  std::vector<std::string> terms;
  std::vector<Value> equal_to;
  const std::vector<Value> range_ends = merged_ranges(lines, sign);
  const bool has_many_ranges = range_ends.size() > 2 * max_ranges_as_terms;
  if (has_many_ranges) {
    const Condition within = dialect.is_within_one_of(operand, range_ends);
    terms.push_back(within.sql);
    arguments.append_range(within.arguments);
  }
  for (const SelectOption& line : lines) {
    if (line.sign != sign || (has_many_ranges && line.option == Option::BT)) continue;
    if (line.option == Option::EQ) {
      equal_to.push_back(line.low);
      continue;
    }
    terms.push_back(sql_of(line.option, operand));
    arguments.push_back(takes_pattern(line.option) ? dialect.pattern(line.low) : line.low);
    if (takes_range(line.option)) arguments.push_back(line.high);
  }
  if (!equal_to.empty()) {
    terms.push_back(fmt::format("{} IN ({})", operand.equal, placeholders(equal_to.size())));
    arguments.insert(arguments.end(), equal_to.begin(), equal_to.end());
  }
  return terms.empty() ? "" : any_of(terms);
}

// That the field's lines choose the row. `is_set` is for cells that are read as NULL, but are not.
std::string lines_hold(const Dialect& dialect, const Operand& operand, const Selection& lines,
                       const std::string& is_set, std::vector<Value>& arguments) {
  const std::string included = some_line_holds(dialect, operand, lines, Sign::I, arguments);
  const std::string excluded = some_line_holds(dialect, operand, lines, Sign::E, arguments);
  const std::string also = is_set.empty() ? "" : " AND " + is_set;
  std::vector<std::string> terms;
  if (!included.empty()) terms.push_back(included + also);
  if (!excluded.empty()) terms.push_back(fmt::format("({}{}) IS NOT TRUE", excluded, also));
  return join(terms, " AND ");
}

}  // namespace

Condition condition_of(const Dialect& dialect, const LinesByField& lines,
                       const std::vector<std::string>& retyped) {
  Condition condition;
  for (const auto& [field, own] : lines) {
    std::string column = "t." + sql_name(field->name);
    if (std::ranges::contains(retyped, field->name)) column = as_type(field->type, column);
    const Operand operand = dialect.operand(field->type, column);
    condition.sql += " AND " + lines_hold(dialect, operand, own, {}, condition.arguments);
  }
  return condition;
}

Condition condition_of(const StoreMapping& mapping, const LinesByField& lines) {
  const Dialect& dialect = mapping.dialect;
  Condition condition;
  for (const auto& [field, own] : lines) {
    const Operand operand = dialect.operand(field->type, "t." + sql_name(field->name));
    const std::string holds =
        lines_hold(dialect, operand, own, operand.is_finite, condition.arguments);
    const bool may_be_bad = may_have_bad_cells(*field) && mapping.find(*field->node) != nullptr;
    const std::string is_bad = may_be_bad ? dialect.is_bad(mapping, *field) : "";
    condition.sql += fmt::format(" AND ({}{}{})", holds, is_bad.empty() ? "" : " OR ", is_bad);
  }
  return condition;
}

Condition is_at_one_of(const Dialect& dialect, const std::vector<std::string>& locations) {
  return {dialect.is_listed("t.location_id"), {list_text(locations)}};
}

}  // namespace ehsx
