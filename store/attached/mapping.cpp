#include "store/attached/mapping.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "store/dialects/catalog_dialect.hpp"
#include "store/store_file.hpp"

namespace ehsx {
namespace {

Message update_hint() {
  return message(". If the database has changed, run '{}'", command("attach").with("update"));
}

TableFacts facts_of_mapped(Connection& database, const TableName& name) {
  try {
    return table_facts(database, name);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::NotFound) throw;
    fail(error.code(), "{}{}", error, update_hint());
  }
}

Extension extension_in(const StoreFile& file) {
  ExtensionReader reader(file);
  for (const auto& [name, value] : file.entries(file.top().get("node"))) {
    const Node* const standard = Model::standard().find(name);
    const toml::table& table = file.table_of(*value);
    if (standard == nullptr) reader.read_node(name, table);
    for (const toml::table* field : file.tables_at(table, "fields")) {
      const std::string field_name = file.text_at(*field, "name");
      if (standard != nullptr && standard->find(field_name) != nullptr) continue;
      if (!field->contains("type")) {
        file.refuse(*field, fmt::format("{} has no field {}; to add one, give it a type", name,
                                        shown(field_name)));
      }
      reader.read_field(name, *field);
    }
  }
  return reader.extension;
}

// Reads one [node.NAME] or [master.NAME].
class TableReader {
 public:
  TableReader(const StoreFile& file, Connection& database, const toml::node& entry,
              MappedTable& table)
      : file_(file), entry_(file.table_of(entry)), table_(table) {
    const Node& node = *table.node;
    file.table_of(entry, {"table", "schema", "root_key", "node_key", "parent_key", "fields",
                          "deleted_if", "parent", "at_most_one", "about"});
    const TableName name{entry_.contains("schema") ? file.text_at(entry_, "schema") : file.schema(),
                         file.text_at(entry_, "table")};
    table.facts = file.located(entry, [&] { return facts_of_mapped(database, name); });
    table.columns.resize(node.fields.size());
    for (const toml::table* field : file.tables_at(entry_, "fields")) read_field(*field);
    if (const toml::node* const flag = entry_.get("deleted_if"))
      table.deleted_if = {column_named(*flag, file.text_of(*flag))};
    if (node.is_master) {
      require_master_key();
    } else {
      read_keys();
    }
  }

 private:
  template <class... Args>
  void require(bool holds, fmt::format_string<Args...> cause, Args&&... args) const {
    if (!holds) file_.refuse(entry_, fmt::format(cause, std::forward<Args>(args)...));
  }

  MappedColumn column_named(const toml::node& at, const std::string& name) const {
    const TableFacts& facts = table_.facts;
    const ColumnFacts* const column = facts.find(name);
    if (column == nullptr) {
      file_.refuse(at, message("{} has no column {}; its columns are {}{}", facts.name.name,
                               shown(name), names_of(facts.columns), update_hint()));
    }
    // The server would name only the table.
    if (facts.may_be_read && !column->may_be_read && !table_.node->is_master) {
      file_.refuse(at, fmt::format("this role may not read {}.{}; grant that, or leave it out",
                                   facts.name.name, column->name));
    }
    return {*column};
  }

  void read_field(const toml::table& entry) {
    const Node& node = *table_.node;
    file_.table_of(
        entry, {"name", "column", "values", "value", "unit", "type", "personal", "codes", "about"});
    const Field& field = file_.located(
        entry, [&]() -> const Field& { return node.field(file_.text_at(entry, "name")); });
    if (!table_.of(field).empty() || (!node.is_master && field.index < node.key_count))
      file_.refuse(entry, fmt::format("{} has a column already", field.name));
    const Node* const standard = Model::standard().find_table(node.name);
    if (standard != nullptr && standard->find(field.name) != nullptr)
      file_.table_of(entry, {"name", "column", "values", "value", "unit"});

    if (const toml::node* const constant = entry.get("value")) {
      if (field.type != Type::Text || entry.contains("column"))
        file_.refuse(entry, "only a text field without a column has a value");
      table_.constants[field.index] = file_.text_of(*constant);
      return;
    }
    MappedColumn column = column_named(entry, file_.text_at(entry, "column"));
    if (!can_hold(column, field.type)) {
      file_.refuse(entry,
                   fmt::format("{} is {}, and cannot come from {}, which is {}; make a text "
                               "field of your own of it",
                               field.name, type_name(field.type), column.name, column.declared));
    }
    for (const auto& [theirs, ours] : file_.entries(entry.get("values"))) {
      if (field.type != Type::Text) file_.refuse(entry, "only text has values");
      column.values[theirs] = file_.text_of(*ours);
    }
    if (const toml::node* const unit = entry.get("unit")) {
      if (!column.takes_anything() || (field.type != Type::Date && field.type != Type::Timestamp))
        file_.refuse(entry, "only a date or a timestamp in SQLite has a unit");
      column.unit = file_.located(
          *unit, [&] { return named<TimeUnit>(time_unit_names, file_.text_of(*unit), "unit"); });
    }
    table_.columns[field.index] = {column};
  }

