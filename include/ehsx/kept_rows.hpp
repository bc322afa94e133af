// Packages as a receiver's table takes them.
#pragma once

#include "ehsx/package.hpp"

namespace ehsx {

// All fields but record_mode.
Structure kept_fields(const Structure& structure);
// The "U" rows, with those fields.
Package kept_rows(Package package);

}  // namespace ehsx
