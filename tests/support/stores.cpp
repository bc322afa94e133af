#include "tests/support/stores.hpp"

#include <fmt/format.h>

#include <fstream>
#include <utility>

#include "ehsx/attach.hpp"

namespace ehsx::test {
namespace {

bool is_key(const Field& field) {
  return !field.node->is_master && field.index < field.node->key_count;
}

std::string declared_type(const Field& field, bool on_server) {
  if (is_key(field)) return "uuid";
  switch (field.type) {
    case Type::Real: return "double precision";
    case Type::Decimal: return on_server ? "numeric(20, 4)" : "text";
    case Type::Timestamp: return "timestamptz";
    default: return std::string(type_name(field.type));
  }
}

// In SQLite's SQL: what spells a cell of the original as a literal.
std::string literal_of(const Field& field) {
  if (field.type == Type::Boolean)
    return fmt::format("CASE {} WHEN 1 THEN 'TRUE' WHEN 0 THEN 'FALSE' ELSE 'NULL' END",
                       field.name);
  return fmt::format("quote({})", field.name);
}

constexpr const char* uuid_format = "'abcdef00-0000-4000-8000-%012d'";

}  // namespace

std::string name_of(Kind kind) {
  return std::array{"Sqlite", "Postgres", "AttachedSqlite", "AttachedPostgres"}.at(
      static_cast<std::size_t>(kind));
}

TestedStore::TestedStore(Kind of, const Workspace& original)
    : kind(of),
      server(needs_server(kind) ? std::make_optional<ServerDatabase>() : std::nullopt),
      database(server ? server->url()
                      : (kind == Kind::Sqlite ? original.store().file()
                                              : original.folder() / "theirs.db")
                            .string()),
      workspace(kind == Kind::Sqlite ? original : make_workspace(original)),
      catalog(workspace.catalog()) {
  catalog.add(computed_source());
  if (kind != Kind::Sqlite) copy_rows(original);
}

std::string TestedStore::table(const Node& node) const {
  return is_attached() ? fmt::format("\"The {}\"", node.name) : node.name;
}

std::string TestedStore::column(const Field& field) const {
  return (is_attached() ? "x_" : "") + field.name;
}

std::vector<const Field*> TestedStore::fields(const Node& node) const {
  std::vector<const Field*> all;
  for (const Field& field : node.fields) {
    if (!is_attached() || !node.is_grandchild() || field.name != "root_key") all.push_back(&field);
  }
  return all;
}

std::string TestedStore::key(const Field& field, Key root, Key row) const {
  const bool is_root = field.name == "root_key";
  if (!is_attached()) return std::to_string(is_root ? root : row);
  return fmt::format("'abcdef00-0000-4000-8000-{:012}'", root * 100 + (is_root ? 0 : row));
}

std::string TestedStore::definition_of(const Node& node) const {
  std::string columns;
  for (const Field* field : fields(node)) {
    columns += fmt::format("{}{} {}", columns.empty() ? "" : ", ", column(*field),
                           declared_type(*field, server.has_value()));
    if (!is_key(*field)) {
      columns += field->name == "incident_id" ? " UNIQUE" : "";
    } else if (field->index == (node.is_root() ? 0U : 1U)) {
      columns += " PRIMARY KEY";
    } else {
      columns += node.at_most_one ? " UNIQUE" : "";
      if (node.index % 2 == 0)
        columns += " REFERENCES " + table(*node.parent) + " ON DELETE CASCADE ON UPDATE CASCADE";
    }
  }
  return fmt::format("CREATE TABLE {} ({})", table(node), columns);
}

std::string TestedStore::mapping_of(const Node& node) const {
  std::string text = fmt::format("[{}.{}]\ntable = {}\n", node.is_master ? "master" : "node",
                                 node.name, table(node));
  if (node.is_custom) text += fmt::format("parent = '{}'\n", node.parent->name);
  const Node* const standard = Model::standard().find_table(node.name);
  std::string list;
  for (const Field* field : fields(node)) {
    if (is_key(*field)) {
      text += fmt::format("{} = '{}'\n", field->name, column(*field));
      continue;
    }
    const bool is_custom = standard == nullptr || standard->find(field->name) == nullptr;
    list += fmt::format("{{ name = '{}', column = '{}'{} }},", field->name, column(*field),
                        is_custom ? fmt::format(", type = '{}'", type_name(field->type)) : "");
  }
  return text + "fields = [" + list + "]\n";
}

Workspace TestedStore::make_workspace(const Workspace& original) const {
  const fs::path folder = original.folder() / "other";
  fs::create_directory(folder);
  const std::string settings = custom_settings;
  std::ofstream(folder / "ehsx.toml")
      << settings.substr(is_attached() ? settings.find("[source") : 0);
  if (!is_attached()) return Workspace::create(folder, database);

  Sql theirs(database);
  if (!server) theirs.run("PRAGMA journal_mode = WAL");
  std::string mapping =
      fmt::format("database = '{}'\n{}", database, server ? "schema = 'public'\n" : "");
  const Model& model = original.store().model();
  for (const auto* tables : {&model.nodes(), &model.master_data()}) {
    for (const Node& node : *tables) {
      theirs.run(definition_of(node));
      mapping += mapping_of(node);
    }
  }
  std::ofstream(folder / "store.toml") << mapping;
  carry_out(folder, plan_attachment(folder));
  return Workspace(folder);
}

void TestedStore::copy_rows(const Workspace& original) const {
  Sql from(original.store().file());
  Sql to(database);
  const Model& model = original.store().model();
  for (const auto* tables : {&model.nodes(), &model.master_data()}) {
    for (const Node& node : *tables) {
      std::vector<std::string> cells;
      for (const Field* field : fields(node)) {
        const std::string row = field->name == "root_key" ? "0" : field->name;
        cells.push_back(
            is_attached() && is_key(*field)
                ? fmt::format("quote(printf({}, root_key * 100 + {}))", uuid_format, row)
                : literal_of(*field));
      }
      const std::string values =
          from.rows(fmt::format("SELECT group_concat('(' || {} || ')') FROM {}",
                                fmt::join(cells, " || ',' || "), node.name));
      if (values != "~")
        to.run(fmt::format("INSERT INTO {} VALUES {} ON CONFLICT DO NOTHING", table(node), values));
    }
  }
}

}  // namespace ehsx::test
