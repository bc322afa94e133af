// The profile of files that need none.
#pragma once

#include "import/profile.hpp"

namespace ehsx {

// The table that `file` is named after, such as injury for "injury.csv" or "DS03.csv", if any.
const Node* table_named_by(const Model& model, const std::filesystem::path& file);
// For files that are named after their tables and headed by field names.
Profile plain_profile(const Model& model, const std::vector<std::filesystem::path>& files);

}  // namespace ehsx
