#include "store/attached/draft.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "store/attached/draft_fields.hpp"
#include "store/attached/guesses.hpp"
#include "store/attached/seen.hpp"
#include "store/dialects/catalog_dialect.hpp"

namespace ehsx {
namespace {

constexpr std::string_view preface =
    R"(# How your tables map onto the incident model. This is a draft: check each line.
# `ehsx sources` lists the model's fields. A field that it lacks needs a type, and if it holds text or
# sounds personal, it is drafted as personal. To say otherwise: ehsx attach --public FIELD,FIELD
)";

std::string key_line(std::string_view name, const ColumnNames& columns) {
  if (columns.empty()) return {};
  const std::string list = join(columns, ", ", toml_text);
  return fmt::format("{} = {}\n", name, columns.size() == 1 ? list : '[' + list + ']');
}

std::string table_lines(const TableName& table, const std::string& schema) {
  return fmt::format("table = {}\n{}", toml_text(table.name),
                     table.schema == schema ? "" : "schema = " + toml_text(table.schema) + '\n');
}

std::string fields_lines(Connection& database, const TableToDraft& table) {
  const std::string lines = draft_fields(database, table);
  return lines.empty() ? "" : "fields = [\n" + lines + "]\n";
}

std::string section_of(Connection& database, const DraftedTable& table, const std::string& schema) {
  std::string text = fmt::format("\n[node.{}]\n", table.node);
  if (table.standard == nullptr)
    text += fmt::format("parent = \"{}\"\n{}", table.parent->node,
                        table.at_most_one ? "at_most_one = true\n" : "");
  const ColumnNames deleted_if = guess_deleted_if(table.facts);
  ColumnNames keys;
  for (const ColumnNames* some : {&table.root_key, &table.node_key, &table.parent_key, &deleted_if})
    keys.insert(keys.end(), some->begin(), some->end());
  return text + table_lines(table.facts.name, schema) + key_line("root_key", table.root_key) +
         key_line("node_key", table.node_key) + key_line("parent_key", table.parent_key) +
         key_line("deleted_if", deleted_if) +
         fields_lines(database,
                      {table.facts, table.node, keys, table.node_key, table.is_of_persons()});
}

// The table that the incident's location refers to, if there is one.
std::string location_section(Connection& database, const DraftedTables& tables) {
  const TableFacts& root = tables.root().facts;
  const auto columns = guess_columns(root, Model::standard().field("location_id"));
  for (const ForeignKey& key : tables.keys()) {
    if (columns.empty() || key.from != root.name || key.columns != ColumnNames{columns[0]->name})
      continue;
    const TableFacts facts = table_facts(database, key.to);
    if (!facts.may_be_read || !facts.find(key.referenced[0])->may_be_read) break;
    return "\n[master.location]\n" + table_lines(key.to, root.name.schema) +
           fields_lines(database, {facts, "location", key.referenced});
  }
  return {};
}

std::string time_zone_line(Connection& database) {
  const std::string zone = catalog_dialect(database).time_zone(database);
  if (zone.empty()) return {};
  return fmt::format("time_zone = {}  # of timestamps without one, and of the incidents' dates\n",
                     toml_text(zone));
}

}  // namespace

std::string draft_new_tables(Connection& database, const DraftedTables& tables,
                             const std::string& schema) {
  std::string text;
  for (const DraftedTable& table : tables.all()) {
    if (table.is_new) text += section_of(database, table, schema);
  }
  for (const auto& [table, cause] : tables.left_out())
    text += fmt::format("\n# {} is left out: {}.\n", printable(table, 100), cause);
  if (!tables.left_out().empty()) text += fmt::format("# {}\n", import_instead());
  return text;
}

std::string draft_store_file(const DatabaseAddress& address, const std::string& root) {
  const auto database = address.connect(Access::Read);
  catalog_dialect(*database).require_attachable(*database, address.name());
  const std::size_t dot = address.server ? root.find('.') : std::string::npos;
  const DraftedTables tables(*database, dot == std::string::npos
                                            ? TableName{.name = root}
                                            : TableName{root.substr(0, dot), root.substr(dot + 1)});
  const std::string& schema = tables.root().facts.name.schema;
  std::string text = std::string(preface) + StoreFile::head(address, schema) +
                     time_zone_line(*database) + draft_new_tables(*database, tables, schema) +
                     location_section(*database, tables);
  if (tables.all().size() == 1)
    text += "\n# No foreign key leads to that table, so add its children by hand.\n";
  // Whatever the mapping refuses is an Error here, before there is a file.
  const StoreMapping mapping(StoreFile({}, text), *database);
  return text + '\n' + Seen(mapping, tables.keys(), schema).text();
}

}  // namespace ehsx
