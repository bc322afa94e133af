// One pass over an import's files, inside a transaction that the caller commits or drops.
#pragma once

#include <deque>
#include <set>
#include <string>

#include "bo/key_set.hpp"
#include "changedoc/bulk_inserts.hpp"
#include "import/child_rows.hpp"
#include "import/lone_roots.hpp"
#include "import/master_data.hpp"
#include "import/reconcile.hpp"

namespace ehsx {

class ImportPass {
 public:
  // The incidents that have a row in `rejected` are left as they are.
  ImportPass(Transaction& transaction, const Layout& layout, const ImportOptions& options,
             const Problems& rejected, ImportReport& report);

  void read_files();
  // What can be done only once every row is known to be sound.
  void finish();

  Problems& problems() { return problems_; }

 private:
  void note_rules(const Rule& rule);
  void read_file(std::size_t file);
  bool accept(Mapped& mapped, const std::string& incident_id);
  void delete_the_rest();
  void guard(std::size_t gone, std::size_t had, const Node& node);
  bool may_stand_for(const Node& node) const;
  void put_master_data(const Mapped& mapped);
  void take_incident(Mapped& mapped, bool has_root);
  bool take_lone_root(const std::string& incident_id, Draft& root);
  bool take_whole(Mapped& mapped, bool has_root, bool sound);
  bool reconcile_and_save(Incident& incident, Mapped& mapped, bool has_root);
  void take_again(Incident& incident, const Draft& root);
  bool check_owner(const Incident& incident, const Draft& first, const Value& owner);
  Value owner_of(const Draft& draft) const;
  Reconciliation reconciliation_of(Incident& incident);
  void refuse(const Draft& draft, const std::string& incident_id, std::string_view cause);

  Transaction& transaction_;
  StoreConnection& store_;
  const Node& root_;
  const ImportOptions& options_;
  const std::set<std::string> set_aside_;
  ImportReport& report_;
  CorrectionFinder corrections_;
  BulkInserts bulk_;
  LoneRoots lone_roots_;

  const CodeLists codes_{store_.sql()};
  std::deque<Mapper> mappers_;       // one for each file and part
  std::set<const Sheet*> nameless_;  // those that have a rejected row with no sure ID
  RulesByNode rules_;
  ChildRows child_rows_;
  MasterDataWriter master_data_;
  KeySet seen_;
  KeySet undecided_;  // those of them whose root is not in the files, or that differ from the files
  std::optional<Incident> repeated_;  // the last that came again, which may have thousands of rows
  std::map<const Node*, std::pair<std::size_t, std::size_t>> gone_and_had_;
  std::set<std::string> refused_;  // incidents with a bad row
  Problems problems_;
};

}  // namespace ehsx
