// The rows of one response.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ehsx/package.hpp"

namespace ehsx::odata {

struct RowPage {
  // Rows [first, last) of a package.
  struct Slice {
    Package package;
    std::size_t first = 0;
    std::size_t last = 0;
  };

  // Takes rows from `first` on, until the page has `max_rows`. It ends before an incident that has
  // no room, unless that is the page's first.
  void add(Package package, std::size_t first, std::size_t max_rows, bool has_incidents);

  std::vector<Slice> slices;
  std::size_t rows = 0;

  bool is_delta = false;
  std::optional<std::size_t> count;  // of all pages
  std::string skip_token;            // for the next page, if there is one
  std::string delta_token;           // on the last page, if changes are tracked
};

// The page's entities in pieces of JSON, with commas between them. `set` names their entity set.
std::vector<std::string> entities_json(RowPage page, const std::string& set, bool quotes_numbers);

}  // namespace ehsx::odata
