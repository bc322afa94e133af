// What someone has changed by hand in imported incidents, as the change documents tell.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "bo/key_set.hpp"
#include "changedoc/imports.hpp"

namespace ehsx {

// What no import is responsible for in one incident.
class Corrections {
 public:
  // A row that was moved to another incident, or got another key, counts as deleted too.
  struct DeletedRow {
    std::vector<Value> values;  // as the import had put them, by Field::index
    std::vector<std::int64_t> documents;
  };
  using DeletedRows = std::map<std::pair<std::size_t, Key>, DeletedRow>;  // by node and key

  // Whether a row that is there now was added or edited.
  bool has_handwork() const;
  bool added(const Node& node, Key node_key) const;
  // What a corrected field held before; nothing if it is not corrected.
  const Value* imported_value(const Field& field, Key node_key) const;
  // `filled` says whether it is other than NULL, which in an added row makes it a correction too.
  bool corrected(const Field& field, Key node_key, bool filled) const;
  const DeletedRows& deleted_rows() const { return deleted_rows_; }

 private:
  friend class CorrectionFinder;

  struct LastChange {
    std::optional<Value> before;          // if it was by hand
    std::vector<std::int64_t> documents;  // that a purge must leave
  };

  // By node, key and field, which is empty for the row itself.
  std::map<std::tuple<std::string, Key, std::string>, LastChange> last_change_;
  DeletedRows deleted_rows_;
};

// The first question goes through the log once, and keeps what matters in a temporary file.
class CorrectionFinder {
 public:
  // The changes above `import_began_after` are those of the import under way.
  CorrectionFinder(StoreReader& store, std::int64_t import_began_after)
      : sql_(store.sql()), model_(store.model()), began_after_(import_began_after) {}

  Corrections of(Key root_key);

  // The key of the incident that had this ID until someone changed the ID or deleted the incident.
  std::optional<Key> former_holder_of(const std::string& incident_id);
  // All such IDs.
  const std::map<std::string, Key>& former_ids();
  // The root of an incident that someone deleted, as far as the log still has it.
  std::vector<Value> deleted_root(Key root_key);

  // Ends the corrections that the files agree with. `agrees` is asked about each edited field, and
  // for a deleted child about its node_key.
  void settle(const std::function<bool(Key root_key, const Field& field)>& agrees);
  // A row that someone added is the import's from now on, since a file has just the same.
  void adopt(Key root_key, const Node& node, Key node_key);

  // The numbers of the documents without which a correction of an imported incident is forgotten.
  void for_each_needed(const std::function<void(std::int64_t number)>& visit);

 private:
  SqliteConnection& documents();
  // Unless `all`, it passes over the incidents that were added by hand and that no import owns.
  void collect(bool all);
  bool belongs_to_no_import(Key root_key);
  Corrections::DeletedRow as_imported(const Corrections& so_far, const Node& node, Key node_key,
                                      std::int64_t deletion);

  Connection& sql_;
  const Model& model_;
  std::int64_t began_after_;
  std::optional<SqliteConnection> documents_;
  KeySet touched_;  // by hand
  KeySet passed_over_;
  std::optional<KeySet> of_imports_;
  std::map<std::string, Key> former_ids_;
};

}  // namespace ehsx
