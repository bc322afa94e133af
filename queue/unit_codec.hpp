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

std::string pack(const Package& package);

// Nothing if `bytes` are not what pack() makes of so many rows, whatever else they are.
std::optional<Package> unpack(std::string_view bytes, std::shared_ptr<const Structure> structure,
                              std::size_t rows);

}  // namespace ehsx
