#include <set>

#include "bo/fail.hpp"
#include "changedoc/capture/kinds.hpp"

namespace ehsx {

std::string SqliteTrigger::sql() const {
  return fmt::format("CREATE TRIGGER {} {} BEGIN\n{}END", name, event, body);
}

std::string SqliteTriggers::newest_number_sql() const {
  return fmt::format("(SELECT coalesce(max(number), 0) FROM {})",
                     store.layout().log_table("change_document"));
}

std::vector<SqliteTrigger> SqliteTriggers::all_triggers() {
  std::vector<SqliteTrigger> triggers{
      {"keep_newest",
       fmt::format("BEFORE DELETE ON {} WHEN old.number = {}",
                   store.layout().log_table("change_document"), newest_number_sql()),
       "  SELECT RAISE(IGNORE);\n"}};
  add_triggers(triggers);
  for (SqliteTrigger& trigger : triggers) trigger.name.insert(0, "ehsx_");
  return triggers;
}

std::optional<std::string> SqliteTriggers::fault() {
  const std::vector<std::string> stored =
      store.sql().texts("SELECT sql FROM sqlite_schema WHERE type = 'trigger'");
  const std::set<std::string> present(stored.begin(), stored.end());
  for (const SqliteTrigger& trigger : all_triggers()) {
    if (present.contains(trigger.sql())) continue;
    if (!store.has_table(store.layout().log_table("change_log"))) return std::string(not_installed);
    return fmt::format("the trigger {} was dropped or altered", trigger.name);
  }
  return std::nullopt;
}

std::string SqliteTriggers::create_triggers_sql() {
  return join(all_triggers(), "",
              [](const SqliteTrigger& trigger) { return trigger.sql() + ";\n"; });
}

std::string SqliteTriggers::renewal_sql() {
  return fmt::format("DELETE FROM {0};\nINSERT INTO {0} VALUES (lower(hex(randomblob(8))));\n",
                     store.layout().log_table("change_log"));
}

}  // namespace ehsx
