#include "ehsx/attach.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "changedoc/capture/kinds.hpp"
#include "db/postgres/connection.hpp"
#include "store/attached/draft.hpp"
#include "store/attached/draft_tables.hpp"
#include "store/attached/links.hpp"
#include "workspace/queue_file.hpp"

namespace ehsx {
namespace {

namespace fs = std::filesystem;

StoreFile attached_store_file(const fs::path& workspace) {
  if (exists(workspace / store_toml)) {
    if (StoreFile file(workspace); file.is_attached()) return file;
  }
  fail_as_unattached(workspace);
}

std::string as_script(const std::string& statements) {
  return statements.empty() ? "" : "BEGIN;\n" + statements + "COMMIT;\n";
}

AttachPlan::Table summary_of(const MappedTable& table) {
  AttachPlan::Table summary{table.facts.name.name, table.node->name};
  const Node* const standard = Model::standard().find_table(table.node->name);
  for (const Field& field :
       std::span(table.node->fields).subspan(table.node->is_master ? 0 : table.node->key_count)) {
    if (table.of(field).empty()) continue;
    ++summary.fields;
    if (standard == nullptr || standard->find(field.name) == nullptr) ++summary.custom_fields;
  }
  return summary;
}

void advise_on_locks(PostgresConnection& /*server*/, AttachPlan& /*plan*/) {}

void advise_on_locks(SqliteConnection& file, AttachPlan& plan) {
  if (file.has_wal()) return;
  plan.advice.emplace_back(
      "while ehsx reads this file, your program cannot write it; to allow that: PRAGMA "
      "journal_mode = WAL;");
}

void advise_on_rights(SqliteConnection& /*file*/, const StoreMapping& /*mapping*/,
                      AttachPlan& /*plan*/) {}

void advise_on_rights(PostgresConnection& server, const StoreMapping& mapping, AttachPlan& plan) {
  for (const MappedTable& table : mapping.nodes) {
    if (server.integer(
            "SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = CAST(? AS regclass)",
            {table.facts.name.sql()}) != 0)
      continue;
    return plan.advice.push_back(
        fmt::format("this role does not own {}. Installing needs the TRIGGER right then, and "
                    "unless the owner installs, the writes of logical replication and of sessions "
                    "in the replica role go unseen",
                    table.facts.name.name));
  }
}

}  // namespace

fs::path draft_attachment(const fs::path& workspace, const std::string& database,
                          const std::string& root) {
  const DatabaseAddress address = DatabaseAddress::named(database, ".");
  // The user's own file may well be called incidents.db.
  if (exists(workspace / store_toml) ||
      address.file != DatabaseAddress::named(std::string(store_file_name), workspace).file)
    require_no_store(workspace);
  StoreFile::create(workspace, draft_store_file(address, root));
  make_queue(workspace);
  return (workspace / store_toml).lexically_normal();
}

AttachPlan plan_attachment(const fs::path& workspace) {
  const bool records_columns = attached_store_file(workspace).top().contains("seen");
  const auto store = open_reader(Store(workspace));
  const StoreMapping& mapping = *store->layout().mapping;
  AttachPlan plan;
  for (const auto* tables : {&mapping.nodes, &mapping.master_data})
    std::ranges::transform(*tables, std::back_inserter(plan.tables), summary_of);
  for (const MappedTable& table : mapping.nodes) {
    if (auto advice = index_advice(table)) plan.advice.push_back(*std::move(advice));
  }
  store->sql().visit([&](auto& database) { advise_on_locks(database, plan); });
  if (mapping.root().of(mapping.model->field("occurred_on")).empty())
    plan.advice.emplace_back("no column is mapped to occurred_on, so reports have no dates");
  if (mapping.find(mapping.model->node("person")) == nullptr)
    plan.advice.emplace_back(
        "no table is mapped to [node.person], so there are no injuries, cases or rates");
  if (!records_columns) {
    plan.advice.emplace_back(
        fmt::format("store.toml does not record which columns there are, so '{}' cannot tell of a "
                    "new one; run once: {}",
                    command("status"), command("attach").with("update")));
  }
  const auto capture = capture_of(*store);
  if (capture->is_current()) return plan;
  store->sql().visit([&](auto& database) { advise_on_rights(database, mapping, plan); });
  if (capture->fault() != not_installed)
    plan.advice.emplace_back(
        "this replaces the capture that is there, also if another workspace installed it");
  plan.voids_positions = capture->is_broken();
  plan.ddl = as_script((capture->is_broken() ? capture->create_log_sql() : "") +
                       capture->take_off_sql() + capture->put_on_sql(capture->installed()));
  return plan;
}

AttachPlan plan_detachment(const fs::path& workspace) {
  const StoreFile file = attached_store_file(workspace);
  const auto store =
      open_reader(std::make_shared<StoreLayout>(StoreLayout{file.database(), file.schema()}));
  std::string ddl =
      store->sql().visit([&](auto& database) { return detach_sql(database, store->layout()); });
  for (const char* name :
       {"ehsx_change_document", "ehsx_change_log", "ehsx_change_purge", "ehsx_change_capture"}) {
    const std::string table = store->layout().log_table(name);
    if (store->sql().has_table(table)) ddl += "DROP TABLE " + table + ";\n";
  }
  return {.ddl = as_script(ddl)};
}

void carry_out(const fs::path& workspace, const AttachPlan& plan) {
  if (plan.ddl.empty()) return;
  try {
    attached_store_file(workspace).database().connect(Access::Write)->run_script(plan.ddl);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::Forbidden) throw;
    fail(ErrorCode::Forbidden, "{}. {}", error, import_instead());
  }
}

}  // namespace ehsx
