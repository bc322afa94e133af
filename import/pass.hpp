// One pass over an import's files, inside a transaction that the caller commits or drops.
#pragma once

#include <deque>
#include <set>
#include <string>

#include "import/child_rows.hpp"
#include "import/incident_writer.hpp"
#include "import/master_data.hpp"
#include "import/read_ahead.hpp"
#include "import/sites.hpp"

namespace ehsx {

// It reads the files, and hands each incident to an IncidentWriter with all its rows.
class ImportPass {
 public:
  // The incidents that have a row in `rejected` are left as they are.
  ImportPass(Transaction& transaction, const Layout& layout, const ImportOptions& options,
             const Problems& rejected, Scope& scope, ImportReport& report);

  void read_files();
  // What can be done only once every row is known to be sound.
  void finish();

  Problems& problems() { return problems_; }

 private:
  bool map_row(std::size_t file, bool id_only, const InputRecord& record, Mapped& mapped);
  void for_each_row(std::size_t file, ReadAhead::Step map, const ReadAhead::Step& visit);
  void read_children_or_master_data(std::size_t file);
  KeySet set_repeats_aside(std::size_t file);
  void read_incidents(std::size_t file);
  void take_new_incidents();
  void take_children_without_root();
  void add_waiting_rows(Mapped& mapped, const InputRecord* first);
  void take_incident(Mapped& mapped);
  bool is_skipped(std::size_t file, const InputRecord& record, const Mapped& mapped);
  bool accept(Mapped& mapped);

  const Layout& layout_;
  const ImportOptions& options_;
  const Scope& scope_;
  ImportReport& report_;
  const CodeLists codes_;
  Sites sites_;
  // One of each for every file and part. The first maps the rows that waited.
  std::deque<Mapper> mappers_;
  std::deque<Mapper> readers_;
  MasterDataWriter master_data_;
  IncidentWriter writer_;
  const std::set<std::string> set_aside_;
  ChildRows waiting_rows_;
  // A new ID may be that of a stored incident, which shows only once all the others were seen.
  ChildRows new_incidents_;
  std::set<std::string> refused_;  // incidents with a bad row
  Problems problems_;
};

}  // namespace ehsx
