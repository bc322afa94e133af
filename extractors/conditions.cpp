#include "extractors/conditions.hpp"

#include <algorithm>
#include <span>

#include "bo/fail.hpp"
#include "bo/json_list.hpp"
#include "bo/pattern.hpp"
#include "bo/postgres/types.hpp"

namespace ehsx {
namespace {

// A field, spelt so that the database treats it as ehsx does.
struct Operand {
  std::string equal;    // for equality
  std::string ordered;  // for order
  std::string covered;  // the condition that it fits the pattern `?`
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
    return {column, '+' + column, fmt::format("covers_pattern({}, ?)", column)};
  }
  const std::string text = postgres_spelling(field.type, column) + " COLLATE \"C\"";
  if (field.type == Type::Timestamp) column = fmt::format("date_trunc('second', {})", column);
  return {column, field.type == Type::Text ? text : column, text + " ~ ?"};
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
std::string some_line_holds(Engine engine, const Operand& operand, const Selection& lines,
                            Sign sign, std::vector<Value>& arguments) {
  std::vector<std::string> terms;
  std::vector<Value> equal_to;
  for (const SelectOption& line : lines) {
    if (line.sign != sign) continue;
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

}  // namespace

Condition condition_of(Engine engine, const LinesByField& lines,
                       const std::vector<std::string>& retyped) {
  Condition condition;
  std::vector<std::string> terms;
  for (const auto& [field, own] : lines) {
    const Operand operand =
        operand_of(engine, *field, std::ranges::count(retyped, field->name) > 0);
    const std::string included =
        some_line_holds(engine, operand, own, Sign::I, condition.arguments);
    const std::string excluded =
        some_line_holds(engine, operand, own, Sign::E, condition.arguments);
    if (!included.empty()) terms.push_back(included);
    if (!excluded.empty()) terms.push_back(fmt::format("({}) IS NOT TRUE", excluded));
  }
  if (!terms.empty()) condition.sql = join(terms, " AND ");
  return condition;
}

Condition is_at_one_of(Engine engine, const std::vector<std::string>& locations) {
  return {engine == Engine::Sqlite ? "+t.location_id IN (SELECT atom FROM json_each(?))"
                                   : "t.location_id IN (SELECT json_array_elements_text(?))",
          {list_text(locations)}};
}

}  // namespace ehsx
