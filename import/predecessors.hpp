// Finds the stored incidents that a new one may be, under the ID that it had before.
#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

#include "changedoc/corrections.hpp"
#include "import/mapper.hpp"

namespace ehsx {

// It goes by the root's values alone. Whether a candidate is the same in all else is for
// reconcile() to say.
class Predecessors {
 public:
  // `fields` are those of the root that the files have.
  explicit Predecessors(std::vector<const Field*> fields) : fields_(std::move(fields)) {}

  void expect(const Draft& new_root);
  // These go once through the incidents of `source`, for those that are absent from the files.
  using IsAbsent = std::function<bool(Key root_key, std::string_view incident_id)>;
  void search_deleted(CorrectionFinder& corrections, const std::string& source,
                      const IsAbsent& is_absent);
  void search_stored(StoreWriter& store, CorrectionFinder& corrections, const std::string& source,
                     const IsAbsent& is_absent);

  // The key of one that someone deleted, and whose root had just these values.
  std::optional<Key> deleted_twin_of(const Draft& new_root) const;
  // A few, the most alike first.
  std::vector<Key> candidates_for(const Draft& new_root, const KeySet& taken);

 private:
  std::vector<std::uint64_t> marks_of(const std::vector<Value>& root) const;

  std::vector<const Field*> fields_;
  std::unordered_map<std::uint64_t, std::vector<Key>> by_mark_;  // the highest key first
  std::unordered_map<std::uint64_t, Key> deleted_;
};

// Whether the files say enough of an incident to know it again.
bool is_recognisable(const Mapped& incident);

}  // namespace ehsx
