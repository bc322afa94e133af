// In PostgreSQL a cast of a cell that does not fit fails the whole statement, so such cells are
// tested first.
#include <limits>
#include <map>

#include "base/fail.hpp"
#include "base/json_list.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "db/postgres/types.hpp"
#include "store/attached/row_search.hpp"

namespace ehsx {
namespace {

// AT TIME ZONE takes these four for abbreviations, which have no summer time. Each stands beside
// the zone that it is another name for.
std::string unambiguous_zone(const std::string& zone) {
  static const std::map<std::string, std::string> cities{{"cet", "Europe/Brussels"},
                                                         {"met", "Europe/Brussels"},
                                                         {"eet", "Europe/Athens"},
                                                         {"wet", "Europe/Lisbon"}};
  const auto city = cities.find(ascii_lower(zone));
  return city == cities.end() ? zone : city->second;
}

std::string postgres_cell(Type type, const MappedColumn& column, const std::string& zone) {
  std::string cell = cell_sql("t", column);
  if (column.type == Type::Timestamp && type != Type::Text) {
    const bool is_instant = column.declared.ends_with("with time zone");
    if (is_instant == (type == Type::Date))
      cell = fmt::format("{} AT TIME ZONE {}", cell, sql_text(unambiguous_zone(zone)));
  }
  if (type == Type::Boolean && column.type != type) return yes_or_no(cell, "TRUE", "FALSE", "NULL");
  // As the triggers see it.
  if (column.declared == "json" || column.declared == "jsonb")
    cell = fmt::format("to_jsonb({}) #>> '{{}}'", cell);
  // By way of text, 0.1 in a real stays 0.1.
  if (column.declared == "real") cell = fmt::format("CAST({} AS text)", cell);
  // Money has a cast only to numeric.
  if (column.declared == "money" && type == Type::Real)
    cell = fmt::format("CAST({} AS numeric)", cell);
  return fmt::format("CAST({} AS {})", cell, postgres_type(type));
}

// A value of the column `from` in the type of `to`; NULL if it does not fit.
std::string postgres_cast(const ColumnFacts& to, const ColumnFacts& from,
                          const std::string& value) {
  if (to.is_integer() && from.is_integer()) return value;
  const bool is_to_number = to.is_integer() || to.declared == "numeric";
  const bool is_from_number = from.is_integer() || from.declared == "numeric";
  const std::string text = fmt::format("CAST({} AS text)", value);
  const auto if_like = [&](std::string_view pattern, const std::string& result) {
    return fmt::format("CASE WHEN {} COLLATE \"C\" ~ '{}' THEN {} END", text, pattern, result);
  };
  if (to.is_integer()) {
    std::string whole =
        fmt::format("CASE WHEN {number} BETWEEN {low} AND {high} THEN CAST({number} AS bigint) END",
                    fmt::arg("number", fmt::format("CAST({} AS numeric)", text)),
                    fmt::arg("low", std::numeric_limits<Key>::min()),
                    fmt::arg("high", std::numeric_limits<Key>::max()));
    return is_from_number ? whole : if_like("^(0|-?[1-9][0-9]{0,18})$", whole);
  }
  const bool is_direct = to.declared == from.declared || (is_to_number && is_from_number);
  std::string cast = fmt::format("CAST({} AS {})", is_direct ? value : text, to.declared);
  if (is_direct || to.declared != "uuid") return cast;
  return if_like("^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$", cast);
}

// A domain over an enum has no operators until it is cast.
std::string equal_as_key(const Link& link, const std::string& key, const std::string& own) {
  return link.same(postgres_cast(link.key, link.key, key), postgres_cast(link.key, link.own, own));
}

class PostgresDialect final : public Dialect {
 public:
  // The planner takes a window of the log for a row or two, and would compare each pair. It cannot
  // do that for a FULL JOIN, as long as it does not see that unmatched rows are dropped.
  PostgresDialect()
      : Dialect({.bytewise = R"("C")",
                 .default_collation = R"("default")",
                 .position = "strpos",
                 .each_of_list = "json_array_elements_text",
                 .unindexed_join = "FULL JOIN"}) {}

 private:
  Operand operand(Type type, std::string column) const override {
    const std::string text = postgres_spelling(type, column) + " COLLATE \"C\"";
    return {column, type == Type::Text ? text : column, text + " ~ ?", type,
            type == Type::Date || type == Type::Timestamp ? "isfinite(" + column + ')' : ""};
  }

  Value pattern(const Value& given) const override { return Pattern(to_string(given)).as_regex(); }

  // width_bucket() gives the index of the last low end that is not above the value.
  Condition is_within_one_of(const Operand& operand,
                             const std::vector<Value>& ends) const override {
    const std::string_view type = postgres_type(operand.type);
    Condition within{fmt::format(
        "{value} <= ({ends})[width_bucket(CAST({value} AS {type}), {ends})]",
        fmt::arg("value", operand.ordered), fmt::arg("type", type),
        fmt::arg("ends",
                 fmt::format("CAST(ARRAY[{}] AS {}[])", placeholders(ends.size() / 2), type)))};
    for (std::size_t high = 1; high < ends.size(); high += 2)
      within.arguments.push_back(ends[high]);
    for (std::size_t low = 0; low < ends.size(); low += 2) within.arguments.push_back(ends[low]);
    return within;
  }

  std::string is_listed(const std::string& column) const override {
    return column + " IN (SELECT json_array_elements_text(?))";
  }

