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
  // The incidents in `set_aside` are left as they are.
  ImportPass(Transaction& transaction, const Layout& layout, const ImportOptions& options,
             const std::set<std::string>& set_aside, ImportReport& report);

  void read_files();
  // Deletes the source's incidents that the files did not have.
  void delete_the_rest();

  Problems& problems() { return problems_; }

 private:
  void note_rules(const Rule& rule);
  void read_file(std::size_t file);
  bool accept(Mapped& mapped, const std::string& incident_id);
  void put_master_data(const Mapped& mapped);
  void take_incident(Mapped& mapped, const Mapper* root_file);
  bool take_lone_root(const std::string& incident_id, Draft& root);
  bool take_whole(Mapped& mapped, const Mapper* root_file, bool sound);
  void take_again(Incident& incident, const Draft& root, const Mapper& root_file);
  bool check_owner(const Incident& incident, const Draft& first, const Value& owner);
  Value owner_of(const Draft& draft) const;
  Reconciliation reconciliation_of(Incident& incident);
  void refuse(const Draft& draft, const std::string& incident_id, std::string_view cause);

  Transaction& transaction_;
  Database& store_;
  const ImportOptions& options_;
  const std::set<std::string>& set_aside_;
  ImportReport& report_;
  CorrectionFinder corrections_;
  BulkInserts bulk_;
  LoneRoots lone_roots_;

  const CodeLists codes_{store_};
  std::deque<Mapper> mappers_;  // one for each file and part
  RulesByNode rules_;
  ChildRows child_rows_;
  MasterDataWriter master_data_;
  KeySet seen_;
  std::set<std::string> refused_;  // incidents with a bad row
  Problems problems_;
};

}  // namespace ehsx
