// That release made all its triggers in one go and after their tables, so their places in
// sqlite_schema follow each other without a gap, unless one was made again.
#include "base/fail.hpp"
#include "base/hash.hpp"
#include "changedoc/capture/collisions.hpp"
#include "changedoc/released/released.hpp"

namespace ehsx::released {
namespace {

class Comparison {
 public:
  Comparison(StoreReader& store, const SqliteCatalog& catalog) : store_(store), catalog_(catalog) {}

  Coverage run() {
    const std::string log = store_.layout().log_table("change_document");
    require(
        {"keep_newest",
         fmt::format(
             "BEFORE DELETE ON {0} WHEN old.number = (SELECT coalesce(max(number), 0) FROM {0})",
             log),
         "  SELECT RAISE(IGNORE);\n"});
    if (const auto& mapping = store_.layout().mapping) {
      for (const MappedTable& table : mapping->nodes) compare(table);
    } else {
      for (const SqliteTrigger& trigger : own_triggers_of_release(store_.model())) require(trigger);
    }
    require_no_gap();
    return coverage_;
  }

 private:
  const SqliteCatalog::Entry* stored(const std::string& name) const {
    return catalog_.find("trigger", "ehsx_" + name);
  }

  void refuse(const std::string& trigger, std::string_view what) {
    if (!coverage_.breakage)
      coverage_.breakage = fmt::format("the trigger {} was dropped {}", trigger, what);
  }

  // Returns what the stored one has beyond `trigger`, which it may only if that is `open_ended`.
  std::string require(SqliteTrigger trigger, bool open_ended = false) {
    const SqliteCatalog::Entry* const entry = stored(trigger.name);
    trigger.name.insert(0, "ehsx_");
    const std::string text = trigger.sql();
    const std::size_t end = text.size() - std::string_view("END").size();
    if (entry == nullptr ||
        (open_ended ? !entry->sql.starts_with(text.substr(0, end)) : entry->sql != text)) {
      refuse(trigger.name, "or altered");
      return {};
    }
    const SqliteCatalog::Entry* const table = catalog_.find("table", entry->table);
    if (previous_ != nullptr && previous_->rowid > entry->rowid)
      refuse(previous_->name, "and made again");
    if (table != nullptr && first_ != nullptr && table->rowid > first_->rowid)
      refuse(entry->name, "and made again");
    if (first_ == nullptr) first_ = entry;
    previous_ = entry;
    return entry->sql.substr(end);
  }

  // A node without any trigger may have been mapped since.
  void compare(const MappedTable& table) {
    const Node& node = *table.node;
    const std::string& name = table.facts.name.name;
    const std::vector<SqliteTrigger> triggers =
        attached_triggers(table, collisions_in(store_.sql(), catalog_, name), "");
    if (!node.is_root() && std::ranges::none_of(triggers, [&](const SqliteTrigger& trigger) {
          return stored(trigger.name) != nullptr;
        }))
      return;
    std::string statements;
    for (const SqliteTrigger& trigger : triggers) {
      if (trigger.name == node.name + "_update") {
        statements = require(trigger, true);
      } else {
        require(trigger);
      }
    }
    coverage_.parts.insert(node.name);
    for (const Field& field : std::span(node.fields).subspan(node.key_count)) {
      if (!table.of(field).empty() && statements.contains(log_field_sql(table, field)))
        coverage_.parts.insert(field.path());
    }
    for (const SqliteCatalog::Entry* entry : catalog_.of_table(name)) {
      if (entry->is_unique_index()) coverage_.unique_indexes.insert(short_digest(entry->sql));
    }
  }

  void require_no_gap() {
    std::int64_t next = first_ == nullptr ? 0 : first_->rowid;
    for (const SqliteCatalog::Entry& entry : catalog_.entries()) {
      if (entry.type != "trigger" || !entry.name.starts_with("ehsx_") || coverage_.breakage ||
          entry.rowid > previous_->rowid)
        continue;
      if (entry.rowid != next++) refuse(entry.name, "and made again");
    }
  }

  StoreReader& store_;
  const SqliteCatalog& catalog_;
  Coverage coverage_;
  const SqliteCatalog::Entry* first_ = nullptr;
  const SqliteCatalog::Entry* previous_ = nullptr;
};

}  // namespace

Coverage sqlite_coverage(StoreReader& store, const SqliteCatalog& catalog) {
  return Comparison(store, catalog).run();
}

}  // namespace ehsx::released
