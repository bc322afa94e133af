// The master data that an import brings: from files of its own, or on the side.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "changedoc/master_corrections.hpp"
#include "import/mapper.hpp"

namespace ehsx {

class MasterDataWriter {
 public:
  MasterDataWriter(StoreWriter& store, const Profile& profile, const ImportOptions& options,
                   ImportReport& report);

  // From a file of master data: adds the row, or sets the fields that the file has.
  std::optional<Problem> put(const Draft& draft);
  // From a file of incidents: adds the row if its key is new, and changes none.
  void add(const Draft& draft);
  // If the profile says so, adds the codes and the site in `draft` and below it that the store
  // lacks, each with itself as its text.
  void add_unknown(const Draft& draft);
  // Writes what add() and add_unknown() have kept: until now, the triggers may have been off.
  void finish();

 private:
  struct MasterRow {
    std::vector<const Field*> fields;  // the keys first
    std::vector<Value> values;

    const Node& table() const { return *fields.front()->node; }
    std::vector<Value> key() const;
  };

  static MasterRow row_of(const Draft& draft);
  void add_to(std::string_view table_name, const std::string& list, const std::set<Value>& values);
  void write(MasterRow row, bool edits);
  bool keep_corrections(MasterRow& row, const MasterCorrection& correction);

  StoreWriter& store_;
  const Profile& profile_;
  const ImportOptions& options_;
  ImportReport& report_;
  const std::int64_t began_after_;
  std::optional<MasterCorrections> corrections_;
  std::set<std::pair<const Node*, std::vector<Value>>> seen_;
  std::vector<MasterRow> additions_;
  std::map<std::vector<Value>, MasterRow> sums_;  // of hours, by their key
  std::map<std::string, std::set<Value>> codes_;  // by list
  std::set<Value> sites_;
};

}  // namespace ehsx
