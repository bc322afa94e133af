// Running a query that has a row node, so that each row can depend on nothing but its incident.
//
// The query is in SQLite's SQL, on the model's tables. If it is proven to keep to one incident, it
// runs on many at once: in the store itself if that is a SQLite file of ours, and else in a
// replica. Any other query runs once for each incident, in a replica that has only that incident.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "extractors/generic/replica.hpp"
#include "store/incident_batch.hpp"

namespace ehsx {

// Reusable, like NodeBatch.
class QueryRunner {
 public:
  explicit QueryRunner(const GenericRows& query) : query_(query) {}

  // Scans `select` for the incidents in `ranges`. Its first two parameters are the lowest and the
  // highest root key, and `arguments` are for any further ones.
  void run(StoreReader& store, const KeyRanges& ranges, const std::string& select,
           Arguments arguments, const SqliteConnection::RowVisitor& visit);
  // Those that the last call came upon.
  const std::vector<BadCell>& bad_cells() const { return bad_cells_; }

 private:
  using Scan = std::function<void(SqliteConnection&, KeyRange)>;

  void run_in_replica(StoreReader& store, KeyRanges ranges, const Scan& scan);
  void copy(KeyRange incidents);

  const GenericRows& query_;
  std::optional<Replica> replica_;
  std::optional<IncidentBatch> batch_;
  std::vector<Value> row_;
  std::vector<BadCell> bad_cells_;
};

// The incidents in `ranges` of which the query has a row `t` that meets `condition`.
KeyRanges incidents_where(StoreReader& store, const GenericRows& query, const KeyRanges& ranges,
                          const std::string& condition, Arguments arguments);

}  // namespace ehsx
