#include "store/attached/released_reading.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "store/attached/relations.hpp"

namespace ehsx {
namespace {

// Each of these gives a condition on the row `t`, or an empty text if it could never hold.

std::string has_fraction_sql(const std::string& instant) {
  return fmt::format("{0} <> date_trunc('second', {0})", instant);
}

std::string_view sqlite_conversion(Type type) {
  switch (type) {
    case Type::Text:
      return "iif(typeof({0}) = 'blob' AND length({0}) = 16, hex({0}), CAST({0} AS TEXT))"
             " COLLATE BINARY";
    case Type::Integer: return "iif({0} = CAST({0} AS INTEGER), CAST({0} AS INTEGER), {0})";
    case Type::Real: return "iif({0} = CAST({0} AS REAL), CAST({0} AS REAL), {0})";
    case Type::Decimal: return "CAST({0} AS TEXT)";
    case Type::Boolean: break;
    case Type::Date: return "iif({0} GLOB '[0-9]???[-]??[-]??[ T]*', substr({0}, 1, 10), {0})";
    case Type::Timestamp:
      return "iif({0} GLOB '[0-9]???[-]??[-]??[ T]*',"
             " coalesce(strftime('%Y-%m-%dT%H:%M:%SZ', {0}), {0}), {0})";
  }
  return {};
}

// A cell that is bad now was bad then, unless SQLite made an instant of it.
std::string differs_in_sqlite(Type type, const std::string& cell, const std::string& now) {
  if (type == Type::Text) return {};
  const std::string then =
      type == Type::Boolean ? fmt::format("coalesce({}, {})", yes_or_no(cell, "1", "0", cell), cell)
                            : first_sqlite_reading(type, cell);
  const std::string is_same =
      type == Type::Decimal
          ? fmt::format("{0} COLLATE decimal IS {1} AND {0} IS trim({0}, ' +')", then, now)
          : fmt::format("quote({}) = quote({})", then, now);
  const std::string was_an_instant =
      type == Type::Timestamp
          ? fmt::format("{0} GLOB '[0-9]???[-]??[-]??[ T]*' AND julianday({0}) NOT NULL", cell)
          : "FALSE";
  return fmt::format("{} NOT NULL AND iif(typeof({}) = 'blob', {}, NOT ({}))", cell, now,
                     was_an_instant, is_same);
}

std::string differs_in_postgres(Type type, const MappedColumn& column, const std::string& now,
                                const std::string& zone) {
  const std::string cell = cell_sql("t", column);
  if (type == Type::Boolean && column.type == Type::Text)
    return fmt::format("CAST({} AS text) = ''", cell);
  if (type != Type::Date && type != Type::Timestamp) return {};
  std::string differs = fmt::format("NOT isfinite({})", cell);
  if (type == Type::Timestamp) differs += " OR " + has_fraction_sql(cell);
  const bool is_instant = column.declared.ends_with("with time zone");
  if (column.type == Type::Timestamp && is_instant == (type == Type::Date)) {
    differs += fmt::format(" OR {} <> CAST({} AT TIME ZONE {} AS {})", now, cell, sql_text(zone),
                           is_instant ? "date" : "timestamptz");
  }
  return differs;
}

// Then, a key came from the row's own cells, and a column without a type had to hold it as the
// incident's table does.
std::string key_differs(const StoreMapping& mapping, const MappedTable& table, std::size_t index) {
  if (table.node->is_root() || index == node_key_index) return {};
  const bool is_root_key = index == root_key_index;
  const std::vector<Link> links =
      is_root_key ? std::vector{link_to_root(table)} : links_to_parent(table);
  if (std::ranges::all_of(links, &Link::is_plain)) return {};
  const std::string own =
      is_root_key ? root_cell_sql(table) : key_source_of_row(table.columns[index], "t");
  std::string differs =
      fmt::format("{} <> {}", key_sql(table.origin_of_key(index), own), row_key_sql(table, index));
  const Link& link = links.front();
  const bool is_hash = is_hashed(table.origin_of_key(index));
  if (!link.key.takes_anything()) return differs;
  if (!is_hash) {
    return fmt::format("{} OR {} IS NULL AND CAST({} AS INTEGER) <> 0", differs,
                       row_key_sql(table, index), own);
  }
  if (link.own.affinity != Affinity::None || (!is_root_key && table.knows_its_root()))
    return differs;
  const MappedTable& above = is_root_key ? mapping.root() : *table.parent;
  const std::string key = cell_sql("o", link.key);
  return fmt::format("{} OR EXISTS (SELECT 1 FROM {} AS o WHERE {} AND typeof({}) <> typeof({}))",
                     differs, above.facts.name.sql(), link.holds(key, own), key, own);
}

std::string reads_differently(const StoreMapping& mapping, const MappedTable& table,
                              const Field& field) {
  if (field.index < field.node->key_count) return key_differs(mapping, table, field.index);
  if (table.of(field).empty()) return {};
  const MappedColumn& column = table.of(field)[0];
  const std::string now = field_sql(mapping, table, field);
  return column.takes_anything() ? differs_in_sqlite(field.type, cell_sql("t", column), now)
                                 : differs_in_postgres(field.type, column, now, mapping.time_zone);
}

}  // namespace

std::string first_sqlite_reading(Type type, const std::string& cell) {
  return fmt::format(fmt::runtime(sqlite_conversion(type)), cell);
}

bool was_read_otherwise(StoreReader& store, const Field& field) {
  const StoreLayout& layout = store.layout();
  if (layout.is_own_file() || field.node->is_master) return false;
  const auto has_row = [&](const std::string& from, const std::string& condition) {
    return store.sql().integer(
               fmt::format("SELECT EXISTS (SELECT 1 FROM {} WHERE {})", from, condition)) != 0;
  };
  if (!layout.is_attached()) {
    return field.type == Type::Timestamp &&
           has_row(layout.table(*field.node), has_fraction_sql(sql_name(field.name)));
  }
  const MappedTable* const table = layout.mapping->find(*field.node);
  if (table == nullptr) return false;
  if (field.index == root_key_index && !table->deleted_if.empty() &&
      has_row(
          from_sql(*table),
          fmt::format("{} AND lower(CAST({} AS text)) NOT IN ('', '0', 'n', 'no', 'f', 'false')",
                      is_undeleted_sql(*table), cell_sql("t", table->deleted_if[0]))))
    return true;
  const std::string differs = reads_differently(*layout.mapping, *table, field);
  return !differs.empty() &&
         has_row(from_sql(*table), fmt::format("{} AND ({})", is_undeleted_sql(*table), differs));
}

}  // namespace ehsx
