// From the rows of a few pages to typed columns.
#pragma once

#include "db/sqlite/pages/tree_walk.hpp"
#include "store/mass_read.hpp"
#include "store/sqlite/stored_node.hpp"

namespace ehsx {

// Appends to the batch's columns, one column at a time: a loop that does one kind of thing runs far
// faster than one that turns at every cell. Throws NeedsSql at a cell that does not fit its field,
// so that one place reports those.
void decode_block(RowBlock block, const StoredNode& node, NodeBatch& batch);

}  // namespace ehsx
