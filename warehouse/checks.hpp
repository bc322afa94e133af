// What a row must pass to be loaded.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/text.hpp"
#include "ehsx/warehouse.hpp"
#include "warehouse/dso.hpp"
#include "warehouse/settings.hpp"

namespace ehsx {

using FaultSink = std::function<void(const Fault&)>;

// For one pass over some rows, against the master data that the warehouse has when it is made.
// A field that child rows carry from their incident is reported once for that incident.
class Checks {
 public:
  Checks(SqliteConnection& warehouse, const Model& model, const WarehouseSettings& settings,
         const std::vector<RowRule>& rules, FaultSink sink);

  // Master data, formats and the rules in C++.
  void check_rows(const Dso& dso, const Package& rows);
  // The rules in SQL. `from` is "FROM ... AS t".
  void check_table(const Dso& dso, const std::string& from, Arguments arguments);

 private:
  using Known = std::unordered_set<std::string, TextHash, std::equal_to<>>;

  const Known& known(const std::string& list);
  // Of the column at `index`: each row for which `is_bad` holds. It is not asked about NULL.
  template <class T, class IsBad>
  void check_column(const Dso& dso, const Package& rows, std::size_t index, std::string_view reason,
                    IsBad is_bad);
  void check_format(const Dso& dso, const Package& rows, std::size_t index);
  void report(const Dso& dso, const Package& rows, std::size_t row, const std::string& field,
              std::string reason);

  SqliteConnection& warehouse_;
  const Model& model_;
  const WarehouseSettings& settings_;
  const std::vector<RowRule>& rules_;
  FaultSink sink_;
  std::map<std::string, Known> known_;
  std::set<std::pair<Key, std::string>> reported_;
};

// The held incidents that may pass now, since the master data or ehsx.toml may have mended all of
// their faults. A format or a rule in C++ would only fail again. It leaves out those that are held
// since the request `not_since`.
std::vector<Key> held_but_perhaps_good(SqliteConnection& warehouse,
                                       const WarehouseSettings& settings, std::int64_t not_since);

// Those that child rows have from their incident.
inline bool is_carried(std::string_view field) {
  return field == "occurred_on" || field == "location_id";
}

}  // namespace ehsx
