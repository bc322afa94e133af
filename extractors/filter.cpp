#include "extractors/filter.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <ranges>

#include "base/fail.hpp"
#include "base/pattern.hpp"
#include "base/value_text.hpp"
#include "bo/fields.hpp"
#include "extractors/generic/generic_rows.hpp"
#include "extractors/generic/query_runner.hpp"
#include "extractors/offers.hpp"
#include "store/mass_read.hpp"

namespace ehsx {
namespace {

constexpr std::size_t max_lines = 10'000;
constexpr std::size_t bytes_tested_at_once = 512 << 10;  // they stay in the processor's cache
constexpr std::size_t max_bytes_of_parents = 16 << 20;

Value checked_pattern(const Field& field, const std::string& pattern) {
  // The others have several spellings, so a pattern would match some and miss some.
  const bool has_one_spelling =
      field.type != Type::Real && field.type != Type::Decimal && field.type != Type::Boolean;
  if (!has_one_spelling && pattern != "*") {
    fail(ErrorCode::Usage, "{} is a {}, which a pattern cannot match; compare it instead",
         field.name, type_name(field.type));
  }
  static_cast<void>(Pattern(pattern));
  return convert({.name = field.name}, pattern);
}

// With the field's full name, and values in its type. A field of the incident needs its node's name
// only if it `is_shadowed` by a generic column.
SelectOption checked(const Field& field, SelectOption line, bool is_shadowed) {
  if (is_null(line.low) || is_null(line.high) == takes_range(line.option)) {
    fail(ErrorCode::Usage, "selection {} takes {}", shown(to_string(line)),
         takes_range(line.option) ? "a low and a high value" : "one value");
  }
  line.field = field.node == nullptr ? field.name : field.path();
  if (line.field.starts_with("incident.") && !is_shadowed) line.field = field.name;
  line.low = takes_pattern(line.option) ? checked_pattern(field, to_string(line.low))
                                        : convert(field, line.low);
  line.high = convert(field, line.high);
  if (takes_range(line.option) && line.high < line.low) {
    fail(ErrorCode::Usage, "selection {}: low is above high", shown(to_string(line)));
  }
  return line;
}

// Otherwise parse_selection() has taken a bound on a field for an alternative to its other lines.
void require_one_spelling(const Selection& selection,
                          const std::map<std::string, const Field*>& meant) {
  constexpr std::array bounds{Option::GT, Option::GE, Option::LT, Option::LE};
  for (const SelectOption& line : selection) {
    const Field& field = *meant.at(line.field);
    if (field.node == nullptr || field.node->is_root() ||
        !std::ranges::contains(bounds, line.option) ||
        std::ranges::count(meant, &field, [](const auto& each) { return each.second; }) == 1)
      continue;
    fail(ErrorCode::Usage, "the selection has both {} and {}; write it one way", field.name,
         field.path());
  }
}

// An orphan chooses no incident. In an attached database, no index finds a row by the model's keys.
Condition has_parent(StoreReader& store, const Node& grandchild, const KeyRanges& ranges) {
  const StoreLayout& layout = store.layout();
  if (!layout.is_attached()) {
    return {fmt::format(R"(EXISTS (SELECT 1 FROM {} AS above
                             WHERE above.root_key = t.root_key AND above.node_key = t.parent_key))",
                        layout.table(*grandchild.parent))};
  }
  const MappedTable* const table = layout.mapping->find(grandchild);
  if (table == nullptr || (!table->knows_its_root() && table->parent->deleted_if.empty()))
    return {};
  RangeClause parents = store.rows_in(*grandchild.parent, {}, ranges, RangeClause::Order::Any);
  return {fmt::format("((t.root_key, t.parent_key) IN (SELECT t.root_key, t.node_key {})) IS TRUE",
                      parents.sql),
          std::move(parents.arguments)};
}

// The same for some `rows` of a grandchild that are in memory. Returns false if it takes SQL.
bool drop_orphans(StoreReader& store, const NodeBatch& batch, std::vector<std::uint32_t>& rows) {
  KeyRanges incidents;
  for (const std::uint32_t row : rows) add_key(incidents, batch.root_key(row));
  NodeBatch parents(*batch.node().parent, {});
  if (!parents.try_read(store, incidents, max_bytes_of_parents) || parents.unread()) return false;
  const auto keys = std::views::zip(parents.root_keys(), parents.node_keys());
  std::erase_if(rows, [&](std::uint32_t row) {
    return !std::ranges::binary_search(keys,
                                       std::tuple(batch.root_key(row), batch.parent_key(row)));
  });
  return true;
}

}  // namespace

