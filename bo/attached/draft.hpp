// A first store.toml for a user's database, from its foreign keys.
#pragma once

#include <string>

#include "bo/stores/store_file.hpp"

namespace ehsx {

// `root` may have its schema before it. This only reads.
std::string draft_store_file(const DatabasePlace& place, const std::string& root);

}  // namespace ehsx
