// Many incidents in memory, node by node, with each child linked to its parent.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "bo/reads.hpp"
#include "ehsx/row_view.hpp"
#include "store/mass_read.hpp"

namespace ehsx {

// Reusable, like NodeBatch. It stays in place, because RowViews point to it.
class IncidentBatch {
 public:
  static constexpr std::int32_t no_row = -1;

  // A RowView reads the fields in `skipped` as NULL, unless they are in `reads` too.
  // The rows of `assumed` are not read, and their children take them for granted: they have no
  // RowView, and parents() only tells that they are no orphans.
  IncidentBatch(const Reads& reads, Reads skipped, const Node* assumed = nullptr);
  IncidentBatch(const IncidentBatch&) = delete;
  IncidentBatch& operator=(const IncidentBatch&) = delete;

  // As NodeBatch::read(), with `budget` bytes for each node. With a
  // `lead`, incidents that have no row of that node may be left out.
  std::optional<Key> read(StoreReader& store, KeyRanges ranges, std::size_t budget,
                          const Node* lead);
  // Prepares RowView::children().
  void index_children();

  std::size_t bytes() const;
  std::vector<BadCell> bad_cells() const;
  const NodeBatch& rows(const Node& node) const { return part(node).rows; }
  NodeBatch& rows(const Node& node) { return parts_[node.index]->rows; }

  // For each row of a child node, the row of its incident in rows(root), or no_row.
  std::span<const std::int32_t> roots(const Node& node) const { return part(node).roots; }
  // Likewise its parent's row; no_row for an orphan.
  std::span<const std::int32_t> parents(const Node& node) const {
    return has_linked_parents(node) ? part(node).parents : part(node).roots;
  }

 private:
  friend class RowView;

  struct Part {
    NodeBatch rows;
    std::vector<const Column*> columns;  // by Field::index, and null if it is not read
    std::vector<std::int32_t> roots;
    std::vector<std::int32_t> parents;
    std::vector<RowView> by_parent;
    std::vector<std::uint32_t> first_of_parent;  // into by_parent, with one more for the end
  };

  bool has_linked_parents(const Node& node) const {
    return node.is_grandchild() && parts_[node.parent->index];
  }
  const Part& part(const Node& node) const { return *parts_[node.index]; }
  void link_to_roots(Part& child);
  void link_to_parents(Part& grandchild);

  std::vector<const Node*> nodes_;
  std::vector<std::optional<Part>> parts_;  // by Node::index
  Reads skipped_;
  std::vector<std::int32_t> row_by_key_;  // scratch space for linking
};

}  // namespace ehsx
