#include "import/mapper.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx {
namespace {

constexpr std::int64_t max_items = 10'000;

const Field any_text{};
const Field any_count{.type = Type::Integer};
const Field any_flag{.type = Type::Boolean};

bool id_comes_first(const Binding& binding) {
  return !binding.part.incident_id ||
         std::ranges::all_of(binding.part.incident_id->columns,
                             [&](std::size_t column) { return binding.cells[column] == 0; });
}

}  // namespace

Problem Draft::problem(const std::string& incident_id, const Message& cause) const {
  return {
      .sheet = sheet, .line = line, .cause = message("incident {} {}", shown(incident_id), cause)};
}

Mapper::Mapper(const Binding& binding, const Profile& profile, const ImportOptions& options,
               const CodeLists& codes)
    : binding_(binding),
      profile_(profile),
      id_prefix_(options.id_prefix),
      passes_over_footers_(binding.sheet.kind == Sheet::Kind::Workbook ||
                           (profile.skips_footers && binding.sheet.kind == Sheet::Kind::Csv)),
      shape_(binding.sheet, profile.is_plain || !binding.part.incident_id, id_comes_first(binding)),
      evaluator_(binding, profile, options.spelling, codes) {
  if (binding.part.rule) take_note_of(*binding.part.rule);
  for (const Rule& rule : binding.part.master_data) take_note_of(rule);
}

void Mapper::take_note_of(const Rule& rule) {
  std::vector<const Field*>& fields = fields_[rule.node];
  for (const auto& [field, formula] : rule.mappings) {
    if (field->index >= rule.node->key_count && !std::ranges::contains(fields, field))
      fields.push_back(field);
    evaluator_.expect(formula, *field);
  }
  for (const Rule& child : rule.children) take_note_of(child);
}

void Mapper::identify(const InputRecord& record, Mapped& mapped) {
  record_ = &record;
  result_ = &mapped;
  evaluator_.begin(record, mapped.problems, mapped.warnings);
  if (!mapped.rows.empty() && binding_.part.rule &&
      mapped.rows.front().rule == &*binding_.part.rule)
    spare_values_ = std::move(mapped.rows.front().values);
  mapped.clear();
  const Part& part = binding_.part;
  auto fault = shape_.quote_fault(record);
  mapped.skipped =
      !fault && part.rule && !part.rule->repeats() && !evaluator_.holds(part.rule->when, {});
  if (mapped.skipped) return;
  const std::string id = part.incident_id ? id_of(*part.incident_id) : "";
  const std::string_view key = key_of_row(id);
  if (!fault && !part.incident_id && passes_over_footers_ && is_header_again(key))
    fault = RowShape::Fault{
        "a second table begins here; give it a sheet of its own, or tell the rows apart by a "
        "column"};
  if (!fault && passes_over_footers_ &&
      (shape_.is_total_or_note(record, key) || is_header_again(key))) {
    mapped.problems.clear();
    mapped.skipped = mapped.is_footer = true;
    return;
  }
  if (!id.empty()) mapped.incident_id.append(id_prefix_).append(id);
  if (!fault && mapped.problems.empty()) {
    fault = part.incident_id && id.empty()
                ? RowShape::Fault{fmt::format(
                      "the row has no {}{}", evaluator_.problem(*part.incident_id, {}).column,
                      binding_.sheet.kind == Sheet::Kind::Query ? "" : "; is it a footer?")}
                : shape_.fault(record, key);
  }
  if (!fault) return;
  mapped.problems.push_back({.sheet = &binding_.sheet,
                             .line = record.line,
                             .cause = std::move(fault->cause),
                             .id_in_doubt = fault->id_in_doubt});
  if (part.incident_id && id.empty() && !profile_.is_plain &&
      binding_.sheet.kind != Sheet::Kind::Query)
    mapped.problems.back().advice =
        "If such a row continues the one above, list that column in the profile's fill_down.";
}

