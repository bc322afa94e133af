#include "extractors/chunk.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/value_text.hpp"
#include "bo/fields.hpp"
#include "store/schema.hpp"

namespace ehsx {
namespace {

constexpr std::size_t max_bytes_of_a_node = 6 << 20;
constexpr std::int32_t no_row = IncidentBatch::no_row;

// The rows that a delta found removed from the incidents in `ranges`.
std::span<const RowKey> removed_within(const RootKeys& keys, const KeyRanges& ranges) {
  if (!keys.delta || ranges.empty()) return {};
  const auto& all = keys.delta->removed;
  return {std::ranges::lower_bound(all, ranges.front().low, {}, &RowKey::root_key),
          std::ranges::upper_bound(all, ranges.back().high, {}, &RowKey::root_key)};
}

// A selection lets a bad cell pass, and reading it then has its incident left out and reported.
Reads reads_of(const Plan& plan, const RootKeys& keys, bool is_attached) {
  Reads reads = plan.reads;
  if (!is_attached || !keys.filter) return reads;
  for (const Field* field : keys.filter->reads().fields()) {
    if (may_have_bad_cells(*field)) reads.add(*field);
  }
  return reads;
}

// A grandchild's parents, if they would be read only to tell orphans, and there can be none.
const Node* needless_parent(const Plan& plan, const StoreLayout& layout) {
  if (!layout.has_foreign_keys() || !plan.node->is_grandchild() || plan.source.compute)
    return nullptr;
  const Node* const parent = plan.node->parent;
  const bool is_copied = std::ranges::any_of(plan.origins, [&](const Origin& origin) {
    return origin.copied != nullptr && origin.copied->node == parent;
  });
  return is_copied ? nullptr : parent;
}

}  // namespace

Chunk::Chunk(const Plan& plan, const RootKeys& keys, const StoreLayout& layout)
    : plan_(plan),
      keys_(keys),
      batch_(reads_of(plan, keys, layout.is_attached()), plan.skipped,
             needless_parent(plan, layout)),
      rows_(plan.structure),
      computed_(plan.source.computed.size()) {
  if (plan.source.generic) queried_.emplace(plan);
}

void Chunk::fill(Snapshot& snapshot, KeyRanges ranges) {
  covered_ = std::move(ranges);
  read(*snapshot.lease());
  if (unread_) cut_at(covered_, *unread_);
  if (plan_.source.compute) batch_.index_children();

  for (Column& column : rows_.columns()) column.truncate(0);
  one_to_one_ = is_taken_whole();
  one_to_one_ ? take_all_rows() : pick_rows();
  fill_incident_ids();
  const auto columns = rows_.columns().subspan(Package::leading_fields);
  std::size_t next_queried = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (plan_.origins[i].queried != nullptr)
      columns[i].append_rows(queried_->columns()[next_queried++], queried_rows_);
    if (const Field* field = plan_.origins[i].copied) fill_copied_field(columns[i], *field);
  }
}

void Chunk::read(StoreReader& store) {
  KeyRanges wanted = keys_.selected(store, covered_);
  if (keys_.filter && keys_.delta) {
    // An incident that left the selection is read as well, for the keys of its "D" rows.
    selected_ = wanted;
    wanted = keys_.with_leavers(wanted, covered_);
  }
  // A removed row needs its incident's ID, even if the incident has no other row.
  const Node* const lead = removed_within(keys_, covered_).empty() ? plan_.node : nullptr;
  unread_ = batch_.read(store, wanted, max_bytes_of_a_node, lead);
  if (unread_) cut_at(wanted, *unread_);
  if (queried_) queried_->read(store, wanted);
  note_bad_cells(store);
}

// Our own tables refuse such cells, so there one means that the store was tampered with.
void Chunk::note_bad_cells(StoreReader& store) {
  flawed_.clear();
  left_out_.clear();
  std::vector<BadCell> cells = batch_.bad_cells();
  if (queried_) std::ranges::copy(queried_->bad_cells(), std::back_inserter(cells));
  for (const BadCell& cell : cells) {
    if (!store.layout().is_attached()) throw Error(ErrorCode::BadData, cell.message(store));
    if (!flawed_.contains(cell.root_key)) flawed_[cell.root_key] = cell.message(store);
  }
}

bool Chunk::is_left_out(std::size_t row) {
  const Node& node = *plan_.node;
  const auto flaw = flawed_.find(batch_.rows(node).root_key(row));
  if (flaw == flawed_.end()) return false;
  if (left_out_.empty() || left_out_.back().root_key != flaw->first) {
    const std::size_t root =
        node.is_root() ? row : static_cast<std::size_t>(batch_.roots(node)[row]);
    const Column& ids = batch_.rows(plan_.model->root()).column(incident_id_field());
    left_out_.push_back({plan_.source.name, flaw->first, to_string(ids.value(root)), flaw->second});
  }
  return true;
}

// Whether each row of the batch becomes a "U" row, and there are no others. That is the usual case.
bool Chunk::is_taken_whole() const {
  if (selected_ || queried_ || plan_.source.compute || !flawed_.empty()) return false;
  return removed_within(keys_, covered_).empty() &&
         !std::ranges::contains(batch_.parents(*plan_.node), no_row);
}

