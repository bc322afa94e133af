// A package as the bytes of a unit, and back.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "ehsx/package.hpp"

namespace ehsx {

// What `package` takes in memory.
std::size_t raw_size(const Package& package);

// Levels of zstd. The second is for units that are read at once and soon let go.
inline constexpr int usual_packing = 1;
inline constexpr int quick_packing = -10;

std::string pack(const Package& package, int level = usual_packing);

// Nothing if `bytes` are not what pack() makes of so many rows, whatever else they are.
std::optional<Package> unpack(std::string_view bytes, std::shared_ptr<const Structure> structure,
                              std::size_t rows);

}  // namespace ehsx
