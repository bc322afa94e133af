// SQLite keeps no history of its schema, but the order of sqlite_schema tells enough. An install
// makes the triggers, then a view that does nothing, and last the table with the record. A trigger
// that is dropped and made again, also by the rebuild of its table, ends up after those.
//
// VACUUM moves all tables to the front, and keeps the order of triggers and views. So what comes
// then looks the same as if all of ours had been made again in order. That takes many statements,
// though, and the schema cookie counts them.
#include "changedoc/capture/sqlite_triggers.hpp"

#include <algorithm>
#include <regex>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "changedoc/released/released.hpp"

namespace ehsx {
namespace {

constexpr const char* seal_view = "ehsx_change_seal";
constexpr const char* record_table = "ehsx_change_capture";

// Installed::evidence is "c<cookie>-s<suspect>-h<hazards' IDs>".
struct SchemaEvidence {
  explicit SchemaEvidence(const std::string& text) {
    for (const std::string& word : split(text, "-")) {
      if (word[0] == 'c') cookie = std::strtoll(&word[1], nullptr, 10);
      if (word[0] == 's') suspect = std::strtoll(&word[1], nullptr, 10);
      if (word[0] == 'h') hazards = word.substr(1);
    }
  }

  std::int64_t cookie = 0;
  std::int64_t suspect = 0;  // since a cookie below this, all triggers may have been made again
  std::string hazards;
};

void require_few_statements(std::int64_t since_cookie, const std::string& evidence) {
  if (since_cookie >= SchemaEvidence(evidence).suspect) return;
  throw InitNeeded(
      "so many statements have changed the schema that they may have made every trigger again");
}

// The newest trigger fires first, and these two keep the others from firing.
bool cuts_others_short(const std::string& trigger) {
  static const std::regex after(R"(\bafter\s+(insert|update|delete)\b)", std::regex::icase);
  static const std::regex raise(R"(\braise\s*\(\s*(ignore|fail)\b)", std::regex::icase);
  return std::regex_search(trigger, raise) && std::regex_search(trigger, after);
}

}  // namespace

std::string SqliteTrigger::sql() const {
  return fmt::format("CREATE TRIGGER {} {} BEGIN\n{}END", name, event, body);
}

std::string SqliteTriggers::newest_number_sql() const {
  return fmt::format("(SELECT coalesce(max(number), 0) FROM {})",
                     layout.log_table("change_document"));
}

const SqliteCatalog& SqliteTriggers::catalog() {
  if (!catalog_) catalog_.emplace(store.sql());
  return *catalog_;
}

// The last one keeps the newest document, by which numbers never start again.
const std::vector<SqliteTrigger>& SqliteTriggers::all_triggers() {
  if (!triggers_.empty()) return triggers_;
  add_triggers(triggers_);
  triggers_.push_back({"keep_newest",
                       fmt::format("BEFORE DELETE ON {} WHEN old.number = {}",
                                   layout.log_table("change_document"), newest_number_sql()),
                       "  SELECT RAISE(IGNORE);\n"});
  for (SqliteTrigger& trigger : triggers_) trigger.name.insert(0, "ehsx_");
  return triggers_;
}

std::string SqliteTriggers::create_triggers_sql() {
  return join(all_triggers(), "",
              [](const SqliteTrigger& trigger) { return trigger.sql() + ";\n"; });
}

// A user may rename their own tables and columns, and the triggers follow.
std::string SqliteTriggers::fingerprint(const std::string& trigger) const {
  return short_digest(layout.is_attached() ? QuotedNames(trigger).rest : trigger);
}

// A column's type changes only with a rebuild of its table.
std::string SqliteTriggers::definition_of(const MappedTable& /*table*/,
                                          const MappedColumn& /*column*/) {
  return {};
}

std::int64_t SqliteTriggers::number_of(const MappedTable& table, const MappedColumn& column) {
  if (update_triggers_.empty()) {
    for (const SqliteTrigger& trigger : all_triggers()) {
      if (trigger.name.ends_with("_update")) update_triggers_.emplace(trigger.name, trigger.sql());
    }
  }
  return update_triggers_.at("ehsx_" + table.node->name + "_update").old_columns.at(column.name);
}

std::string SqliteTriggers::is_outdated_sql() {
  return fmt::format("(SELECT schema_version FROM pragma_schema_version) <> {}", catalog().cookie);
}

std::string SqliteTriggers::seal_sql(CaptureRecord record) {
  for (const SqliteTrigger& trigger : all_triggers())
    record.triggers.emplace_back(trigger.name, fingerprint(trigger.sql()));
  for (const CapturedTable& table : captured_tables()) {
    for (const SqliteCatalog::Entry* entry : catalog().of_table(table.name)) {
      if (entry->is_unique_index()) record.unique_indexes.insert(short_digest(entry->sql));
    }
  }
  // These two are known only when the statements run.
  record.installs.back().last_document = record.installs.back().cookie = -1;
  return fmt::format(R"(DROP VIEW IF EXISTS {view};
CREATE VIEW {view} AS SELECT 'ehsx made its triggers before this view' AS note;
DROP TABLE IF EXISTS {table};
CREATE TABLE {table} (record TEXT NOT NULL);
INSERT INTO {table} VALUES (replace(replace(
  {record},
  '"last_document":-1', '"last_document":' || {newest}),
  '"cookie":-1', '"cookie":' || (SELECT schema_version FROM pragma_schema_version)));
)",
                     fmt::arg("view", seal_view), fmt::arg("table", record_table),
                     fmt::arg("record", sql_text(record.json())),
                     fmt::arg("newest", newest_number_sql()));
}

