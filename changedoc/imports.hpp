// Which changes came from imports, and so which were made by someone in the store.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "bo/key_set.hpp"
#include "changedoc/log.hpp"

namespace ehsx {

// The documents numbered above `after`, up to `last`. An import writes alone, so its own are such.
struct NumberRange {
  std::int64_t after;
  std::int64_t last;
};

struct ImportRun {
  std::string source;
  std::string files;   // their names, a line each
  std::string hashes;  // of their contents, sorted
  std::int64_t after;  // the newest change before it began
};

// With every change since it began. Returns its number.
std::int64_t record_import(StoreConnection& store, const ImportRun& run);

// If these files were imported before and a later import changed something, that one's number.
std::optional<std::int64_t> superseded_by(StoreConnection& store, const ImportRun& run);

// `number` may be ChangeFilter::latest_import. An unknown one is an Error.
NumberRange changes_of_import(StoreConnection& store, std::int64_t number);

// When the latest import ran, if there was one.
std::optional<Timestamp> last_import_time(StoreConnection& store);

// What no import is responsible for in one incident.
class Corrections {
 public:
  bool empty() const;
  bool added(const Node& node, Key node_key) const;
  // What a corrected field held before; nothing if it is not corrected.
  const Value* imported_value(const Field& field, Key node_key) const;
  // `filled` says whether it is other than NULL, which in an added row makes it a correction too.
  bool corrected(const Field& field, Key node_key, bool filled) const;

 private:
  friend class CorrectionFinder;

  // By node, key and field, which is empty for the row itself. It has a value if the last change
  // was by hand.
  std::map<std::tuple<std::string, Key, std::string>, std::optional<Value>> last_change_;
};

class CorrectionFinder {
 public:
  // The changes above `import_began_after` are those of the import under way.
  CorrectionFinder(StoreConnection& store, std::int64_t import_began_after)
      : sql_(store.sql()), model_(store.model()), began_after_(import_began_after) {}

  // The first call goes through the log once, and keeps what matters in a temporary file.
  Corrections of(Key root_key);

  // A correction stops being one once a file has the same value. `agrees` says where it has.
  void settle(const std::function<bool(Key root_key, const Field& field)>& agrees);

  // The numbers of the documents without which a correction of an imported incident is forgotten.
  void for_each_needed(const std::function<void(std::int64_t number)>& visit);

 private:
  // The log so far, each part with whether it was made by hand.
  std::vector<std::pair<NumberRange, bool>> stretches();
  KeySet incidents_of_imports();
  // Unless `all`, it passes over the incidents that were added by hand and that no import owns.
  void collect(bool all);

  Connection& sql_;
  const Model& model_;
  std::int64_t began_after_;
  std::optional<Database> documents_;
  KeySet passed_over_;
};

}  // namespace ehsx
