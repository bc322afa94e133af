// In SQLite a cell can be of any type. The functions and collations that are not SQLite's own are
// in store/sqlite/functions.cpp.
#include <algorithm>
#include <limits>

#include "base/fail.hpp"
#include "base/json_list.hpp"
#include "store/attached/row_search.hpp"

namespace ehsx {
namespace {

// The stretches of a SQLite index in which numbers may lie, if its column does not make numbers of
// texts. Their ends are spelt as by source_as_text().
class IndexSpans {
 public:
  explicit IndexSpans(Affinity column) : column_(column) {}

  void add(const std::string& low, const std::string& high) {
    spans_.push_back(list_text({low, high}));
  }

  // Texts with as many digits sort as their numbers do, and '7 ' and '7.0' lie before '7/'.
  void add(KeyRange keys) {
    if (column_ != Affinity::Text) add(fmt::format("i{}", keys.low), fmt::format("i{}", keys.high));
    if (column_ != Affinity::Text && column_ != Affinity::None) return;
    // Such as '007', ' 7' and '-7' may be any number.
    if (!std::exchange(has_odd_texts_, true)) add("t", "t0~");
    constexpr Key highest = std::numeric_limits<Key>::max();
    for (Key nines = 9; keys.high > 0; nines = nines < highest / 10 ? nines * 10 + 9 : highest) {
      if (keys.low > nines) continue;
      add(fmt::format("t{}", std::max<Key>(keys.low, 1)),
          fmt::format("t{}/", std::min(keys.high, nines)));
      if (keys.high <= nines) return;
      keys.low = nines + 1;
    }
  }

  std::string json() const { return '[' + join(spans_, ",") + ']'; }

 private:
  const Affinity column_;
  std::vector<std::string> spans_;
  bool has_odd_texts_ = false;
};

// The whole number that a SQLite source stands for, be it stored as a text.
std::optional<Key> number_in(std::string_view source) {
  const auto number = read_cell(Type::Integer, source.substr(1));
  if (source.front() == 'b' || !number || is_null(*number)) return std::nullopt;
  return std::get<Key>(*number);
}

bool makes_numbers(const ColumnFacts& column) {
  return column.affinity == Affinity::Numeric || column.affinity == Affinity::Real;
}

class SqliteDialect final : public Dialect {
 public:
  SqliteDialect()
      : Dialect({.bytewise = "BINARY",
                 .default_collation = "BINARY",
                 .position = "instr",
                 .each_of_list = "json_each",
                 .unindexed_join = "JOIN"}) {}

 private:
  // The unary plus keeps SQLite off an index: for all but equality, walking the keys is better.
  Operand operand(Type type, std::string column) const override {
    if (type == Type::Decimal) column += " COLLATE decimal";
    if (type == Type::Timestamp) column += " COLLATE instant";
    return {column, '+' + column, fmt::format("covers_pattern({}, ?)", column), type};
  }

  Value pattern(const Value& given) const override { return given; }

  Condition is_within_one_of(const Operand& operand,
                             const std::vector<Value>& ends) const override {
    std::vector<std::string> texts;
    texts.reserve(ends.size());
    for (const Value& end : ends) texts.push_back(to_string(end));
    return {fmt::format("covers_range({}, {}, ?)", operand.equal, static_cast<int>(operand.type)),
            {list_text(texts)}};
  }

  std::string is_listed(const std::string& column) const override {
    return is_among('+' + column, each_listed("atom"));
  }

  std::string is_among(const std::string& column, const std::string& select) const override {
    return fmt::format("{} IN ({})", column, select);
  }

  std::string null_of(Type /*type*/) const override { return "NULL"; }

  // Sixteen bytes are taken for a UUID. How many digits CAST gives a real depends on SQLite's
  // version.
  std::string as_text(const std::string& cell) const override {
    return fmt::format(
        R"(CASE typeof({0}) WHEN 'text' THEN {0} WHEN 'real' THEN printf('%!.15g', {0})
                          WHEN 'blob' THEN iif(length({0}) = 16, hex({0}), CAST({0} AS TEXT))
                          ELSE CAST({0} AS TEXT) END COLLATE BINARY)",
        cell);
  }

  // The functions are read_cell(). They make a blob of a cell that does not fit.
  std::string as_field(Type type, const MappedColumn& column,
                       const std::string& /*time_zone*/) const override {
    const std::string cell = cell_sql("t", column);
    if (type == Type::Text) return as_text(cell);
    return fmt::format("ehsx_{}({}{})", type_name(type), cell,
                       column.unit ? fmt::format(", {}", static_cast<int>(*column.unit)) : "");
  }

  std::string is_bad(const StoreMapping& /*mapping*/, const Field& field) const override {
    return fmt::format("typeof(t.{}) = 'blob'", sql_name(field.name));
  }

  std::string key_part(const MappedColumn& /*column*/, const std::string& cell) const override {
    return cell;
  }

  std::string hash(const std::string& source) const override {
    return fmt::format("ehsx_key({})", source);
  }

  // The first letter says how the value is stored, since an index tells 7 from '7'.
  std::string source_as_text(const std::string& source) const override {
    return fmt::format("substr(typeof({0}), 1, 1) || iif(typeof({0}) = 'blob', hex({0}), {0})",
                       source);
  }

