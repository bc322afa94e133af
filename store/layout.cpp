#include "store/layout.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "store/attached/relations.hpp"

namespace ehsx {

StoreLayout StoreLayout::of(const std::filesystem::path& workspace) {
  if (std::error_code none; !exists(workspace / store_toml, none)) {
    if (has_store(workspace))
      return {.database = {.file = workspace / store_file_name}, .workspace = workspace};
    fail(ErrorCode::NotFound, "there is no {}; make a workspace with '{}', or name one with {}",
         (workspace / store_file_name).string(), command("init"), option("workspace"));
  }
  const StoreFile file(workspace);
  StoreLayout layout{.database = file.database(), .schema = file.schema(), .workspace = workspace};
  if (!file.is_attached()) return layout;
  layout.mapping = std::make_shared<StoreMapping>(file, *layout.database.connect(Access::Read));
  for (const Node* table : layout.mapping->model->tables())
    layout.relations[table->name] = relation_sql(*layout.mapping, *table);
  return layout;
}

std::string StoreLayout::table(const Node& node) const { return table(node.name); }

std::string StoreLayout::table(std::string_view name) const {
  return mapping ? relations.at(std::string(name)) : sql_name(name);
}

std::string StoreLayout::log_table(std::string_view name) const {
  const std::string own_name = (mapping ? "ehsx_" : "") + std::string(name);
  return schema.empty() ? own_name : sql_name(schema) + '.' + own_name;
}

}  // namespace ehsx
