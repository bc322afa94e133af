// Making store.toml fit the database again, after tables or columns were renamed or dropped.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "ehsx/attach.hpp"
#include "store/attached/table_facts.hpp"

namespace ehsx {

struct Mended {
  std::string text;
  std::vector<SchemaChange> changes;
  // By node, under their new names: the columns that are not new. A node is missing if nothing says
  // which columns it had.
  std::map<std::string, ColumnNames> known;
  // Why the text cannot be made to fit, if it cannot.
  std::string obstacle;
};

// `text` is that of the workspace's store.toml. This only reads.
Mended mend_store_file(const std::filesystem::path& workspace, const std::string& text,
                       Connection& database);

}  // namespace ehsx
