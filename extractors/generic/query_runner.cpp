#include "extractors/generic/query_runner.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <iterator>

#include "base/fail.hpp"
#include "extractors/batches.hpp"
#include "extractors/generic/clock_guard.hpp"

namespace ehsx {

// A statement for each range, since SQLite hands only constants down into a query that groups.
void QueryRunner::run(StoreReader& store, const KeyRanges& ranges, const std::string& select,
                      Arguments arguments, const SqliteConnection::RowVisitor& visit) {
  std::vector<Value> values(2);
  values.insert(values.end(), arguments.begin(), arguments.end());
  const Scan scan = [&](SqliteConnection& database, KeyRange range) {
    const NoClock no_clock;
    values[0] = range.low;
    values[1] = range.high;
    database.scan(select, values, visit);
  };
  bad_cells_.clear();
  const bool runs_in_store =
      query_.is_proven_local && store.layout().is_own_file() &&
      (!query_.needs_guarded_dates || guard_date_functions(sqlite_of(store)));
  if (!runs_in_store) return run_in_replica(store, ranges, scan);
  for (const KeyRange& range : ranges) scan(sqlite_of(store), range);
}

void QueryRunner::run_in_replica(StoreReader& store, KeyRanges ranges, const Scan& scan) {
  if (!replica_) {
    replica_.emplace(query_);
    batch_.emplace(query_.reads, Reads());
  }
  while (!ranges.empty()) {
    const std::optional<Key> unread = batch_->read(store, ranges, bytes_per_batch, nullptr);
    std::ranges::copy(batch_->bad_cells(), std::back_inserter(bad_cells_));
    const std::span<const Key> keys = batch_->rows(*query_.reads.nodes().front()).root_keys();
    const std::size_t at_once = query_.is_proven_local ? keys.size() : 1;
    for (std::size_t first = 0; first < keys.size(); first += at_once) {
      throw_if_interrupted();
      const KeyRange incidents{keys[first], keys[first + at_once - 1]};
      copy(incidents);
      scan(replica_->database(), incidents);
    }
    if (!unread) return;
    std::erase_if(ranges, [&](const KeyRange& range) { return range.high < *unread; });
    ranges.front().low = std::max(ranges.front().low, *unread);
  }
}

// Afterwards the replica has these incidents of the batch, and no others.
void QueryRunner::copy(KeyRange incidents) {
  replica_->clear();
  for (Replica::Table& table : replica_->tables()) {
    const NodeBatch& rows = batch_->rows(*table.node);
    const std::span<const Key> keys = rows.root_keys();
    row_.resize(table.fields.size());
    auto row =
        static_cast<std::size_t>(std::ranges::lower_bound(keys, incidents.low) - keys.begin());
    for (; row < keys.size() && keys[row] <= incidents.high; ++row) {
      for (std::size_t i = 0; i < row_.size(); ++i)
        row_[i] = rows.column(*table.fields[i]).value(row);
      replica_->insert(table, row_);
    }
  }
}

KeyRanges incidents_where(StoreReader& store, const GenericRows& query, const KeyRanges& ranges,
                          const std::string& condition, Arguments arguments) {
  std::vector<Key> keys;
  QueryRunner(query).run(
      store, ranges,
      fmt::format("SELECT emit(t.root_key) FROM {} AS t WHERE t.root_key BETWEEN ? AND ? AND {}",
                  query.from, condition),
      arguments, [&](std::span<sqlite3_value*> cells) {
        keys.push_back(sqlite3_value_int64(cells[0]));
        return true;
      });
  return ranges_of(std::move(keys));
}

}  // namespace ehsx
