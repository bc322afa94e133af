// Trying out what apply_extension() would do.
#pragma once

#include <filesystem>
#include <functional>

#include "store/store_reader.hpp"

namespace ehsx {

// Migrates the store as apply_extension() would, lets `look` see it so, and rolls that back. For an
// attached database it does nothing.
void rehearse_extension(const std::filesystem::path& workspace,
                        const std::function<void(StoreReader&)>& look);

}  // namespace ehsx