Filter::Filter(const Selection& selection, const DataSource& source, const Model& model) {
  if (selection.size() > max_lines) {
    fail(ErrorCode::LimitReached, "the selection has {} lines; the limit is {}", selection.size(),
         max_lines);
  }
  std::map<std::string, const Field*> meant;
  for (const SelectOption& line : selection) {
    const Field*& field = meant[line.field];
    if (field == nullptr) field = &selection_field(source, model, line.field);
    auto entry = std::ranges::find(by_field_, field, &LinesByField::value_type::first);
    if (entry == by_field_.end()) entry = by_field_.insert(entry, {field, {}});
    lines_.push_back(
        to_string(entry->second.emplace_back(checked(*field, line, source.generic != nullptr))));
  }
  require_one_spelling(selection, meant);
  std::ranges::sort(lines_);
  lines_.erase(std::ranges::unique(lines_).begin(), lines_.end());

  for (const auto& [field, lines] : by_field_) {
    fields_.push_back(field);
    if (field->node != nullptr) {
      reads_.add(*field);
      in_memory_.emplace_back(field, column_filter(field->type, lines));
    } else {
      generic_ = source.generic;
    }
  }
}

void Filter::limit_to(const Field& location_id, const std::vector<std::string>& locations) {
  reads_.add(location_id);
  locations_ = locations;
  Selection lines;
  for (const std::string& location : locations) lines.push_back({.low = location});
  // With no line at all, every incident would pass.
  const ColumnFilter none = [](const Column&, std::vector<std::uint32_t>& rows) { rows.clear(); };
  in_memory_.emplace_back(&location_id, lines.empty() ? none : column_filter(Type::Text, lines));
}

Condition Filter::own_condition() const {
  if (!generic_) return {};
  std::vector<std::string> retyped;
  for (const GenericRows::Column& column : generic_->columns) {
    if (column.is_retyped) retyped.push_back(column.field.name);
  }
  return condition_of(sqlite_dialect(), lines_on(nullptr), retyped);
}

LinesByField Filter::lines_on(const Node* node) const {
  LinesByField lines;
  std::ranges::copy_if(by_field_, std::back_inserter(lines),
                       [&](const auto& each) { return each.first->node == node; });
  return lines;
}

KeyRanges Filter::narrow(StoreReader& store, KeyRanges ranges) const {
  for (const Node* node : reads_.nodes()) {
    const auto is_on_node = [&](const auto& each) { return each.first->node->is(*node); };
    if (ranges.empty() || std::ranges::none_of(in_memory_, is_on_node)) continue;
    std::optional<KeyRanges> chosen = narrow_in_memory(store, *node, ranges);
    ranges = chosen ? *std::move(chosen) : narrow_by_sql(store, *node, std::move(ranges));
  }
  return tests_own_columns() ? narrow_by_own_columns(store, ranges) : ranges;
}

// Nothing if the rows can only be read by SQL, which is then quicker at testing them too.
std::optional<KeyRanges> Filter::narrow_in_memory(StoreReader& store, const Node& node,
                                                  KeyRanges ranges) const {
  NodeBatch batch(node, reads_.fields());
  KeyRanges chosen;
  std::vector<std::uint32_t> rows;
  while (!ranges.empty()) {
    if (!batch.try_read(store, ranges, bytes_tested_at_once)) return std::nullopt;
    rows.resize(batch.size());
    std::ranges::iota(rows, 0U);
    for (const auto& [field, filter] : in_memory_) {
      if (field->node->is(node)) filter(batch.column(*field), rows);
    }
    if (node.is_grandchild() && !drop_orphans(store, batch, rows)) return std::nullopt;
    for (const std::uint32_t row : rows) add_key(chosen, batch.root_key(row));
    if (!batch.unread()) break;
    start_at(ranges, *batch.unread());
  }
  return chosen;
}

KeyRanges Filter::narrow_by_sql(StoreReader& store, const Node& node, KeyRanges ranges) const {
  const Dialect& dialect = store.layout().dialect();
  if (locations_ && node.is_root())
    ranges = narrow_by(store, node, is_at_one_of(dialect, *locations_), ranges);
  const LinesByField lines = lines_on(&node);
  if (lines.empty() || ranges.empty()) return ranges;
  const auto& mapping = store.layout().mapping;
  Condition condition = mapping ? condition_of(*mapping, lines) : condition_of(dialect, lines);
  if (node.is_grandchild()) {
    const Condition further = has_parent(store, node, ranges);
    condition.sql += " AND " + further.sql;
    std::ranges::copy(further.arguments, std::back_inserter(condition.arguments));
  }
  return narrow_by(store, node, condition, ranges);
}

KeyRanges Filter::narrow_by(StoreReader& store, const Node& node, const Condition& condition,
                            const KeyRanges& ranges) const {
  if (ranges.empty()) return {};
  // With several ranges, an index would be searched again for each.
  RangeClause rows =
      store.rows_in(node, reads_.fields(), ranges,
                    ranges.size() == 1 ? RangeClause::Order::Any : RangeClause::Order::ByKey);
  rows.sql += " AND " + condition.sql;
  std::ranges::copy(condition.arguments, std::back_inserter(rows.arguments));
  return ranges_of(store.root_keys_of(rows));
}

KeyRanges Filter::narrow_by_own_columns(StoreReader& store, const KeyRanges& ranges) const {
  const Condition condition = own_condition();
  return incidents_where(store, *generic_, ranges, condition.sql, condition.arguments);
}

}  // namespace ehsx