  std::string source_from_text(const MappedColumn& /*column*/,
                               const std::string& text) const override {
    return fmt::format("ehsx_source({})", text);
  }

  std::string_view key_in(std::string_view source_text) const override {
    return source_text.substr(1);
  }
  std::string any_source(const std::string& source) const override { return source; }

  bool is_retyped(const Link& link) const override {
    return link.key.affinity != link.own.affinity;
  }

  // Beside a CAST, SQLite compares a text as the number that it spells, if it is nothing but that.
  std::string as_key(const Link& link, const std::string& own_cell) const override {
    if (!makes_numbers(link.key)) return own_cell;
    return fmt::format("iif({cell} = CAST({cell} AS {type}), CAST({cell} AS {type}), {other})",
                       fmt::arg("cell", own_cell),
                       fmt::arg("type", link.key.affinity == Affinity::Real ? "REAL" : "INTEGER"),
                       fmt::arg("other", link.key.is_integer() ? "NULL" : own_cell));
  }

  // The unary plus takes a column's affinity away, so that the other one's applies.
  std::string holds(const Link& link, const std::string& key,
                    const std::string& own) const override {
    const std::string collate = link.collate_as_key();
    if (link.key.affinity == Affinity::Text && link.is_retyped()) {
      return fmt::format(
          "{key} = +{own}{collate} AND {own}{loose} IN (+{key}, CAST({key} AS NUMERIC))",
          fmt::arg("key", key), fmt::arg("own", own), fmt::arg("collate", collate),
          fmt::arg("loose", collate_sql(link.key.collation)));
    }
    std::string equal = fmt::format("{} = {}{}", key, own, collate);
    if (link.is_loose() || link.own.collation.empty()) return equal;
    return fmt::format("{} AND {} = {}", equal, own, key);
  }

  std::string comparable(const Link& link, const std::string& own_cell) const override {
    return fmt::format("CAST({} AS TEXT)", link.as_key(own_cell));
  }

  std::string as_source(const Link& link, const std::string& own_cell) const override {
    return link.as_key(own_cell);
  }

  Condition search(const WantedRows& rows) const override {
    const Link& link = rows.link;
    // A key column that is declared UUID makes numbers too, but may hold none.
    const bool has_numbers =
        !rows.is_hashed ||
        (!link.is_loose() && std::ranges::any_of(rows.sources, [](const auto& source) {
          return source.front() == 'i' || source.front() == 'r';
        }));
    if (makes_numbers(link.key) && has_numbers && link.is_retyped())
      return link.is_indexed_in(rows.holder) ? search_by_spans(rows) : Condition();
    std::vector<std::string> sources = rows.sources;
    // A column without a type may hold 7 for '7', or the other way round.
    for (const std::string& source : rows.sources) {
      if (link.own.affinity != Affinity::None) break;
      if (const std::optional<Key> number = number_in(source))
        sources.push_back(fmt::format("{}{}", source.front() == 't' ? 'i' : 't', *number));
    }
    return {
        is_among(rows.cell + collate_sql(link.key.collation), each_listed("ehsx_source(value)")),
        {list_text(sources)}};
  }

  Condition search_by_spans(const WantedRows& rows) const {
    IndexSpans spans(rows.link.own.affinity.value_or(Affinity::None));
    for (const KeyRange& range : rows.is_hashed ? KeyRanges() : rows.ranges) spans.add(range);
    for (const std::string& source : rows.sources) {
      const std::optional<Key> number = number_in(source);
      number ? spans.add({*number, *number}) : spans.add(source, source);
    }
    const std::string own = cell_sql("c", rows.link.own);
    Condition search{
        fmt::format(R"(
      SELECT {own} FROM json_each(?) AS span CROSS JOIN {table} AS c
      WHERE {own} BETWEEN ehsx_source(json_extract(span.value, '$[0]'))
                      AND ehsx_source(json_extract(span.value, '$[1]')))",
                    fmt::arg("own", own), fmt::arg("table", rows.holder.facts.name.sql())),
        {spans.json()}};
    search.add(
        rows.includes(key_sql(rows.holder.origin_of_key(root_key_index), rows.link.as_key(own))));
    search.sql = is_among(rows.cell, search.sql);
    return search;
  }

  bool searches_through_root(const Link& /*link*/) const override { return false; }

  // The log holds each value as its table does.
  std::string to_log(const std::string& source) const override { return source; }
  std::string from_log(const MappedColumn& /*column*/, const std::string& logged) const override {
    return logged;
  }
  std::string is_readable(const MappedColumn& /*column*/,
                          const std::string& /*logged*/) const override {
    return "TRUE";
  }
  std::string is_set(const std::string& value) const override { return value + " IS NOT NULL"; }

  // In the log a key has lost its column's affinity, so an index finds only cells of the same kind.
  std::optional<std::string> searchable(const Link& link, const std::string& logged,
                                        const std::string& /*comparable*/) const override {
    if (link.is_retyped() || link.own.affinity == Affinity::None) return std::nullopt;
    return '+' + logged;
  }
};

}  // namespace

const Dialect& sqlite_dialect() {
  static const SqliteDialect dialect;
  return dialect;
}

}  // namespace ehsx
