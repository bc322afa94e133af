// Where a page's rows come from: the store if one page has them all, and otherwise the queue.
#pragma once

#include <cstddef>

#include "delivery/odata/page.hpp"
#include "delivery/odata/query.hpp"

namespace ehsx::odata {

// A read's first page, or the one that a token names. A token that is of no use is InitNeeded.
RowPage read_page(const Workspace& workspace, const DataSource& source, const QueryOptions& query,
                  const std::optional<Role>& role);

std::size_t count_rows(const Workspace& workspace, const DataSource& source,
                       const std::optional<Role>& role);

}  // namespace ehsx::odata
