#include "store/attached/renames.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "store/attached/guesses.hpp"
#include "store/dialects/catalog_dialect.hpp"

namespace ehsx {
namespace {

// A table takes its triggers along when it is renamed. SQLite also rewrites the columns in them.
struct OurTrigger {
  TableName table;
  std::string sql;
};

std::vector<OurTrigger> our_triggers(Connection& database) {
  std::vector<OurTrigger> all;
  for (Query row = database.query(catalog_dialect(database).triggers_sql()); row.next();)
    all.push_back({table_in(row, 0), std::string(row.text(2))});
  return all;
}

class ColumnRenames {
 public:
  ColumnRenames(Connection& database, const TableFacts& table,
                const std::map<std::string, const Field*>& mapped)
      : table_(table), mapped_(mapped), triggers_(our_triggers(database)) {}

  // The columns that kept their names cut both lists into runs, and a renamed one stays in its run.
  void compare(const ColumnNames& before, const ColumnNames& now) {
    std::span<const std::string> old_rest = before;
    std::span<const std::string> new_rest = now;
    while (true) {
      const auto old_run = first_run(old_rest, now);
      const auto new_run = first_run(new_rest, before);
      const bool is_last = old_run.size() == old_rest.size();
      if (is_last != (new_run.size() == new_rest.size())) return;
      // After a rebuild in another order, places say nothing.
      if (!is_last && old_rest[old_run.size()] != new_rest[new_run.size()]) return;
      compare_runs(old_run, new_run, is_last);
      if (is_last) return;
      old_rest = old_rest.subspan(old_run.size() + 1);
      new_rest = new_rest.subspan(new_run.size() + 1);
    }
  }

  // Where places say little. `are_recorded` if both lists are in order, and all of `fresh` are new.
  void match(std::span<const std::string> lost, std::span<const std::string> fresh,
             bool are_recorded) {
    ColumnNames mapped;
    ColumnNames captured;
    std::ranges::copy_if(lost, std::back_inserter(mapped),
                         [&](const std::string& name) { return mapped_.contains(name); });
    std::ranges::copy_if(fresh, std::back_inserter(captured),
                         [&](const std::string& name) { return is_captured(name); });
    const bool pair_up = mapped.size() == captured.size() && (are_recorded || mapped.size() == 1);
    for (std::size_t i = 0; i < mapped.size(); ++i) {
      ColumnNames alike;
      std::ranges::copy_if(fresh, std::back_inserter(alike), [&](const std::string& name) {
        return !name.empty() && !taken_.contains(name) &&
               (is_guessed_alike(mapped[i], name) ||
                (are_recorded && is_extended(mapped[i], name) && !turns_personal(mapped[i], name)));
      });
      if (pair_up || alike.size() == 1) add(mapped[i], pair_up ? captured[i] : alike.front());
    }
  }

  std::map<std::string, std::string> found;

 private:
  static std::span<const std::string> first_run(std::span<const std::string> names,
                                                const ColumnNames& others) {
    return {names.begin(), std::ranges::find_if(names, [&](const std::string& name) {
              return !name.empty() && std::ranges::contains(others, name);
            })};
  }

  // PostgreSQL never gives a column's number to another. SQLite closes the gap of a dropped one, so
  // there a column that was added may stand where the last one stood.
  void compare_runs(std::span<const std::string> before, std::span<const std::string> now,
                    bool is_last) {
    if (table_.reuses_column_numbers
            ? before.size() > now.size() || (!is_last && before.size() < now.size())
            : !is_last && before.size() != now.size())
      return match(before, now, true);
    for (std::size_t i = 0; i < std::min(before.size(), now.size()); ++i) {
      if (before[i].empty() || now[i].empty()) continue;
      // A rebuild may put any text in the place of a harmless one.
      const bool place_is_enough =
          !is_last && !(mapped_.contains(before[i]) && may_hold_any_text(*table_.find(now[i])));
      const bool is_likely =
          !turns_personal(before[i], now[i]) && (place_is_enough || is_extended(before[i], now[i]));
      if (!table_.reuses_column_numbers || is_likely || is_captured(now[i]) ||
          is_guessed_alike(before[i], now[i]))
        add(before[i], now[i]);
    }
  }

  void add(const std::string& old_name, const std::string& name) {
    found[old_name] = name;
    taken_.insert(name);
  }

  bool is_captured(const std::string& name) const {
    return std::ranges::any_of(triggers_, [&](const OurTrigger& trigger) {
      return trigger.table == table_.name && trigger.sql.contains("old." + sql_name(name));
    });
  }

  // A draft would take the new name for the same field.
  bool is_guessed_alike(const std::string& old_name, const std::string& name) const {
    if (snake_name(old_name) == snake_name(name)) return true;
    const auto field = mapped_.find(old_name);
    return field != mapped_.end() && field->second != nullptr &&
           std::ranges::contains(guess_columns(table_, *field->second), table_.find(name));
  }

  static bool turns_personal(const std::string& old_name, const std::string& name) {
    return seems_personal(name) && !seems_personal(old_name);
  }

  // One name is the other with more words, as with "weather" and "weather_notes".
  static bool is_extended(const std::string& a, const std::string& b) {
    const std::string first = '_' + snake_name(a) + '_';
    const std::string second = '_' + snake_name(b) + '_';
    return first.contains(second) || second.contains(first);
  }

  const TableFacts& table_;
  const std::map<std::string, const Field*>& mapped_;
  const std::vector<OurTrigger> triggers_;
  std::set<std::string> taken_;
};

}  // namespace

// It is one that was not there before, and has our triggers or a foreign key to a mapped table.
std::optional<TableFacts> renamed_table(Connection& database, const Seen& seen,
                                        const TableName& lost, const ColumnNames& columns,
                                        const std::vector<TableName>& mapped) {
  const auto is_mapped = [&](const TableName& name) { return std::ranges::contains(mapped, name); };
  std::set<std::string> candidates;
  const auto consider = [&](const TableName& name) {
    if (name.schema == lost.schema && !is_mapped(name) && !seen.has(name))
      candidates.insert(name.name);
  };
  for (const OurTrigger& trigger : our_triggers(database)) consider(trigger.table);
  for (const ForeignKey& key :
       seen.is_empty() ? std::vector<ForeignKey>() : foreign_keys(database)) {
    if (is_mapped(key.to)) consider(key.from);
    if (is_mapped(key.from)) consider(key.to);
  }
  std::vector<TableFacts> fitting;
  for (const std::string& name : candidates) {
    const TableFacts facts = table_facts(database, {lost.schema, name});
    const auto has_column = [&](const std::string& column) {
      return facts.find(column) != nullptr;
    };
    if (std::ranges::all_of(columns, has_column)) fitting.push_back(facts);
  }
  return fitting.size() == 1 ? std::optional(fitting.front()) : std::nullopt;
}

std::map<std::string, std::string> renamed_columns(
    Connection& database, const TableFacts& table, const ColumnNames& seen,
    const std::map<std::string, const Field*>& mapped) {
  ColumnRenames renames(database, table, mapped);
  ColumnNames now = columns_in_order(table);
  if (!seen.empty()) {
    renames.compare(seen, now);
    return renames.found;
  }
  ColumnNames lost;
  for (const auto& [name, field] : mapped) {
    const ColumnFacts* const column = table.find(name);
    if (column == nullptr) lost.push_back(name);
    if (column != nullptr) std::erase(now, column->name);
  }
  renames.match(lost, now, false);
  return renames.found;
}

}  // namespace ehsx
