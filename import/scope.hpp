// Which incidents an import looks at.
#pragma once

#include "ehsx/import.hpp"
#include "import/problems.hpp"
#include "store/store_writer.hpp"

namespace ehsx {

// This one looks at all. An import from a database knows of most that they are unchanged.
class Scope {
 public:
  virtual ~Scope() = default;

  // Once the store is locked, and before all else.
  virtual void begin(StoreWriter& /*store*/) {}
  // After the import's last write. `rejected` has the rows that were set aside.
  virtual void end(StoreWriter& /*store*/, ImportReport& /*report*/, const Problems& /*rejected*/) {
  }

  // The rows of such an incident are not looked at. Any thread may ask.
  virtual bool passes_over(std::string_view /*incident_id*/) const { return false; }
  virtual bool passes_over_any() const { return false; }
  virtual bool passes_over_all() const { return false; }
  // Such an incident is not gone, although no row of it was looked at.
  virtual bool keeps(std::string_view /*incident_id*/) const { return false; }
  virtual bool keeps_all() const { return false; }

  // If it passes over any: how many incidents the source had, and about how many rows a sheet had.
  virtual std::optional<std::size_t> incidents_before() const { return std::nullopt; }
  virtual std::size_t rows_before(const Sheet& /*sheet*/) const { return 0; }
  // For each incident that is added or edited.
  virtual void note_write(const std::string& /*incident_id*/) {}
};

}  // namespace ehsx