  // The planner takes an array for a short one, and uses the index.
  std::string is_among(const std::string& column, const std::string& select) const override {
    return fmt::format("{} = ANY (ARRAY({}))", column, select);
  }

  std::string null_of(Type type) const override {
    return fmt::format("CAST(NULL AS {})", postgres_type(type));
  }

  std::string as_text(const std::string& cell) const override {
    return fmt::format("CAST({} AS text)", cell);
  }

  // ehsx compares texts byte for byte, and a pattern would fail under a loose collation.
  std::string as_field(Type type, const MappedColumn& column,
                       const std::string& time_zone) const override {
    return postgres_cell(type, column, time_zone) +
           (type == Type::Text && !column.collation.empty() ? " COLLATE \"C\"" : "");
  }

  std::string is_bad(const StoreMapping& mapping, const Field& field) const override {
    const std::string cell = "t." + sql_name(field.name);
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

  // The triggers see an instant as JSON spells it.
  std::string key_part(const MappedColumn& column, const std::string& cell) const override {
    return column.type == Type::Timestamp ? fmt::format("(to_jsonb({}) #>> '{{}}')", cell) : cell;
  }

  // PostgreSQL partitions tables by this hash, so it stays the same across versions.
  std::string hash(const std::string& source) const override {
    return fmt::format("(hashtextextended({}, 0) & {})", any_source(source),
                       std::numeric_limits<Key>::max());
  }

  std::string source_as_text(const std::string& source) const override { return as_text(source); }

  std::string source_from_text(const MappedColumn& column, const std::string& text) const override {
    return fmt::format("CAST({} AS {})", text, column.is_integer() ? "bigint" : column.declared);
  }

  std::string_view key_in(std::string_view source_text) const override { return source_text; }

  std::string any_source(const std::string& source) const override {
    return as_text(source) + " COLLATE \"C\"";
  }

  bool is_retyped(const Link& link) const override {
    const auto& [key, own] = link;
    const auto is_text = [](const ColumnFacts& column) {
      return column.declared == "text" || column.declared == "character varying";
    };
    if (key.is_integer() || own.is_integer()) return key.is_integer() != own.is_integer();
    return key.declared != own.declared && !(is_text(key) && is_text(own));
  }

  std::string as_key(const Link& link, const std::string& own_cell) const override {
    return postgres_cast(link.key, link.own, own_cell);
  }

  std::string holds(const Link& link, const std::string& key,
                    const std::string& own) const override {
    std::string equal = equal_as_key(link, key, own);
    if (link.is_plain() || !link.key.collation.empty() || link.key.equals != "=") return equal;
    return equal + " AND " + equal_as_key({link.own, link.key}, own, key);
  }

  std::string comparable(const Link& link, const std::string& own_cell) const override {
    return as_key(link, own_cell);
  }

  // A hash needs only the cell's text.
  std::string as_source(const Link& link, const std::string& own_cell) const override {
    return link.key.is_integer() ? link.as_key(own_cell) : own_cell;
  }

  Condition search(const WantedRows& rows) const override {
    const MappedColumn& key = rows.link.key;
    // The own column's index helps unless it would tell apart what is one key.
    const MappedColumn& as = key.collation.empty() && key.equals == "=" ? rows.link.own : key;
    const std::string own =
        postgres_cast(as, rows.link.own, rows.cell) + collate_sql(key.collation);
    // Without an index, each row would go through the whole array. A subquery is hashed.
    const auto refers_to = [&](const std::string& select) {
      return rows.link.is_indexed_in(rows.holder)
                 ? fmt::format("{} {} ANY (ARRAY({}))", own, as.equals, select)
                 : fmt::format("({} {} ANY ({})) IS TRUE", own, as.equals, select);
    };
    if (rows.is_hashed) {
      const std::string read = postgres_cast(as, key, source_from_text(key, "value"));
      return {refers_to(each_listed(read)), {list_text(rows.sources)}};
    }
    Condition search = search_by_root_key(*this, cell_sql("o", key), rows.ranges);
    search.sql = refers_to(fmt::format("SELECT {} FROM {} AS o WHERE {}",
                                       postgres_cast(as, key, cell_sql("o", key)),
                                       rows.mapping.root().facts.name.sql(), search.sql));
    return search;
  }

  bool searches_through_root(const Link& link) const override {
    return link.key.is_integer() && link.is_retyped();
  }

  // The log holds each value as text.
  std::string to_log(const std::string& source) const override { return source_as_text(source); }
  std::string from_log(const MappedColumn& column, const std::string& logged) const override {
    return source_from_text(column, logged);
  }

  std::string is_readable(const MappedColumn& column, const std::string& logged) const override {
    if (column.declared != "uuid" && !column.is_integer()) return "TRUE";
    return fmt::format("coalesce({} ~ '{}', TRUE)", logged,
                       column.is_integer() ? "^ *[-+]?[0-9.]+ *$" : "^[-0-9a-fA-F]{32,36}$");
  }

  // The planner does not see through this function.
  std::string is_set(const std::string& value) const override {
    return "num_nulls(" + value + ") = 0";
  }

  std::optional<std::string> searchable(const Link& /*link*/, const std::string& /*logged*/,
                                        const std::string& comparable) const override {
    return comparable;
  }
};

}  // namespace

const Dialect& postgres_dialect() {
  static const PostgresDialect dialect;
  return dialect;
}

}  // namespace ehsx
