// Writing one row of master data.
#pragma once

#include <span>

#include "db/connection.hpp"
#include "ehsx/model.hpp"

namespace ehsx {

// `values` stand beside `fields`, which are of one table and include its key. If that key is taken,
// the row gets these values only with `overwrite`. Returns whether anything changed.
bool put_master_row(Connection& store, std::span<const Field* const> fields, Arguments values,
                    bool overwrite);

}  // namespace ehsx
