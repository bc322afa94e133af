// The SQL by which release 0.1 read an attached database. It is never run, but that release's
// positions hold a digest of it. Never change its text.
#include "store/attached/relations.hpp"

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "changedoc/released/released.hpp"
#include "db/postgres/types.hpp"
#include "store/attached/released_reading.hpp"

namespace ehsx::released {
namespace {

std::string flag_of(const std::string& cell, std::string_view yes, std::string_view no,
                    std::string_view other) {
  return fmt::format(
      "CASE WHEN lower(CAST({0} AS text)) IN ('1', 'true', 't', 'yes', 'y') THEN {1}"
      " WHEN lower(CAST({0} AS text)) IN ('0', 'false', 'f', 'no', 'n') THEN {2} WHEN {0} IS NOT "
      "NULL THEN {3} END",
      cell, yes, no, other);
}

class RelationBuilder {
 public:
  RelationBuilder(const StoreMapping& mapping, const std::set<std::string>& covered)
      : mapping_(mapping), covered_(covered) {}

  std::string of(const MappedTable& table) const {
    const Node& node = *table.node;
    std::vector<std::string> outputs;
    for (const Field& field : node.fields) {
      if (was_in_model(table, field))
        outputs.push_back(output(table, field) + " AS " + sql_name(field.name));
    }
    return fmt::format("(SELECT {}{}, {} AS ehsx_root FROM {} AS t{}{})", join(outputs),
                       flag_bytes(table), source(table, root_key_index), table.facts.name.sql(),
                       join_to_parent(table), undeleted(table));
  }

 private:
  bool is_sqlite() const { return &mapping_.dialect == &sqlite_dialect(); }

  std::string as_text(const std::string& cell) const {
    return is_sqlite() ? first_sqlite_reading(Type::Text, cell) : mapping_.dialect.as_text(cell);
  }

  // What has been mapped since the triggers were made is left as it was then.
  bool has_column(const MappedTable& table, const Field& field) const {
    return !table.of(field).empty() && covered_.contains(part_of(field));
  }

  bool was_in_model(const MappedTable& table, const Field& field) const {
    if (field.index < field.node->key_count || has_column(table, field) ||
        table.constants.contains(field.index))
      return true;
    const Node* const standard = Model::standard().find(field.node->name);
    return standard != nullptr && standard->find(field.name) != nullptr &&
           !additions_.contains(field.path());
  }

  std::string output(const MappedTable& table, const Field& field) const {
    if (field.index < field.node->key_count) return key(table, field.index);
    if (!field.is(incident_id_field())) return value(table, field);
    return fmt::format("coalesce({}, {})", value(table, field),
                       as_text(source(table, root_key_index)));
  }

  std::string flag_bytes(const MappedTable& table) const {
    std::string more;
    for (const Field& field : table.node->fields) {
      if (is_sqlite() || field.type != Type::Boolean || !has_column(table, field) ||
          table.of(field)[0].type == Type::Boolean)
        continue;
      more += fmt::format(
          ", CAST({} AS bytea) AS {}",
          flag_of("t." + sql_name(table.of(field)[0].name), R"('\x01')", R"('\x00')", R"('\x02')"),
          sql_name(field.name + " is"));
    }
    return more;
  }

  static std::string undeleted(const MappedTable& table) {
    if (table.deleted_if.empty()) return {};
    return fmt::format(
        " WHERE lower(coalesce(CAST(t.{} AS text), '')) IN ('', '0', 'n', 'no', 'f', 'false')",
        sql_name(table.deleted_if[0].name));
  }

  static std::string join_to_parent(const MappedTable& table) {
    if (table.knows_its_root()) return {};
    return fmt::format(" JOIN {} AS p ON p.{} = t.{}", table.parent->facts.name.sql(),
                       sql_name(table.origin_of_key(parent_key_index)[0].name),
                       sql_name(table.columns[parent_key_index][0].name));
  }

  static const MappedTable& holder_of_key(const MappedTable& table, std::size_t index) {
    return index == root_key_index && !table.knows_its_root() ? *table.parent : table;
  }

  static std::string source(const MappedTable& table, std::size_t index) {
    const MappedTable& holder = holder_of_key(table, index);
    return key_text_sql(holder.columns[index], [&](const MappedColumn& column) {
      return (&holder == &table ? "t." : "p.") + sql_name(column.name);
    });
  }

  static std::string key(const MappedTable& table, std::size_t index) {
    const MappedColumns& own = holder_of_key(table, index).columns[index];
    const MappedColumns& origin = table.origin_of_key(index);
    if (!is_hashed(origin) && !is_hashed(own)) return source(table, index);
    return key_sql(origin, source(table, index));
  }

  std::string value(const MappedTable& table, const Field& field) const {
    if (table.constants.contains(field.index))
      return as_text(sql_text(table.constants.at(field.index)));
    if (!has_column(table, field)) return mapping_.dialect.null_of(field.type);
    const MappedColumn& column = table.of(field)[0];
    return translated_sql(column, converted(field.type, column, "t." + sql_name(column.name)));
  }

  std::string converted(Type type, const MappedColumn& column, std::string cell) const {
    if (is_sqlite() && type == Type::Boolean) return flag_of(cell, "1", "0", cell);
    if (is_sqlite()) return first_sqlite_reading(type, cell);
    if (column.type == Type::Timestamp && type != Type::Text) {
      const bool is_instant = column.declared.ends_with("with time zone");
      if (is_instant == (type == Type::Date))
        cell = fmt::format("{} AT TIME ZONE {}", cell, sql_text(mapping_.time_zone));
    }
    if (type == Type::Boolean && column.type != type) return flag_of(cell, "TRUE", "FALSE", "NULL");
    if (column.declared.starts_with("json")) cell = fmt::format("to_jsonb({}) #>> '{{}}'", cell);
    if (column.declared == "real") cell = fmt::format("CAST({} AS text)", cell);
    return fmt::format("CAST({} AS {})", cell, postgres_type(type));
  }

  const StoreMapping& mapping_;
  const std::set<std::string>& covered_;
  const std::map<std::string, int> additions_ = later_additions();
};

}  // namespace

std::string mapping_id(const StoreMapping& mapping, const std::set<std::string>& covered) {
  const RelationBuilder builder(mapping, covered);
  std::string relations;
  for (const MappedTable& table : mapping.nodes) {
    if (covered.contains(table.node->name)) relations += builder.of(table);
  }
  return digest_of(relations).substr(0, 12);
}

}  // namespace ehsx::released
