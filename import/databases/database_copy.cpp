#include "import/databases/database_copy.hpp"

#include "base/clock.hpp"
#include "base/hash.hpp"

namespace ehsx {
namespace {

// If more have changed, reading all is quicker, since most of those need no comparison.
constexpr std::size_t few_changes = 1000;
constexpr std::size_t largest_changed_share = 20;

}  // namespace

DatabaseCopy::DatabaseCopy(SourceDatabase& database, Queries& queries, const LastImport* last,
                           StoreReader& store)
    : last_(last) {
  const Profile& profile = queries.layout().profile;
  const bool has_mark = last != nullptr && !last->mark.text.empty() &&
                        last->changed_at == profile.changed_at && queries.have_roots();
  const std::string since = has_mark ? last->mark.literal_before(profile.overlap, database) : "";
  if (has_mark &&
      queries.count_changed(since) <= few_changes + last->incidents / largest_changed_share) {
    announced.emplace();
    queries.read_ids(since, [&](const std::string& id) { announced->insert(hash_of(id)); });
    has_changes_only =
        now() >= last->read_in_full && now() - last->read_in_full < profile.full_every;
  }
  if (has_changes_only) {
    reading = read(queries, since, /*keep=*/true);
    has_changes_only = are_new_ids_announced(store);
  }
  if (!has_changes_only) reading = read(queries, {}, /*keep=*/true);
  if (!database.has_snapshot()) {
    // If each query gives the same rows of an incident twice, it had just those between the two
    // readings. Any other incident waits for the next import.
    const Queries::Reading again = read(queries, has_changes_only ? since : "", /*keep=*/false);
    for (std::size_t bucket = 0; bucket < Buckets::count; ++bucket)
      is_unsteady[bucket] = again.buckets[bucket] != reading.buckets[bucket];
  }
  database.finish();
}

// `since` is empty for all incidents. Then their IDs need no query of their own.
Queries::Reading DatabaseCopy::read(Queries& queries, const std::string& since, bool keep) {
  Queries::Reading found = queries.read(since, keep);
  if (since.empty()) return found;
  for (std::size_t bucket = 0; bucket < Buckets::count; ++bucket) found.buckets[bucket].ids = 0;
  InputRecord record;
  queries.read_ids({}, [&](const std::string& id) {
    has_root_without_id |= id.empty();
    if (id.empty()) return;
    const std::uint64_t hash = hash_of(id);
    found.buckets[Buckets::of(hash)].ids += hash;
    record.clear();
    ++record.line;
    record.add(id, Type::Text);
    if (keep) all_ids_->add(record);
  });
  return found;
}

// One that is not may be an incident's new ID, and the old one must then not be taken for gone.
bool DatabaseCopy::are_new_ids_announced(StoreReader& store) {
  std::vector<bool> has_other_ids(Buckets::count);
  for (std::size_t bucket = 0; bucket < Buckets::count; ++bucket)
    has_other_ids[bucket] = !has_same_ids(bucket);
  if (!std::ranges::contains(has_other_ids, true)) return true;
  InputRecord record;
  for (const auto ids = all_ids_->records_after(0); ids->next(record);) {
    const std::uint64_t id = hash_of(record[0]);
    if (!has_other_ids[Buckets::of(id)] || store.root_key_of(std::string(record[0]))) continue;
    sums_of_new_ids_[Buckets::of(id)] += id;
    if (!announced->contains(id) && last_->buckets[Buckets::of(id)] != Buckets::unknown)
      return false;
  }
  return true;
}

// If new IDs account for all that differs, none is gone.
bool DatabaseCopy::may_lack_an_id() const {
  for (std::size_t bucket = 0; bucket < Buckets::count; ++bucket) {
    if (has_same_ids(bucket)) continue;
    const auto added = sums_of_new_ids_.find(bucket);
    if (added == sums_of_new_ids_.end() ||
        last_->buckets[bucket].ids + added->second != reading.buckets[bucket].ids)
      return true;
  }
  return false;
}

std::unordered_set<std::uint64_t> DatabaseCopy::ids_in_changed_buckets() const {
  std::unordered_set<std::uint64_t> found;
  InputRecord record;
  for (const auto ids = all_ids_->records_after(0); ids->next(record);) {
    if (const std::uint64_t id = hash_of(record[0]); !has_same_ids(Buckets::of(id)))
      found.insert(id);
  }
  return found;
}

}  // namespace ehsx
