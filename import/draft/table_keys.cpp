#include "import/draft/table_keys.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "store/attached/guesses.hpp"

namespace ehsx {

ColumnNames primary_key_of(const TableFacts& table) {
  if (!table.unique_keys.empty()) return table.unique_keys[0];
  const ColumnFacts* const id = table.find("id");
  return id == nullptr ? ColumnNames() : ColumnNames{id->name};
}

const std::string& TableKeys::snake(const std::string& name) {
  const auto [entry, is_new] = snake_names_.try_emplace(name);
  if (is_new) entry->second = snake_name(name);
  return entry->second;
}

const std::vector<ForeignKey>& TableKeys::between(const TableFacts& from, const TableFacts& to) {
  const auto [entry, is_new] = known_.try_emplace({&from, &to});
  if (!is_new || &from == &to) return entry->second;
  std::ranges::copy_if(schema_.keys, std::back_inserter(entry->second), [&](const ForeignKey& key) {
    return key.from == from.name && key.to == to.name && to.is_unique(key.referenced);
  });
  // Of incident_id and related_incident_id, the first leads to the parent.
  std::ranges::stable_sort(entry->second, {}, [&](const ForeignKey& key) {
    const ColumnFacts& column = *from.find(key.columns.back());
    return std::tuple(!column.not_null, !may_refer(from, column, to, key.referenced.back()),
                      column.name.size(), column.number);
  });
  const std::optional<ForeignKey> guessed = entry->second.empty() ? guess(from, to) : std::nullopt;
  const auto takes_its_column = [&](const ForeignKey& key) {
    return key.from == from.name && key.columns.back() == guessed->columns.back();
  };
  if (guessed && std::ranges::none_of(schema_.keys, takes_its_column))
    entry->second.push_back(*guessed);
  return entry->second;
}

// The column "id" of "ehs_incidents" may be called incident_id, parent_incident_id or incident. A
// name that says what it stands for, such as case_no, may stay as it is.
bool TableKeys::may_refer(const TableFacts& from, const ColumnFacts& column, const TableFacts& to,
                          const std::string& key_column) {
  const std::string thing = singular(split(snake(to.name.name), "_").back());
  const std::string& key = snake(key_column);
  const std::string& own = snake(column.name);
  if (own == thing || own == thing + key || ('_' + own).ends_with('_' + thing + '_' + key))
    return true;
  if (own != key || (!key.contains('_') && seems_a_code(key_column))) return false;
  // Every table may have a key of one name, such as recno.
  const ColumnNames own_key = primary_key_of(from);
  return own_key.empty() || own_key.back() != column.name || key.contains(thing) ||
         snake(from.name.name).contains(thing);
}

// The first columns of a longer key, such as the client, usually keep their names.
std::optional<ForeignKey> TableKeys::guess(const TableFacts& from, const TableFacts& to) {
  ForeignKey key{from.name, {}, to.name, primary_key_of(to)};
  for (const std::string& referenced : key.referenced) {
    const std::optional<Type> type = to.find(referenced)->type;
    auto fitting = from.columns | std::views::filter([&](const ColumnFacts& column) {
                     if (column.type != type || std::ranges::contains(key.columns, column.name))
                       return false;
                     return &referenced == &key.referenced.back()
                                ? may_refer(from, column, to, referenced)
                                : snake(column.name) == snake(referenced);
                   });
    if (fitting.empty()) return std::nullopt;
    key.columns.push_back(std::ranges::min(fitting | std::views::transform(&ColumnFacts::name), {},
                                           &std::string::size));
  }
  return key.columns.empty() ? std::nullopt : std::optional(key);
}

}  // namespace ehsx
