// What SQLite's two kinds of Capture share: making triggers, and proving that they stayed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "changedoc/capture/kinds.hpp"
#include "changedoc/capture/sqlite_catalog.hpp"

namespace ehsx {

struct SqliteTrigger {
  std::string name;
  std::string event;
  std::string body;

  std::string sql() const;
};

// The triggers' names in these lists lack their prefix. Release 0.1 wrote no record of its
// triggers, so released/ recognises them by making them again with these functions. Whoever changes
// their text must keep the old one for that; the tests on tests/formats/ fail otherwise.

// Those of 0.1 in a store of our own. They kept no values, and used no index to find children.
std::vector<SqliteTrigger> own_triggers_of_release(const Model& model);
// On a user's table. Its update trigger ends with `log_fields`, a log_field_sql() for each field.
std::vector<SqliteTrigger> attached_triggers(const MappedTable& table,
                                             const std::vector<std::string>& collisions,
                                             const std::string& log_fields);
std::string log_field_sql(const MappedTable& table, const Field& field);

class SqliteTriggers : public Capture {
 public:
  void require_no_unseen_change(const std::string& evidence, std::span<const Install> later,
                                const ChangeWindow& window, const Reads& reads) override;

 protected:
  struct CapturedTable {
    const Node* node;
    std::string name;
  };

  using Capture::Capture;

  virtual std::vector<CapturedTable> captured_tables() = 0;
  virtual void add_triggers(std::vector<SqliteTrigger>& triggers) = 0;
  std::string create_triggers_sql() override;
  std::string newest_number_sql() const;
  const SqliteCatalog& catalog();

 private:
  Installed inspect() override;
  std::string definition_of(const MappedTable& table, const MappedColumn& column) override;
  std::int64_t number_of(const MappedTable& table, const MappedColumn& column) override;
  std::string random_id_sql() const override { return "lower(hex(randomblob(8)))"; }
  std::string is_outdated_sql() override;
  std::string seal_sql(CaptureRecord record) override;

  const std::vector<SqliteTrigger>& all_triggers();
  std::string fingerprint(const std::string& trigger) const;
  std::optional<std::string> breakage_of(const CaptureRecord& record);
  PresentNames present_names(const CaptureRecord& record);
  std::vector<Hazard> hazards_to(const Installed& installed);
  Hazard hazard_of_index(const CapturedTable& table, const SqliteCatalog::Entry& index,
                         const Installed& installed);
  std::string evidence_of(const Installed& installed);
  void require_not_set_off(const Hazard& hazard, const ChangeWindow& window, bool is_ended);

  std::optional<SqliteCatalog> catalog_;
  std::vector<SqliteTrigger> triggers_;
  std::map<std::string, QuotedNames> update_triggers_;  // by name, for number_of()
};

}  // namespace ehsx
