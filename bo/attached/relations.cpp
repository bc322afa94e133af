#include "bo/attached/relations.hpp"

#include <set>

#include "bo/fail.hpp"
#include "bo/hash.hpp"
#include "bo/postgres/types.hpp"

namespace ehsx {
namespace {

// These turn the usual spellings into the store's. They leave anything else as it is, for the
// reader to report; CAST would make a number of it. Sixteen bytes are taken for a UUID.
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

class RelationSpeller {
 public:
  explicit RelationSpeller(const StoreMapping& mapping, std::set<const Field*> omitted = {})
      : mapping_(mapping), omitted_(std::move(omitted)) {}

  std::string of(const Node& node) const {
    const MappedTable* const table = mapping_.find(node);
    if (node.name == "code_text") return with_standard_codes(table);
    if (table != nullptr) return select(*table);
    if (node.name == "location") {
      return fmt::format("SELECT DISTINCT {} FROM ({}) AS t WHERE t.location_id IS NOT NULL",
                         outputs(node,
                                 [&](const Field& field) {
                                   return field.index == 0 ? "t.location_id" : null_of(field.type);
                                 }),
                         select(mapping_.root()));
    }
    return fmt::format("SELECT {}, {} AS {} WHERE FALSE",
                       outputs(node, [&](const Field& field) { return null_of(field.type); }),
                       source_from_text(mapping_.engine, mapping_.root().columns[0][0], "NULL"),
                       root_source);
  }

 private:
  bool is_sqlite() const { return mapping_.engine == Engine::Sqlite; }

  template <class Spell>
  std::string outputs(const Node& node, Spell spell) const {
    std::vector<std::string> all;
    for (const Field& field : node.fields) {
      if (!omitted_.contains(&field)) all.push_back(spell(field) + " AS " + sql_name(field.name));
    }
    return join(all);
  }

  std::string null_of(Type type) const {
    return is_sqlite() ? "NULL" : fmt::format("CAST(NULL AS {})", postgres_type(type));
  }

  std::string select(const MappedTable& table) const {
    const Node& node = *table.node;
    const std::string from = table.facts.name.sql() + " AS t";
    if (node.is_master) {
      return fmt::format("SELECT {} FROM {}{}",
                         outputs(node, [&](const Field& field) { return value(table, field); }),
                         from, undeleted(table));
    }
    const auto spell = [&](const Field& field) {
      if (field.index < node.key_count) return key(table, field.index);
      if (!field.is(incident_id_field())) return value(table, field);
      return fmt::format("coalesce({}, {})", value(table, field),
                         text_sql(mapping_.engine, source(table, root_key_index)));
    };
    return fmt::format("SELECT {}, {} AS {} FROM {}{}{}", outputs(node, spell) + flag_bytes(table),
                       source(table, root_key_index), root_source, from, join_to_parent(table),
                       undeleted(table));
  }

  std::string flag_bytes(const MappedTable& table) const {
    std::string more;
    for (const Field& field : table.node->fields) {
      const std::optional<std::string> name = flag_byte_column(mapping_, field);
      if (!name) continue;
      more += fmt::format(", CAST({} AS bytea) AS {}",
                          yes_or_no("t." + sql_name(table.of(field)[0].name), R"('\x01')",
                                    R"('\x00')", R"('\x02')"),
                          *name);
    }
    return more;
  }

  // The column is a flag, or such a thing as the time of the deletion.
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
    return key_source_sql(holder.columns[index], [&](const MappedColumn& column) {
      return (&holder == &table ? "t." : "p.") + sql_name(column.name);
    });
  }

  // A cast would keep an integer from its index.
  std::string key(const MappedTable& table, std::size_t index) const {
    const MappedColumns& own = holder_of_key(table, index).columns[index];
    const MappedColumns& origin = table.origin_of_key(index);
    if (!is_hashed(origin) && !is_hashed(own)) return source(table, index);
    return key_sql(mapping_.engine, origin, source(table, index));
  }

  std::string value(const MappedTable& table, const Field& field) const {
    if (table.constants.contains(field.index))
      return text_sql(mapping_.engine, sql_text(table.constants.at(field.index)));
    if (table.of(field).empty()) return null_of(field.type);
    const MappedColumn& column = table.of(field)[0];
    std::string plain = converted(field.type, column, "t." + sql_name(column.name));
    if (column.values.empty()) return plain;
    return fmt::format("CASE {0} {1} ELSE {0} END", plain,
                       join(column.values, " ", [](const auto& pair) {
                         return "WHEN " + sql_text(pair.first) + " THEN " + sql_text(pair.second);
                       }));
  }

  std::string converted(Type type, const MappedColumn& column, std::string cell) const {
    if (is_sqlite() && type == Type::Boolean) return yes_or_no(cell, "1", "0", cell);
    if (is_sqlite()) return fmt::format(fmt::runtime(sqlite_conversion(type)), cell);
    if (column.type == Type::Timestamp && type != Type::Text) {
      const bool is_instant = column.declared.ends_with("with time zone");
      if (is_instant == (type == Type::Date))
        cell = fmt::format("{} AT TIME ZONE {}", cell, sql_text(mapping_.time_zone));
    }
    if (type == Type::Boolean && column.type != type)
      return yes_or_no(cell, "TRUE", "FALSE", "NULL");
    // As the triggers see it.
    if (column.declared.starts_with("json")) cell = fmt::format("to_jsonb({}) #>> '{{}}'", cell);
    // By way of text, 0.1 in a real stays 0.1.
    if (column.declared == "real") cell = fmt::format("CAST({} AS text)", cell);
    return fmt::format("CAST({} AS {})", cell, postgres_type(type));
  }

