#include "import/master_data.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "store/master_data.hpp"

namespace ehsx {
namespace {

// Any day of a month stands for the month.
Value key_part(const Field& key, const Value& given) {
  if (is_null(given) && !key.default_text.empty()) return key.default_text;
  const Date* const day = std::get_if<Date>(&given);
  if (day == nullptr) return given;
  const std::chrono::year_month_day date(*day);
  return Date(date.year() / date.month() / 1);
}

Value stored_value(Connection& store, const Field& field, const std::vector<Value>& key) {
  const auto keys = std::span(field.node->fields).first(key.size());
  Query row = store.query(
      fmt::format(
          "SELECT {} FROM {} WHERE {}", sql_name(field.name), sql_name(field.node->name),
          join(keys, " AND ", [](const Field& each) { return sql_name(each.name) + " = ?"; })),
      key);
  return row.next() ? row.value(0, field.type).value_or(row.value(0)) : Value();
}

}  // namespace

MasterDataWriter::MasterDataWriter(StoreWriter& store, const Profile& profile,
                                   const ImportOptions& options, ImportReport& report)
    : store_(store),
      profile_(profile),
      options_(options),
      report_(report),
      began_after_(log_of(store)->newest_number()) {}

std::vector<Value> MasterDataWriter::MasterRow::key() const {
  const auto keys = std::span(values).first(table().key_count);
  return {keys.begin(), keys.end()};
}

MasterDataWriter::MasterRow MasterDataWriter::row_of(const Draft& draft) {
  const Node& table = *draft.rule->node;
  MasterRow row;
  for (const Field& key : std::span(table.fields).first(table.key_count))
    row.fields.push_back(&key);
  row.fields.append_range(*draft.fields);
  for (const Field* field : row.fields) {
    const Value& value = draft.values[field->index];
    row.values.push_back(field->index < table.key_count ? key_part(*field, value) : value);
  }
  return row;
}

std::optional<Problem> MasterDataWriter::put(const Draft& draft) {
  MasterRow row = row_of(draft);
  const std::vector<Value> key = row.key();
  Problem problem{.sheet = draft.sheet, .line = draft.line};
  if (const auto lacking = std::ranges::find_if(key, is_null); lacking != key.end()) {
    problem.cause =
        "the row needs " + row.fields[static_cast<std::size_t>(lacking - key.begin())]->name;
  } else if (draft.rule->adds_up && row.fields.back()->name == "hours") {
    const auto [sum, is_first] = sums_.try_emplace(key, row);
    Value& hours = sum->second.values.back();
    if (!is_first && !is_null(row.values.back()))
      hours = std::get<double>(row.values.back()) + (is_null(hours) ? 0 : std::get<double>(hours));
    return std::nullopt;
  } else if (!seen_.emplace(&row.table(), key).second) {
    problem.cause =
        "an earlier row has the same " + names_of(std::span(row.table().fields).first(key.size()));
    if (row.table().name == "hours_worked")
      problem.advice = "To sum such rows, write add_up = true below [hours_worked] in the profile.";
  } else {
    write(std::move(row), true);
    return std::nullopt;
  }
  return problem;
}

void MasterDataWriter::add(const Draft& draft) {
  MasterRow row = row_of(draft);
  const std::vector<Value> key = row.key();
  if (std::ranges::none_of(key, is_null) && seen_.emplace(&row.table(), key).second)
    additions_.push_back(std::move(row));
}

void MasterDataWriter::add_unknown(const Draft& draft) {
  if (profile_.new_codes.empty() && !profile_.adds_unknown) return;
  for (const auto& [field, formula] : draft.rule->mappings) {
    const Value& value = draft.values[field->index];
    if (is_null(value)) continue;
    // With new_codes, what a map does not know is for the user to look at.
    if (!field->codes.empty() && (formula.map.empty() || profile_.adds_unknown))
      codes_[field->codes].insert(value);
    if (profile_.adds_unknown && field->name == "location_id") sites_.insert(value);
  }
  for (const Draft& child : draft.children) add_unknown(child);
}

void MasterDataWriter::finish() {
  for (auto& [key, row] : sums_) write(std::move(row), true);
  for (MasterRow& row : additions_) write(std::move(row), false);
  add_to("location", {}, sites_);
  for (const auto& [list, codes] : codes_) add_to("code_text", list, codes);
}

void MasterDataWriter::add_to(std::string_view table_name, const std::string& list,
                              const std::set<Value>& values) {
  const Node& table = store_.model().master_table(table_name);
  std::vector<const Field*> fields;
  for (const Field& field : table.fields) {
    if (!list.empty() || field.index == 0 || field.name == "name") fields.push_back(&field);
  }
  const std::string language = profile_.new_codes.empty() ? "en" : profile_.new_codes;
  std::vector<std::string> added;
  for (const Value& value : values) {
    const std::size_t before = report_.master_rows;
    if (list.empty()) {
      write({fields, {value, value}}, false);
    } else if (store_.sql().integer("SELECT count(*) FROM code_text WHERE list = ? AND code = ?",
                                    {list, value}) == 0) {
      write({fields, {list, value, language, value}}, false);
    }
    if (report_.master_rows > before) added.push_back(shown(to_string(value)));
  }
  if (added.empty() || !profile_.adds_unknown) return;
  report_.add_note(fmt::format("added {}: {}",
                               counted(added.size(), list.empty() ? "new site" : list + " code"),
                               printable(join(added), 600)));
}

// Unless the row `edits`, a stored one with its key stays as it is.
void MasterDataWriter::write(MasterRow row, bool edits) {
  if (!corrections_) corrections_ = find_master_corrections(store_, began_after_);
  const auto found = corrections_->find({&row.table(), row.key()});
  const MasterCorrection* const by_hand = found == corrections_->end() ? nullptr : &found->second;
  if (by_hand != nullptr && by_hand->is_deleted && !options_.overwrite) {
    return report_.add_conflict({.field = row.fields.front(),
                                 .in_file = row.values.front(),
                                 .kind = Conflict::Kind::Deleted,
                                 .master_key = row.key()});
  }
  if (by_hand != nullptr && edits && !keep_corrections(row, *by_hand)) {
    for (const std::int64_t number : by_hand->documents) note_agreement(store_.sql(), number);
  }
  if (put_master_row(store_.sql(), row.fields, row.values, edits)) ++report_.master_rows;
}

// Puts the corrected values into `row`. Returns whether any is still a correction afterwards.
bool MasterDataWriter::keep_corrections(MasterRow& row, const MasterCorrection& correction) {
  bool has_any = false;
  for (const Field* field : correction.fields) {
    const auto place =
        static_cast<std::size_t>(std::ranges::find(row.fields, field) - row.fields.begin());
    if (place == row.fields.size()) {
      has_any = true;
      continue;
    }
    const Value stored = stored_value(store_.sql(), *field, row.key());
    if (options_.overwrite || stored == row.values[place]) continue;
    report_.add_conflict({.field = field,
                          .stored = stored,
                          .in_file = std::exchange(row.values[place], stored),
                          .master_key = row.key()});
    has_any = true;
  }
  return has_any;
}

}  // namespace ehsx
