// A first store.toml for a user's database, from its foreign keys.
#pragma once

#include <string>

#include "store/attached/draft_tables.hpp"
#include "store/store_file.hpp"

namespace ehsx {

// `root` may have its schema before it. This only reads.
std::string draft_store_file(const DatabaseAddress& address, const std::string& root);

// A [node.NAME] for each table that is new, and a comment for each that is left out. `schema` is
// that of store.toml.
std::string draft_new_tables(Connection& database, const DraftedTables& tables,
                             const std::string& schema);

}  // namespace ehsx
