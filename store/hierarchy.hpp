// The locations as a tree.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "db/connection.hpp"

namespace ehsx {

class Hierarchy {
 public:
  struct Location {
    std::string location_id;
    std::optional<std::string> parent_id;
    std::optional<std::string> name;
    const Location* parent = nullptr;  // none at the top, or if parent_id is unknown
    const Location* top = nullptr;
    std::size_t level = 0;  // 1 at the top
    std::vector<const Location*> children;
  };

  // From `table`, which has the locations. A cycle is an Error that names it.
  explicit Hierarchy(Connection& database, const std::string& table = "location");
  Hierarchy(const Hierarchy&) = delete;
  Hierarchy& operator=(const Hierarchy&) = delete;

  const std::map<std::string, Location, std::less<>>& locations() const { return locations_; }

 private:
  void settle(Location& location);

  std::map<std::string, Location, std::less<>> locations_;
};

// `locations`, and all below them. A cycle does no harm here.
std::vector<std::string> with_all_below(Connection& database, const std::string& table,
                                        const std::vector<std::string>& locations);

}  // namespace ehsx
