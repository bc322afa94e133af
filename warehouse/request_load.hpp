// From the queue into the DSOs.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "warehouse/warehouse_state.hpp"

namespace ehsx {

// What one request of the warehouse is made from. A delta of some DSOs and an init of others are
// checked together, so that a bad row in either holds its incident in both.
struct Extracted {
  std::vector<Request> requests;  // open in the queue: a delta, an init, or both in that order
  std::vector<LeftOut> left_out;
  std::set<std::string> with_same_keys;  // the DSOs whose root keys stand for the same incidents
};

// Loads it in one transaction, which begins with `prepare`, and confirms it. Returns its number in
// the warehouse.
std::int64_t load_request(WarehouseWriter& writer, const LoadOptions& options,
                          const Extracted& extracted,
                          const std::function<void(SqliteConnection&)>& prepare);

}  // namespace ehsx