  void require_master_key() const {
    for (const Field& key : std::span(table_.node->fields).first(table_.node->key_count)) {
      require(!table_.of(key).empty() || !key.default_text.empty(), "{} needs a column for {}",
              table_.node->name, key.name);
    }
  }

  void read_keys() {
    const Node& node = *table_.node;
    const std::string& name = table_.facts.name.name;
    require(table_.facts.can_be_captured,
            "{} is a view, or has tables that inherit from it, so its changes cannot be captured",
            name);
    for (const Field& key : std::span(node.fields).first(node.key_count)) {
      for (const std::string& each : file_.texts_at(entry_, key.name)) {
        const MappedColumn column = column_named(*entry_.get(key.name), each);
        require(can_be_key(column), "{} is {}, which cannot be a key", column.name,
                column.declared);
        table_.columns[key.index].push_back(column);
      }
    }
    require(table_.columns[root_key_index].size() == 1 ||
                (node.is_grandchild() && !table_.knows_its_root()),
            "root_key must name the one column of {} that has the incident's key", name);
    if (node.is_root()) return;
    require(node.at_most_one || !table_.columns[node_key_index].empty(),
            "node_key must name the columns that tell an incident's rows in {} apart", name);
    if (table_.knows_its_root()) require_same_kind(root_key_index);
    if (!node.is_grandchild()) return;
    require_same_kind(parent_key_index);
    const MappedColumns& parents = table_.origin_of_key(parent_key_index);
    require(table_.knows_its_root() || table_.parent->facts.is_unique(names_in(parents)),
            "without root_key, the node_key of {} must be unique by itself", node.parent->name);
  }

  void require_same_kind(std::size_t key) const {
    const MappedColumns& own = table_.columns[key];
    const MappedColumns& origin = table_.origin_of_key(key);
    require(std::ranges::equal(own, origin, are_alike_keys),
            "{} must name what refers to {}, with the same type", table_.node->fields[key].name,
            origin.empty() ? "nothing" : names_of(origin));
  }

  const StoreFile& file_;
  const toml::table& entry_;
  MappedTable& table_;
};

}  // namespace

ColumnNames names_in(const MappedColumns& columns) {
  ColumnNames names;
  for (const MappedColumn& column : columns) names.push_back(column.name);
  return names;
}

MappedColumns MappedTable::identity(std::size_t key_count) const {
  MappedColumns all = deleted_if;
  for (const MappedColumns& key : std::span(columns).first(key_count)) {
    std::ranges::copy_if(key, std::back_inserter(all), [&](const MappedColumn& column) {
      return !std::ranges::contains(all, column.name, &MappedColumn::name);
    });
  }
  return all;
}

const MappedColumns& MappedTable::origin_of_key(std::size_t index) const {
  if (index == parent_key_index) return parent->columns[node_key_index];
  return index == root_key_index && parent != nullptr ? parent->origin_of_key(index)
                                                      : columns[index];
}

StoreMapping::StoreMapping(const StoreFile& file, Connection& database)
    : dialect(catalog_dialect(database).dialect()),
      extension(extension_in(file)),
      model(&model_with(extension)),
      time_zone(file.text_at(file.top(), "time_zone")) {
  if (time_zone.empty()) time_zone = "UTC";
  if (const toml::node* const zone = file.top().get("time_zone"))
    file.located(*zone, [&] { catalog_dialect(database).require_time_zone(database, time_zone); });
  for (const Node& node : model->nodes()) {
    const toml::node* const entry = file.top()["node"][node.name].node();
    if (entry == nullptr && !node.is_root()) continue;
    if (entry == nullptr) file.refuse(file.top(), "[node.incident] is missing");
    const MappedTable* const parent = node.is_root() ? nullptr : find(*node.parent);
    if (!node.is_root() && parent == nullptr)
      file.refuse(*entry, fmt::format("{} needs [node.{}]", node.name, node.parent->name));
    TableReader(file, database, *entry, nodes.emplace_back(MappedTable{&node, parent}));
  }
  for (const auto& [name, entry] : file.entries(file.top().get("master"))) {
    const Node* const table =
        file.located(*entry, [&, &name = name] { return &model->master_table(name); });
    TableReader(file, database, *entry, master_data.emplace_back(MappedTable{table}));
  }
  for (const auto& [list, entries] : file.entries(file.top().get("codes"))) {
    for (const auto& [code, text] : file.entries(entries))
      codes.push_back({list, code, "en", file.text_of(*text)});
  }
}

StoreMapping::StoreMapping(const Model& of, const std::string& schema)
    : dialect(postgres_dialect()), model(&of) {
  for (const Node* node : of.tables()) {
    const MappedTable* const parent = node->is_root() ? nullptr : find(*node->parent);
    MappedTable& table =
        (node->is_master ? master_data : nodes)
            .emplace_back(MappedTable{node, parent, {.name = {schema, node->name}}});
    for (const Field& field : node->fields)
      table.columns.push_back({{{.name = field.name, .type = field.type, .dialect = &dialect}}});
  }
}

const MappedTable* StoreMapping::find(const Node& node) const {
  for (const MappedTable& table : node.is_master ? master_data : nodes) {
    if (table.node->name == node.name) return &table;
  }
  return nullptr;
}

}  // namespace ehsx
