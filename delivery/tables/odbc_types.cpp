// https://learn.microsoft.com/sql/odbc/reference/syntax/sqlgettypeinfo-function
#include "delivery/tables/odbc_types.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx {
namespace {

// A line of the driver's list, in which the type that comes closest to an ODBC type stands first.
struct ListedType {
  std::string name;
  int sql_type;
  std::string parameters;  // such as "precision,scale"
};

std::string declared(const ListedType& listed, const OdbcTypes::Choice& wanted) {
  const bool is_time = wanted.sql_type == SQL_TYPE_TIMESTAMP;
  const bool is_exact = wanted.sql_type == SQL_DECIMAL || wanted.sql_type == SQL_NUMERIC;
  if (listed.parameters.empty() || wanted.size == 0) return listed.name;
  if (is_exact) return fmt::format("{}({}, {})", listed.name, wanted.size, wanted.decimals);
  if (is_time) return fmt::format("{}({})", listed.name, wanted.decimals);
  return fmt::format("{}({})", listed.name, wanted.size);
}

// The best stands first.
std::vector<OdbcTypes::Choice> candidates_for(Type type) {
  constexpr SQLULEN digits = Decimal::whole_digits + Decimal::scale;
  const OdbcTypes::Choice time{"", SQL_TYPE_TIMESTAMP, 26, 6};
  switch (type) {
    case Type::Integer: return {{"", SQL_BIGINT}, {"", SQL_DECIMAL, 19}};
    case Type::Real: return {{"", SQL_DOUBLE}, {"", SQL_FLOAT}};
    case Type::Decimal:
      return {{"", SQL_DECIMAL, digits, Decimal::scale},
              {"", SQL_NUMERIC, digits, Decimal::scale},
              {"", SQL_VARCHAR, digits + 2}};
    case Type::Boolean: return {{"", SQL_BIT}, {"", SQL_SMALLINT}, {"", SQL_DECIMAL, 1}};
    case Type::Date: return {{"", SQL_TYPE_DATE}, time};
    case Type::Timestamp: return {time};
    case Type::Text: break;
  }
  return {{"", SQL_WLONGVARCHAR}, {"", SQL_LONGVARCHAR}, {"", SQL_WVARCHAR}, {"", SQL_VARCHAR}};
}

}  // namespace

OdbcTypes::OdbcTypes(OdbcConnection& connection) {
  std::vector<ListedType> list;
  for (const std::vector<std::string>& row : connection.rows_of(
           [](SQLHSTMT statement) { return ODBC(SQLGetTypeInfoW)(statement, SQL_ALL_TYPES); })) {
    const bool is_unsigned = row.at(9) == "1";
    if (!is_unsigned) list.push_back({row[0], std::stoi(row[1]), row[5]});
  }
  const auto choose = [&](const std::vector<Choice>& candidates, Type type) {
    for (Choice choice : candidates) {
      const auto listed = std::ranges::find(list, choice.sql_type, &ListedType::sql_type);
      if (listed == list.end()) continue;
      choice.sql = declared(*listed, choice);
      return choice;
    }
    fail(ErrorCode::Usage, "{}: the driver lists no type of column for {}", connection.name(),
         type_name(type));
  };
  using enum Type;
  for (const Type type : {Text, Integer, Real, Decimal, Boolean, Date, Timestamp})
    by_type_[type] = choose(candidates_for(type), type);
  for (const auto& [type, sql] : connection.product().better_types) by_type_[type].sql = sql;
  short_text_ = choose({{"", SQL_WVARCHAR, 255}, {"", SQL_VARCHAR, 255}}, Text);
}

const OdbcTypes::Choice& OdbcTypes::of(const Field& field, bool is_key) const {
  const bool is_short = is_key || !field.codes.empty() || field.name == "id" ||
                        field.name == "incident_id" || field.name == "location_id";
  return field.type == Type::Text && is_short ? short_text_ : of(field.type);
}

}  // namespace ehsx
