#include "changedoc/kept_values.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "store/schema.hpp"

namespace ehsx {
namespace {

constexpr std::string_view erased_mark = "(erased) ";

}  // namespace

std::size_t key_count_in_log(const Node& table) {
  return table.is_master ? table.key_count : std::min(table.key_count, parent_key_index);
}

std::span<const Field> fields_kept(const Node& table, char operation) {
  const std::span<const Field> all = table.fields;
  if (table.is_master) return operation == 'U' ? all.first(table.key_count) : all;
  return all.subspan(operation == 'D' ? key_count_in_log(table) : all.size());
}

std::vector<Value> kept_values(Connection& store, std::int64_t number, const Node& table) {
  std::vector<Value> values;
  Query row = store.query("SELECT field, value FROM change_value WHERE number = ?", {number});
  while (row.next()) {
    values.resize(table.fields.size());
    // What is not of the field's type is given as it is.
    if (const Field* field = table.find(row.text(0)))
      values[field->index] = row.value(1, field->type).value_or(row.value(1));
  }
  return values;
}

std::string erased(const Value& value) {
  return std::string(erased_mark) + short_digest(to_string(value));
}

bool is_erased(const Value& value) {
  const auto* const text = std::get_if<std::string>(&value);
  return text != nullptr && text->starts_with(erased_mark);
}

}  // namespace ehsx