std::string Mapper::id_of(const Formula& formula) {
  Value id;
  if (formula.is_plain_column()) {
    evaluator_.fill_with_cell(id, formula.columns.front());
  } else {
    id = evaluator_.value_of(formula, any_text, {});
  }
  if (is_null(id)) return {};
  auto& text = std::get<std::string>(id);
  return binding_.sheet.kind == Sheet::Kind::Query && trim(text).size() < text.size()
             ? std::string(trim(text))
             : std::move(text);
}

// What tells a row from a total. Of an ID such as "2025-Total", that is the last part.
std::string_view Mapper::key_of_row(const std::string& id) const {
  const std::optional<Formula>& formula = binding_.part.incident_id;
  if (!formula) return trim((*record_)[0]);
  return formula->kind == Formula::Kind::Joined
             ? trim(evaluator_.cell_text(formula->columns.back()))
             : id;
}

// A header may go on in a second row, or be repeated for each page.
bool Mapper::is_header_again(std::string_view key) const {
  const std::optional<Formula>& id = binding_.part.incident_id;
  const std::size_t cell = id && !id->columns.empty() ? binding_.cells[id->columns.back()] : 0;
  return !key.empty() && key == trim(binding_.sheet.header[cell]);
}

void Mapper::map(const InputRecord& record, Mapped& mapped) {
  identify(record, mapped);
  if (mapped.skipped || !mapped.problems.empty()) return;
  if (binding_.part.rule) add_drafts(*binding_.part.rule, {}, mapped.rows);
  for (const Rule& rule : binding_.part.master_data) add_drafts(rule, {}, mapped.master_data);
}

void Mapper::add_drafts(const Rule& rule, const Value& outer_item, std::vector<Draft>& drafts) {
  for (const Value& item : items_of(rule, outer_item)) {
    if (!evaluator_.holds(rule.when, item)) continue;
    Draft draft{&rule, &fields_.at(rule.node), &binding_.sheet, record_->line};
    draft.shares_row = binding_.shares_file;
    if (&drafts == &result_->rows) draft.values = std::exchange(spare_values_, {});
    draft.values.resize(rule.node->fields.size());
    // Constants alone make no child out of empty cells.
    const bool is_the_row =
        &drafts == &result_->master_data ||
        (&drafts == &result_->rows && (rule.node->is_root() || !binding_.shares_file));
    bool has_content = is_the_row || rule.repeats() || rule.when;
    for (const auto& [field, formula] : rule.mappings) {
      Value& value = draft.values[field->index];
      evaluator_.fill(value, formula, *field, item);
      has_content |= formula.kind != Formula::Kind::Constant && !is_null(value);
    }
    if (rule.unless_zero != nullptr && draft.values[rule.unless_zero->index] == Value(Key{0}))
      continue;
    evaluator_.check_currency(*rule.node, draft.values);
    for (const Rule& child : rule.children) add_drafts(child, item, draft.children);
    if (has_content || !draft.children.empty()) drafts.push_back(std::move(draft));
  }
}

std::vector<Value> Mapper::items_of(const Rule& rule, const Value& outer_item) {
  if (!rule.repeats()) return {outer_item};
  std::vector<Value> items;
  if (rule.split)
    items.append_range(
        split(to_string(evaluator_.value_of(*rule.split, any_text, outer_item)), rule.separator));
  if (rule.count) {
    const Value count = evaluator_.value_of(*rule.count, any_count, outer_item);
    const std::int64_t last = is_null(count) ? 0 : std::get<std::int64_t>(count);
    if (last > max_items)
      result_->problems.push_back(
          evaluator_.problem(*rule.count, fmt::format("is over {}", max_items)));
    for (std::int64_t item = 1; item <= last && last <= max_items; ++item) items.emplace_back(item);
  }
  for (const auto& [column, item] : rule.flags) {
    if (evaluator_.value_of(column, any_flag, {}) == Value(true)) items.emplace_back(item);
  }
  return items;
}

}  // namespace ehsx
