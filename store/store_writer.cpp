#include "store/store_writer.hpp"

#include "base/fail.hpp"
#include "base/value_text.hpp"
#include "store/schema.hpp"

namespace ehsx {

void StoreWriter::store_extension(const Extension& extension) {
  set_format(store_format().version);
  if (!sql().has_table("custom_node")) {
    if (extension == Extension()) return;
    create_extension_tables();
  }
  sql().run_script("DELETE FROM custom_node; DELETE FROM custom_field");
  for (const Extension::CustomNode& node : extension.nodes) {
    sql().execute("INSERT INTO custom_node VALUES (?, ?, ?, ?)",
                  {node.name, node.parent, node.at_most_one, node.about});
  }
  for (const Extension::CustomField& field : extension.fields) {
    sql().execute("INSERT INTO custom_field VALUES (?, ?, ?, ?, ?, ?)",
                  {field.node, field.name, std::string(type_name(field.type)), field.personal,
                   field.codes, field.about});
  }
}

void StoreWriter::create_tables() {
  for (const Node* table : Model::standard().tables()) create_table(*table);
  add_codes_since(0);
  set_format(store_format().version);
}

void StoreWriter::add_codes_since(int version) {
  const std::string insert = insert_sql(Model::standard().master_table("code_text"));
  for (const CodeText& each : standard_codes()) {
    if (each.since > version)
      sql().execute(insert, {each.list, each.code, each.language, each.text});
  }
}

bool StoreWriter::insert_child(const Node& node, std::span<Value> values) {
  std::string& insert = inserts_[&node];
  if (insert.empty()) insert = insert_sql(node);
  return sql().execute(insert, values) > 0;
}

std::string insert_target(const Node& node) {
  return fmt::format("{} ({})", sql_name(node.name), column_list(node.fields));
}

std::string insert_sql(const Node& node) {
  return fmt::format("INSERT INTO {} VALUES ({}) ON CONFLICT DO NOTHING", insert_target(node),
                     placeholders(node.fields.size()));
}

}  // namespace ehsx
