#include "store/incident_batch.hpp"

#include <numeric>
#include <ranges>

#include "base/fail.hpp"

namespace ehsx {
namespace {

// Seeking to a row takes about as long as passing this many.
constexpr std::uint64_t rows_per_seek = 5;

// To just `keys`, if that is quicker to read.
void narrow_to(KeyRanges& ranges, std::span<const Key> keys) {
  const auto cost = [](const KeyRanges& each) {
    return count_keys(each) + each.size() * rows_per_seek;
  };
  // With half as many rows as incidents, there is seldom anything to gain.
  if (keys.size() * 2 > count_keys(ranges)) return;
  KeyRanges narrower;
  for (const Key key : keys) add_key(narrower, key);
  if (cost(narrower) < cost(ranges)) ranges = std::move(narrower);
}

}  // namespace

IncidentBatch::IncidentBatch(const Reads& reads, Reads skipped, const Node* assumed)
    : nodes_(reads.nodes()),
      parts_(nodes_.front()->model->nodes().size()),
      skipped_(std::move(skipped)) {
  std::erase(nodes_, assumed);
  for (const Node* node : nodes_) {
    Part& part = parts_[node->index].emplace(NodeBatch(*node, reads.fields()));
    for (const Field& field : node->fields)
      part.columns.push_back(part.rows.has(field) ? &part.rows.column(field) : nullptr);
  }
}

std::optional<Key> IncidentBatch::read(StoreReader& store, KeyRanges ranges, std::size_t budget,
                                       const Node* lead) {
  std::optional<Key> unread;
  const auto read_node = [&](const Node& node) {
    if (const auto stop = rows(node).read(store, ranges, budget)) {
      unread = stop;
      cut_at(ranges, *stop);
    }
  };
  if (lead != nullptr) {
    read_node(*lead);
    if (nodes_.size() > 1) narrow_to(ranges, rows(*lead).root_keys());
  }
  for (const Node* node : nodes_) {
    if (node != lead) read_node(*node);
  }
  for (const Node* node : nodes_) {
    Part& read = *parts_[node->index];
    if (unread) read.rows.cut_at(*unread);
    if (!node->is_root()) link_to_roots(read);
    if (has_linked_parents(*node)) link_to_parents(read);
  }
  return unread;
}

// Both sides are in key order. Where keys lie close together, a table is quicker than a merge,
// whose turns a processor cannot foresee.
void IncidentBatch::link_to_roots(Part& child) {
  const std::span<const Key> roots = rows(*nodes_.front()).root_keys();
  const std::span<const Key> keys = child.rows.root_keys();
  child.roots.assign(keys.size(), no_row);
  if (roots.empty()) return;
  const auto distance = [lowest = roots.front()](Key key) { return KeyRange{lowest, key}.span(); };
  if (const std::uint64_t last = distance(roots.back()); last < roots.size() * 16) {
    row_by_key_.assign(last + 1, no_row);
    for (std::int32_t row = 0; const Key key : roots) row_by_key_[distance(key)] = row++;
    std::ranges::transform(keys, child.roots.begin(), [&](Key key) {
      return distance(key) <= last ? row_by_key_[distance(key)] : no_row;
    });
    return;
  }
  std::size_t root = 0;
  for (std::size_t row = 0; row < keys.size(); ++row) {
    while (root < roots.size() && roots[root] < keys[row]) ++root;
    if (root < roots.size() && roots[root] == keys[row])
      child.roots[row] = static_cast<std::int32_t>(root);
  }
}

// An incident's parents are mostly numbered from 1, so the first guess is mostly right.
void IncidentBatch::link_to_parents(Part& grandchild) {
  const Part& parents = part(*grandchild.rows.node().parent);
  const auto keys = std::views::zip(parents.rows.root_keys(), parents.rows.node_keys());
  std::vector<std::int32_t>& first_parent = row_by_key_;
  first_parent.assign(rows(*nodes_.front()).size(), 0);
  for (std::size_t row = keys.size(); row-- > 0;) {
    if (const std::int32_t root = parents.roots[row]; root != no_row)
      first_parent[static_cast<std::size_t>(root)] = static_cast<std::int32_t>(row);
  }
  grandchild.parents.assign(grandchild.rows.size(), no_row);
  for (std::size_t row = 0; row < grandchild.rows.size(); ++row) {
    const std::int32_t root = grandchild.roots[row];
    if (root == no_row) continue;
    const std::tuple wanted(grandchild.rows.root_key(row), grandchild.rows.parent_key(row));
    const auto is_at = [&](std::size_t at) {
      return at < keys.size() && keys.begin()[static_cast<std::ptrdiff_t>(at)] == wanted;
    };
    std::size_t parent = static_cast<std::size_t>(first_parent[static_cast<std::size_t>(root)]) +
                         static_cast<std::size_t>(std::get<1>(wanted)) - 1;
    if (!is_at(parent))
      parent = static_cast<std::size_t>(std::ranges::lower_bound(keys, wanted) - keys.begin());
    if (is_at(parent)) grandchild.parents[row] = static_cast<std::int32_t>(parent);
  }
}

// A counting sort by parent, which keeps each parent's children in key order.
void IncidentBatch::index_children() {
  for (const Node* node : nodes_) {
    if (node->is_root()) continue;
    Part& child = *parts_[node->index];
    const auto parent_of = parents(*node);
    auto& first = child.first_of_parent;
    first.assign(rows(*node->parent).size() + 1, 0);
    for (const std::int32_t parent : parent_of) {
      if (parent != no_row) ++first[static_cast<std::size_t>(parent)];
    }
    std::partial_sum(first.begin(), first.end(), first.begin());
    child.by_parent.resize(first.back());
    for (std::size_t row = parent_of.size(); row-- > 0;) {
      if (parent_of[row] == no_row) continue;
      child.by_parent[--first[static_cast<std::size_t>(parent_of[row])]] = {*this, *node, row};
    }
  }
}

std::size_t IncidentBatch::bytes() const {
  std::size_t total = 0;
  for (const Node* node : nodes_) total += rows(*node).bytes();
  return total;
}

std::vector<BadCell> IncidentBatch::bad_cells() const {
  std::vector<BadCell> all;
  for (const Node* node : nodes_)
    std::ranges::copy(rows(*node).bad_cells(), std::back_inserter(all));
  return all;
}

RowView::RowView(const IncidentBatch& batch, const Node& node, std::size_t row)
    : batch_(&batch), node_(&node), row_(row), columns_(batch.part(node).columns) {}

std::pair<const Column*, std::size_t> RowView::find(const Field& field, bool type_fits) const {
  const Node* node = node_;
  std::size_t row = row_;
  const auto owns_it = [&] { return field.node != nullptr && node->is(*field.node); };
  for (; !owns_it() && !node->is_root(); node = node->parent) {
    row = static_cast<std::size_t>(batch_->parents(*node)[row]);
  }
  if (!owns_it() || !type_fits) {
    fail(ErrorCode::Usage, "a row of {} has no field {} of the type asked for", node_->name,
         field.name);
  }
  const NodeBatch& rows = batch_->rows(*node);
  if (rows.has(field)) return {&rows.column(field), row};
  if (batch_->skipped_.has(field)) return {nullptr, 0};
  fail(ErrorCode::Usage, "add {}.{} to the DataSource's reads, so that its changes are sent",
       node->name, field.name);
}

std::span<const RowView> RowView::children(const Node& node) const {
  const auto& child = batch_->parts_.at(node.index);
  if (node.is_root() || !node.parent->is(*node_) || (!child && !batch_->skipped_.has(node))) {
    fail(ErrorCode::Usage, "{} is no child of {} among the DataSource's reads", node.name,
         node_->name);
  }
  if (!child) return {};
  const auto& first = child->first_of_parent;
  return std::span(child->by_parent).subspan(first[row_], first[row_ + 1] - first[row_]);
}

}  // namespace ehsx