Installed SqliteTriggers::inspect() {
  if (catalog().find("table", head) == nullptr) return {std::string(not_installed)};
  const std::vector<std::string> ids = store.sql().texts("SELECT store_id FROM " + head);
  if (ids.size() != 1) return {fmt::format("the table {} was written to", head)};
  Installed installed{.store_id = ids[0]};
  if (catalog().find("table", record_table) != nullptr) {
    installed.record = CaptureRecord::parse(
        join(store.sql().texts(fmt::format("SELECT record FROM {}", record_table))));
    if (auto breakage = breakage_of(installed.record)) return {std::move(breakage)};
    installed.names = present_names(installed.record);
  } else {
    const released::Coverage coverage = released::sqlite_coverage(store, catalog());
    if (coverage.breakage) return {coverage.breakage};
    installed.record = record_of_release(coverage.parts);
    installed.record.unique_indexes = coverage.unique_indexes;
  }
  installed.hazards = hazards_to(installed);
  installed.evidence = evidence_of(installed);
  return installed;
}

std::optional<std::string> SqliteTriggers::breakage_of(const CaptureRecord& record) {
  if (record.installs.empty()) return fmt::format("the table {} was written to", record_table);
  const SqliteCatalog::Entry* const seal = catalog().find("view", seal_view);
  if (seal == nullptr) return fmt::format("the view {} was dropped", seal_view);
  const SqliteCatalog::Entry* previous = nullptr;
  for (const auto& [name, digest] : record.triggers) {
    const SqliteCatalog::Entry* const trigger = catalog().find("trigger", name);
    if (trigger == nullptr || fingerprint(trigger->sql) != digest)
      return fmt::format("the trigger {} was dropped or altered", name);
    const bool follows_previous = previous == nullptr || previous->rowid < trigger->rowid;
    if (!follows_previous || trigger->rowid > seal->rowid) {
      return fmt::format("the trigger {} was dropped and made again",
                         follows_previous ? name : previous->name);
    }
    previous = trigger;
  }
  return std::nullopt;
}

PresentNames SqliteTriggers::present_names(const CaptureRecord& record) {
  PresentNames present;
  for (const CapturedTable& table : captured_tables()) {
    const std::string& node = table.node->name;
    if (!record.tables.contains(node)) continue;
    const SqliteCatalog::Entry* const trigger =
        catalog().find("trigger", "ehsx_" + node + "_update");
    if (trigger == nullptr || ascii_lower(trigger->table) != ascii_lower(table.name)) continue;
    const QuotedNames quoted(trigger->sql);
    for (const auto& [first_name, column] : record.tables.at(node).columns)
      present[node][quoted.names.at(static_cast<std::size_t>(column.number))] = first_name;
  }
  return present;
}

std::vector<Hazard> SqliteTriggers::hazards_to(const Installed& installed) {
  std::vector<Hazard> hazards;
  for (const CapturedTable& table : captured_tables()) {
    const SqliteCatalog::Entry* const ours =
        catalog().find("trigger", "ehsx_" + table.node->name + "_insert");
    if (ours == nullptr) continue;
    for (const SqliteCatalog::Entry* entry : catalog().of_table(table.name)) {
      if (entry->is_unique_index()) {
        if (!installed.record.unique_indexes.contains(short_digest(entry->sql)))
          hazards.push_back(hazard_of_index(table, *entry, installed));
      } else if (entry->type == "trigger" && entry->rowid > ours->rowid &&
                 !entry->name.starts_with("ehsx_") && cuts_others_short(entry->sql)) {
        hazards.push_back(
            {table.node->name, short_digest(entry->sql),
             fmt::format("the trigger {}, which may keep others from firing,", entry->name)});
      }
    }
  }
  return hazards;
}

