#include "import/master_data.hpp"

#include <algorithm>

#include "bo/fail.hpp"
#include "bo/master_data.hpp"

namespace ehsx {
namespace {

// Any day of a month stands for the month.
std::vector<Value> key_of(const Draft& draft) {
  const auto values = std::span(draft.values).first(draft.rule->node->key_count);
  std::vector<Value> key(values.begin(), values.end());
  for (Value& part : key) {
    if (const Date* day = std::get_if<Date>(&part)) {
      const std::chrono::year_month_day date(*day);
      part = Date(date.year() / date.month() / 1);
    }
  }
  return key;
}

}  // namespace

std::optional<Problem> MasterDataWriter::put(const Draft& draft) {
  const Node& table = *draft.rule->node;
  std::vector<Value> key = key_of(draft);
  const bool has_key = std::ranges::none_of(key, is_null);
  if (has_key && is_first(table, key)) {
    write(draft, std::move(key), true);
    return std::nullopt;
  }
  const std::string fields = names_of(std::span(table.fields).first(table.key_count));
  return Problem{
      .sheet = draft.sheet,
      .line = draft.line,
      .cause = has_key ? "an earlier row has the same " + fields : "the row needs " + fields};
}

void MasterDataWriter::add(const Draft& draft) {
  std::vector<Value> key = key_of(draft);
  if (std::ranges::none_of(key, is_null) && is_first(*draft.rule->node, key))
    write(draft, std::move(key), false);
}

void MasterDataWriter::add_codes(const Draft& draft) {
  if (language_.empty()) return;
  for (const auto& [field, formula] : draft.rule->mappings) {
    const Value& code = draft.values[field->index];
    // What a map does not know is for the user to look at, not to be made a code.
    if (field->codes.empty() || !formula.map.empty() || is_null(code) ||
        !codes_.emplace(field->codes, code).second) {
      continue;
    }
    written_ += static_cast<std::size_t>(
        store_.execute("INSERT INTO code_text (list, code, language, text) SELECT ?1, ?2, ?3, ?2"
                       " WHERE NOT EXISTS (SELECT 1 FROM code_text WHERE list = ?1 AND code = ?2)",
                       {field->codes, code, language_}));
  }
  for (const Draft& child : draft.children) add_codes(child);
}

bool MasterDataWriter::is_first(const Node& table, const std::vector<Value>& key) {
  return seen_.emplace(&table, key).second;
}

void MasterDataWriter::write(const Draft& draft, std::vector<Value> key, bool overwrite) {
  const Node& table = *draft.rule->node;
  std::vector<const Field*> fields;
  for (std::size_t i = 0; i < table.key_count; ++i) fields.push_back(&table.fields[i]);
  for (const Field* field : *draft.fields) {
    fields.push_back(field);
    key.push_back(draft.values[field->index]);
  }
  written_ += put_master_row(store_, fields, key, overwrite) ? 1U : 0U;
}

}  // namespace ehsx
