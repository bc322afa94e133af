#include "store/mass_read.hpp"

#include <algorithm>
#include <ranges>

#include "base/fail.hpp"
#include "store/sqlite/cells.hpp"

namespace ehsx {

std::string BadCell::message(StoreReader& store) const {
  const std::string cause =
      fmt::format("{} is not {}", field->personal || !content ? "the value" : shown(*content),
                  expected(field->type));
  const StoreMapping* const mapping = store.layout().mapping.get();
  if (mapping == nullptr)
    return fmt::format("{} at root_key {}: {}; correct it in the store", field->path(), root_key,
                       cause);
  const MappedTable& table = *mapping->find(*field->node);
  std::string key = std::to_string(root_key);
  if (KeyDirectory* const directory = store.directory()) key = shown(directory->key_of(root_key));
  return fmt::format(
      "{} at {} {}: {}; correct it in {}.{}", field->path(),
      mapping->root().columns[root_key_index][0].name, key, cause, table.facts.name.name,
      table.columns[table.of(*field).empty() ? root_key_index : field->index][0].name);
}

NodeBatch::NodeBatch(const Node& node, const std::vector<const Field*>& fields)
    : node_(&node), column_of_(node.fields.size(), absent) {
  for (const Field& field : node.fields) {
    if (field.index >= node.key_count && !std::ranges::contains(fields, &field)) continue;
    column_of_[field.index] = fields_.size();
    fields_.push_back(&field);
    columns_.emplace_back(field.type);
  }
}

std::optional<Key> NodeBatch::read(StoreReader& store, const KeyRanges& ranges,
                                   std::size_t budget) {
  if (!begin_read(store, ranges, budget)) return std::nullopt;
  if (!store.fill_directly(*this, ranges)) store.fill(*this, ranges);
  if (const auto& mapping = store.layout().mapping) require_distinct_keys(*mapping);
  return unread_;
}

bool NodeBatch::try_read(StoreReader& store, const KeyRanges& ranges, std::size_t budget) {
  try {
    return !begin_read(store, ranges, budget) || store.fill_directly(*this, ranges);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::LimitReached) throw;
    return false;
  }
}

// Returns whether there may be any rows.
bool NodeBatch::begin_read(StoreReader& store, const KeyRanges& ranges, std::size_t budget) {
  clear();
  const auto& mapping = store.layout().mapping;
  if (ranges.empty() || (mapping && mapping->find(*node_) == nullptr)) return false;
  highest_ = ranges.back().high;
  budget_ = budget;
  return true;
}

void NodeBatch::stop_at(Key root_key) {
  unread_ = root_key;
  cut_at(root_key);
}

void NodeBatch::clear() {
  truncate(0);
  bad_cells_.clear();
  bytes_ = 0;
  unread_.reset();
}

void NodeBatch::count_appended() {
  size_ = columns_.front().size();
  bytes_ = size_ * columns_.size() * bytes_per_cell;
  for (const Column& cells : columns_) bytes_ += cells.text().size();
}

void NodeBatch::sort() {
  auto rows = std::ranges::to<std::vector>(std::views::iota(0, static_cast<std::int32_t>(size_)));
  const auto key_of = [&](std::int32_t row) {
    return std::pair(root_key(static_cast<std::size_t>(row)),
                     node_key(static_cast<std::size_t>(row)));
  };
  if (std::ranges::is_sorted(rows, {}, key_of)) return;
  std::ranges::sort(rows, {}, key_of);
  for (Column& column : columns_) {
    Column sorted(column.type());
    sorted.append_rows(column, rows);
    column = std::move(sorted);
  }
}

// The last incident may have more rows to come, so it is left to the next read, if it is not the
// only one.
void NodeBatch::keep_to_budget() {
  if (bytes_ <= budget_) return;
  require_room_for_first_incident();
  if (const Key last = root_key(size_ - 1); last != root_key(0)) stop_at(last);
}

// An incident is read whole, so only these limits bound the memory. Both are above any budget.
void NodeBatch::require_room_for_first_incident() const {
  constexpr std::size_t row_limit = 1'000'000;
  constexpr std::size_t text_limit = std::size_t{256} << 20;
  const auto rows = static_cast<std::size_t>(std::ranges::upper_bound(root_keys(), root_key(0)) -
                                             root_keys().begin());
  std::size_t text = 0;
  for (const Column& cells : columns_) text += cells.text_size(0, rows);
  if (rows <= row_limit && text <= text_limit) return;
  fail(ErrorCode::LimitReached,
       "the incident at root_key {} has over {} in {}; split it, or leave it out by a selection",
       root_key(0), text > text_limit ? "256 MiB of text" : counted(row_limit, "row"), node_->name);
}

std::size_t NodeBatch::rows_before(Key root_key) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(root_keys(), root_key) -
                                  root_keys().begin());
}

void NodeBatch::note_bad_cell(Key root_key, std::size_t index, std::optional<std::string> content) {
  bad_cells_.push_back({root_key, fields_[index], std::move(content)});
  columns_[index].truncate(size_);
  columns_[index].append_null();
}

// A bad incident_id may still go out in a "D" row, so texts are mended rather than made NULL.
void NodeBatch::check_texts() {
  for (const Field* field : fields_) {
    const Column& cells = column(*field);
    if (!first_row_not_utf8(cells)) continue;
    Column mended(Type::Text);
    for (std::size_t row = 0; row < size_; ++row) {
      const auto text = cells.get<std::string_view>(row);
      if (!is_utf8(text)) bad_cells_.push_back({root_key(row), field, std::string(text)});
      mended.append_value(cells.is_null(row) ? Value() : as_utf8(text));
    }
    column(*field) = std::move(mended);
  }
}

void NodeBatch::require_distinct_keys(const StoreMapping& mapping) const {
  for (std::size_t row = 1; row < size_; ++row) {
    if (root_key(row) != root_key(row - 1) || node_key(row) != node_key(row - 1)) continue;
    fail(ErrorCode::BadData,
         "two rows of {} have the same key, at root_key {}; correct them, or the keys of [node.{}] "
         "in store.toml",
         mapping.find(*node_)->facts.name.name, root_key(row), node_->name);
  }
}

void NodeBatch::cut_at(Key root_key) {
  truncate(rows_before(root_key));
  std::erase_if(bad_cells_, [&](const BadCell& cell) { return cell.root_key >= root_key; });
}

void NodeBatch::truncate(std::size_t rows) {
  for (Column& column : columns_) column.truncate(rows);
  size_ = rows;
}

}  // namespace ehsx
