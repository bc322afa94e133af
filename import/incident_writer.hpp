// Makes the store say what the files say of each incident.
#pragma once

#include <set>
#include <string>

#include "changedoc/bulk_inserts.hpp"
#include "import/accidents.hpp"
#include "import/lone_roots.hpp"
#include "import/predecessors.hpp"
#include "import/reconcile.hpp"
#include "import/scope.hpp"

namespace ehsx {

class IncidentWriter {
 public:
  // Nothing is deleted that one of the `rejected` rows may stand for.
  IncidentWriter(Transaction& transaction, const Layout& layout, const ImportOptions& options,
                 const Problems& rejected, Scope& scope, ImportReport& report);

  // Whether the incident's ID is new, so that it must wait for look_for_predecessors().
  bool must_wait(Mapped& mapped);
  void look_for_predecessors();
  // `mapped` has the incident's rows from all files, with its root first if it has one. Returns
  // false if it was passed over, or if `mapped` has a problem now.
  bool take(Mapped& mapped);
  bool has_taken(const std::string& incident_id);
  // After the last incident.
  void end_writes() { bulk_.end(); }
  // Once every row is known to be sound: looks for accidents, and deletes what a snapshot lacks.
  void finish();

 private:
  void note_rules(const Rule& rule);
  void complete_root(Mapped& mapped) const;
  bool take_lone_root(Mapped& mapped);
  bool stays_deleted(const Mapped& mapped, Key root_key);
  bool may_renumber(const Mapped& mapped) const;
  std::optional<Incident> predecessor_of(Mapped& mapped);
  bool may_write(Mapped& mapped, const std::optional<Incident>& stored);
  bool reconcile_and_save(Incident& incident, Mapped& mapped);
  Value owner_of(const Draft& draft) const;
  bool is_absent(Key root_key, std::string_view incident_id) const;
  bool may_stand_for(const Node& node) const;
  bool maps(const Field& field) const;

  Transaction& transaction_;
  StoreWriter& store_;
  const Layout& layout_;
  const ImportOptions& options_;
  Scope& scope_;
  ImportReport& report_;
  const std::set<std::string> set_aside_;
  std::set<const Sheet*> nameless_;  // those that have a rejected row with no sure ID
  RulesByNode rules_;                // of the children
  std::vector<const Field*> root_fields_;

  CorrectionFinder corrections_;
  BulkInserts bulk_;
  LoneRoots lone_roots_;
  Predecessors predecessors_;
  Accidents accidents_;
  const bool has_past_;                        // the source was imported before
  bool files_have_most_ = false;               // of the source's incidents
  std::optional<LoneRoots::Result> compared_;  // by must_wait(), for the take() that follows

  KeySet seen_;
  KeySet undecided_;  // those of them whose root is not in the files, or that differ from the files
  std::set<std::string> still_deleted_;
  std::map<const Node*, std::pair<std::size_t, std::size_t>> gone_and_had_;
};

}  // namespace ehsx
