// What a source's last import from a database has seen. It spares the next one most of its work;
// without it, that compares every incident.
#pragma once

#include <map>

#include "ehsx/store.hpp"
#include "import/databases/buckets.hpp"
#include "import/databases/change_mark.hpp"
#include "store/store_reader.hpp"

namespace ehsx {

struct LastImport {
  // Nothing unless it is of these `settings`, and the store has had no other import of the source
  // since and can tell all that was changed by hand.
  static std::optional<LastImport> load(const Store& store, StoreReader& reader,
                                        const std::string& source, const std::string& settings);
  void save(const Store& store, const std::string& source) const;

  std::string settings;  // a digest of all that decides what a row comes to
  std::int64_t number = 0;
  std::string position;  // of the store, at its end
  Timestamp read_in_full;
  std::string changed_at;  // the column that has the mark
  ChangeMark mark;
  std::size_t incidents = 0;                // of the source, in the store
  std::map<std::string, std::size_t> rows;  // by query, when all were last read
  Buckets buckets;
};

}  // namespace ehsx