  std::string with_standard_codes(const MappedTable* table) const {
    std::map<std::tuple<std::string, std::string, std::string>, std::string> texts;
    for (const auto* codes : {&standard_codes(), &mapping_.codes}) {
      for (const CodeText& each : *codes) texts[{each.list, each.code, each.language}] = each.text;
    }
    std::string listed = fmt::format(
        "SELECT column1 AS list, column2 AS code, column3 AS language, column4 AS text"
        " FROM (VALUES {}) AS listed",
        join(texts, ", ", [](const auto& row) {
          const auto& [list, code, language] = row.first;
          return '(' + join(std::array{list, code, language, row.second}, ", ", sql_text) + ')';
        }));
    if (table == nullptr) return listed;
    return fmt::format(
        "{0} UNION ALL {1} WHERE NOT EXISTS (SELECT 1 FROM ({0}) AS own"
        " WHERE list = column1 AND code = column2 AND language = column3)",
        select(*table), listed);
  }

  const StoreMapping& mapping_;
  const std::set<const Field*> omitted_;
};

}  // namespace

std::string relation_sql(const StoreMapping& mapping, const Node& table) {
  return '(' + RelationSpeller(mapping).of(table) + ')';
}

std::string digest_of_relations(const StoreMapping& mapping) {
  const std::map<std::string, int> additions = later_additions();
  std::set<const Field*> new_and_unmapped;
  for (const MappedTable& table : mapping.nodes) {
    for (const Field& field : table.node->fields) {
      if (additions.contains(field.path()) && table.of(field).empty() &&
          !table.constants.contains(field.index))
        new_and_unmapped.insert(&field);
    }
  }
  const RelationSpeller speller(mapping, std::move(new_and_unmapped));
  return digest_of(join(mapping.nodes, "", [&](const MappedTable& table) {
    return '(' + speller.of(*table.node) + ')';
  }));
}

std::optional<std::string> flag_byte_column(const StoreMapping& mapping, const Field& field) {
  if (mapping.engine == Engine::Sqlite || field.type != Type::Boolean) return std::nullopt;
  const MappedColumns& columns = mapping.find(*field.node)->of(field);
  if (columns.empty() || columns[0].type == Type::Boolean) return std::nullopt;
  return sql_name(field.name + " is");
}

// Each part but the last is preceded by its length, so that no two keys have one text.
std::string key_source_sql(const MappedColumns& columns,
                           const std::function<std::string(const MappedColumn&)>& cell) {
  if (columns.size() <= 1) return columns.empty() ? "1" : cell(columns[0]);
  return join(columns, " || ", [&](const MappedColumn& column) {
    const std::string text = fmt::format("CAST({} AS text)", cell(column));
    return &column == &columns.back() ? text : fmt::format("length({0}) || ':' || {0}", text);
  });
}

// PostgreSQL's hash is the one that it partitions tables by, so it stays the same across versions.
std::string key_sql(Engine engine, const MappedColumns& origin, const std::string& source) {
  if (!is_hashed(origin)) return fmt::format("CAST({} AS bigint)", source);
  if (engine == Engine::Sqlite) return fmt::format("ehsx_key({})", source);
  return fmt::format("(hashtextextended(CAST({} AS text) COLLATE \"C\", 0) & {})", source,
                     std::numeric_limits<Key>::max());
}

std::string yes_or_no(const std::string& cell, std::string_view yes, std::string_view no,
                      std::string_view other) {
  return fmt::format(
      "CASE WHEN lower(CAST({0} AS text)) IN ('1', 'true', 't', 'yes', 'y') THEN {1}"
      " WHEN lower(CAST({0} AS text)) IN ('0', 'false', 'f', 'no', 'n') THEN {2} WHEN {0} IS NOT "
      "NULL THEN {3} END",
      cell, yes, no, other);
}

std::string text_sql(Engine engine, const std::string& cell) {
  return fmt::format(
      fmt::runtime(engine == Engine::Sqlite ? sqlite_conversion(Type::Text) : "CAST({} AS text)"),
      cell);
}

// In SQLite, the first letter says how the value is stored.
std::string source_as_text(Engine engine, const std::string& source) {
  return fmt::format(
      fmt::runtime(engine == Engine::Postgres
                       ? "CAST({0} AS text)"
                       : "substr(typeof({0}), 1, 1) || iif(typeof({0}) = 'blob', hex({0}), {0})"),
      source);
}

// SQLite may hold one key as a number in one table, and as text in another.
bool is_same_source(Engine engine, std::string_view a, std::string_view b) {
  const std::size_t letters = engine == Engine::Sqlite ? 1 : 0;
  return a.substr(letters) == b.substr(letters);
}

std::string source_from_text(Engine engine, const MappedColumn& column, const std::string& text) {
  if (engine == Engine::Sqlite) return fmt::format("ehsx_source({})", text);
  return fmt::format("CAST({} AS {})", text, column.is_integer() ? "bigint" : column.declared);
}

}  // namespace ehsx