void Chunk::take_all_rows() {
  const Node& node = *plan_.node;
  const NodeBatch& stored = batch_.rows(node);
  const std::span<Column> out = rows_.columns();
  out[Package::record_mode].append_copies("U", stored.size());
  out[Package::root_key].append_range(stored.column(node.fields[root_key_index]), 0, stored.size());
  if (node.is_root()) {
    out[Package::node_key].append_copies(Key{0}, stored.size());
  } else {
    out[Package::node_key].append_range(stored.column(node.fields[node_key_index]), 0,
                                        stored.size());
  }
}

// A merge of the rows that are stored with those that were removed. In a delta, every key of
// either kind that is not delivered as a "U" row becomes a "D" row.
void Chunk::pick_rows() {
  const Node& node = *plan_.node;
  const NodeBatch& stored = batch_.rows(node);
  const auto roots = batch_.roots(node);
  std::span<const RowKey> removed = removed_within(keys_, covered_);
  sources_.clear();
  ids_.clear();
  queried_rows_.clear();

  for (std::size_t row = 0; row < stored.size(); ++row) {
    const std::int32_t root = node.is_root() ? static_cast<std::int32_t>(row) : roots[row];
    if (root == no_row && !keys_.delta) continue;
    const RowKey key{stored.root_key(row), stored.node_key(row)};
    for (; !removed.empty() && removed.front() <= key; removed = removed.subspan(1)) {
      if (removed.front() != key) add_removed_row(removed.front());
    }
    if (root == no_row) {
      add_removed_row(key);  // it may have been left behind when its incident got another key
    } else if (is_delivered(row)) {
      add_row(key, static_cast<std::int32_t>(row), root);
    } else if (keys_.delta) {
      add_row(key, no_row, root);
    }
  }
  for (const RowKey key : removed) add_removed_row(key);
}

bool Chunk::is_delivered(std::size_t row) {
  const Node& node = *plan_.node;
  if (node.is_grandchild() && batch_.parents(node)[row] == no_row) return false;
  if (selected_ && !contains(*selected_, batch_.rows(node).root_key(row))) return false;
  if (!flawed_.empty() && is_left_out(row)) return false;
  if (queried_) {
    const NodeBatch& stored = batch_.rows(node);
    last_queried_ = queried_->find({stored.root_key(row), stored.node_key(row)}).value_or(no_row);
    return last_queried_ != no_row;
  }
  if (!plan_.source.compute) return true;
  for (Value& value : computed_) value.emplace<Null>();
  return plan_.source.compute(RowView(batch_, node, row), computed_);
}

void Chunk::add_row(RowKey key, std::int32_t row, std::int32_t id) {
  const std::span<Column> out = rows_.columns();
  out[Package::record_mode].append(std::string_view(row == no_row ? "D" : "U", 1));
  out[Package::root_key].append(key.root_key);
  out[Package::node_key].append(key.node_key);
  sources_.push_back(row);
  ids_.push_back(id);
  if (queried_) queried_rows_.push_back(row == no_row ? no_row : last_queried_);
  if (!computed_.empty()) add_computed_fields(row != no_row);
}

void Chunk::add_computed_fields(bool delivered) {
  for (std::size_t i = 0; i < plan_.origins.size(); ++i) {
    if (plan_.origins[i].copied != nullptr) continue;
    const std::size_t index = Package::leading_fields + i;
    Value& value = computed_[plan_.origins[i].computed];
    Column& column = rows_.columns()[index];
    value = delivered ? convert(rows_.structure()[index], std::move(value)) : Value();
    column.append_value(value);
  }
}

// Its incident is in the batch, or was deleted. Failing both, it stayed outside the selection or
// never existed, and the receiver has nothing of it.
void Chunk::add_removed_row(RowKey key) {
  NodeBatch& roots = batch_.rows(plan_.model->root());
  const std::span<const Key> root_keys = roots.root_keys();
  const auto root = std::ranges::lower_bound(root_keys, key.root_key);
  if (root != root_keys.end() && *root == key.root_key) {
    return add_row(key, no_row, static_cast<std::int32_t>(root - root_keys.begin()));
  }
  const DeletedIncident* const gone = keys_.delta->find_deleted(key.root_key);
  if (gone == nullptr || !contains(covered_, key.root_key)) return;
  Column& ids = roots.column(incident_id_field());
  ids.append(std::string_view(gone->incident_id));
  add_row(key, no_row, static_cast<std::int32_t>(ids.size() - 1));
}

void Chunk::fill_incident_ids() {
  Column& ids = batch_.rows(plan_.model->root()).column(incident_id_field());
  Column& out = rows_.columns()[Package::incident_id];
  if (one_to_one_ && plan_.node->is_root()) return std::swap(out, ids);
  out.append_rows(ids, one_to_one_ ? batch_.roots(*plan_.node) : ids_);
}

void Chunk::fill_copied_field(Column& out, const Field& field) {
  const Node& node = *plan_.node;
  Column& stored = batch_.rows(*field.node).column(field);
  if (field.node == &node) {
    if (one_to_one_) return std::swap(out, stored);
    return out.append_rows(stored, sources_);
  }
  const auto above = field.node->is_root() ? batch_.roots(node) : batch_.parents(node);
  if (one_to_one_) return out.append_rows(stored, above);
  scratch_.clear();
  for (const std::int32_t row : sources_) {
    scratch_.push_back(row == no_row ? no_row : above[static_cast<std::size_t>(row)]);
  }
  out.append_rows(stored, scratch_);
}

}  // namespace ehsx
