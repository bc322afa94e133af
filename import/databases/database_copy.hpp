// What one import reads of a database: all rows, or those that a changed-at column announces.
#pragma once

#include <unordered_set>

#include "import/databases/last_import.hpp"
#include "import/databases/queries.hpp"

namespace ehsx {

// IDs stand here as their hashes.
class DatabaseCopy {
 public:
  // Afterwards the sheets of `queries` have the rows. `last` may be null, and must outlive this.
  DatabaseCopy(SourceDatabase& database, Queries& queries, const LastImport* last,
               StoreReader& store);

  // If only the changes were read: whether an incident may be gone, and those IDs of the database
  // whose bucket has other IDs than before.
  bool may_lack_an_id() const;
  std::unordered_set<std::uint64_t> ids_in_changed_buckets() const;
  bool has_same_ids(std::size_t bucket) const {
    return last_->buckets[bucket].ids == reading.buckets[bucket].ids;
  }

  bool has_changes_only = false;
  Queries::Reading reading;
  // Those that changed_at has named, if it was asked.
  std::optional<std::unordered_set<std::uint64_t>> announced;
  bool has_root_without_id = false;
  // Without a snapshot, the buckets that changed while they were read.
  std::vector<bool> is_unsteady = std::vector<bool>(Buckets::count);

 private:
  Queries::Reading read(Queries& queries, const std::string& since, bool keep);
  bool are_new_ids_announced(StoreReader& store);

  const LastImport* last_;
  std::shared_ptr<Spool> all_ids_ = std::make_shared<Spool>();
  std::map<std::size_t, std::uint64_t> sums_of_new_ids_;  // by bucket
};

}  // namespace ehsx