// REPLACE removes the rows in its way and fires no trigger for them. But the write itself leaves a
// document, if the index is on nothing but columns that the triggers watch.
Hazard SqliteTriggers::hazard_of_index(const CapturedTable& table,
                                       const SqliteCatalog::Entry& index,
                                       const Installed& installed) {
  Hazard hazard{table.node->name, short_digest(index.sql), "the unique index " + index.name};
  if (store.sql().integer("SELECT partial FROM pragma_index_list(?) WHERE name = ?",
                          {table.name, index.name}) != 0)
    return hazard;
  const MappedTable* const mapped = mapping ? mapping->find(*table.node) : nullptr;
  const Parts wanted = parts_by({installed.record, installed.names});
  for (const std::string& column :
       store.sql().texts("SELECT name FROM pragma_index_info(?)", {index.name})) {
    const auto field = std::ranges::find_if(table.node->fields, [&](const Field& each) {
      if (mapped == nullptr) return each.name == column;
      return std::ranges::contains(mapped->of(each), column, &MappedColumn::name) &&
             installed.record.watches(part_of(each), wanted.at(part_of(each)).source);
    });
    if (field == table.node->fields.end()) return hazard;
    hazard.fields.insert(field->name);
  }
  hazard.leaves_documents = true;
  return hazard;
}

std::string SqliteTriggers::evidence_of(const Installed& installed) {
  std::int64_t suspect = 0;
  const SqliteCatalog::Entry* const record = catalog().find("table", record_table);
  if (record != nullptr && record->rowid < catalog().find("view", seal_view)->rowid) {
    // Each trigger and the view must be made. To drop them takes two statements for each table.
    const std::size_t statements =
        installed.record.triggers.size() + 3 + 2 * captured_tables().size();
    suspect =
        std::max<std::int64_t>(0, catalog().cookie + 1 - static_cast<std::int64_t>(statements));
  }
  return fmt::format("c{}-s{}-h{}", catalog().cookie, suspect,
                     join(installed.hazards, "", [](const Hazard& each) { return each.id; }));
}

void SqliteTriggers::require_no_unseen_change(const std::string& evidence,
                                              std::span<const Install> later,
                                              const ChangeWindow& window, const Reads& reads) {
  const SchemaEvidence then(evidence);
  std::int64_t cookie = then.cookie;
  for (const Install& install : later) {
    require_few_statements(cookie, install.evidence);
    cookie = install.cookie;
  }
  require_few_statements(cookie, installed().evidence);
  std::string known;
  const auto check = [&](const Hazard& hazard, std::int64_t last, bool is_ended) {
    known += hazard.id;
    if (std::ranges::contains(reads.nodes(), hazard.node, &Node::name))
      require_not_set_off(hazard, {window.after, last}, is_ended);
  };
  for (const Hazard& hazard : installed().hazards) check(hazard, window.last, false);
  for (const Install& install : later) {
    for (const Hazard& hazard : install.hazards) check(hazard, install.last_document, true);
  }
  for (std::size_t at = 0; at < then.hazards.size(); at += short_digest_size) {
    if (!known.contains(then.hazards.substr(at, short_digest_size))) {
      throw InitNeeded(
          "for a while there was a unique index or a trigger that could hide changes from capture");
    }
  }
}

void SqliteTriggers::require_not_set_off(const Hazard& hazard, const ChangeWindow& window,
                                         bool is_ended) {
  const std::string has_writes = fmt::format(
      R"(SELECT EXISTS (SELECT 1 FROM {log} WHERE number > ? AND number <= ? AND node = ?
                        AND (operation = 'I' OR field IN ({fields}))))",
      fmt::arg("log", layout.log_table("change_document")),
      fmt::arg("fields", join(hazard.fields, ", ", sql_text)));
  if (hazard.leaves_documents &&
      store.sql().integer(has_writes, {window.after, window.last, hazard.node}) == 0)
    return;
  if (is_ended) {
    throw InitNeeded(fmt::format(
        "for a while {} was newer than the triggers, so changes may be missing", hazard.name));
  }
  throw InitNeeded(
      message("{}, so changes may be missing{}", not_allowed_for(hazard), install_first(layout)));
}

}  // namespace ehsx
