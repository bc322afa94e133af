#include "store/sqlite/stored_node.hpp"

#include <algorithm>
#include <ranges>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "store/attached/links.hpp"

namespace ehsx {
namespace {

// A field with the column that it is read from. A constant has none.
struct WantedField {
  StoredField stored;
  std::string column;
};

// Empty if the table's rows are the node's, and its cells have the keys as the model has them.
std::string_view why_rows_are_computed(const MappedTable& table) {
  if (!table.deleted_if.empty()) return "some rows count as deleted";
  if (!table.knows_its_root()) return "its rows know only their parents";
  for (std::size_t key = 0; key < table.node->key_count; ++key) {
    if (is_hashed(table.origin_of_key(key))) return "a key is not a whole number";
  }
  const bool are_links_plain = link_to_root(table).is_plain() &&
                               (!table.node->is_grandchild() ||
                                std::ranges::all_of(links_to_parent(table), &Link::is_plain));
  return are_links_plain ? "" : "a key is declared otherwise than the one it refers to";
}

// As relation_sql() has it.
WantedField mapped_field(const MappedTable& table, const Field& field) {
  if (const auto constant = table.constants.find(field.index); constant != table.constants.end())
    return {{.field = &field, .constant = constant->second}};
  const bool stands_in = field.is(incident_id_field()) && table.of(field).empty();
  const MappedColumns& columns = stands_in ? table.columns[root_key_index] : table.of(field);
  if (!columns.empty()) return {{.field = &field, .mapped = columns.data()}, columns[0].name};
  return {{.field = &field, .constant = field.index < field.node->key_count ? Key{1} : Value()}};
}

bool has_all(const Tree& tree, std::span<const WantedField> fields) {
  return std::ranges::all_of(fields, [&](const WantedField& each) {
    return each.column.empty() || tree.cell_of(each.column);
  });
}

std::vector<StoredField> placed_in(const Tree& tree, std::span<const WantedField> wanted) {
  std::vector<StoredField> fields;
  for (const auto& [stored, column] : wanted) {
    StoredField& field = fields.emplace_back(stored);
    if (column.empty()) continue;
    const bool is_key = !tree.order.empty() && column == tree.order.front();
    field.from = is_key ? StoredField::From::Key : StoredField::From::Cell;
    field.cell = tree.cell_of(column).value();
    field.is_required = stored.field->index < stored.field->node->key_count ||
                        stored.field->is(incident_id_field());
    field.has_default = tree.cells[field.cell].has_default;
  }
  std::ranges::sort(fields, {},
                    [](const StoredField& each) { return std::pair(each.from, each.cell); });
  return fields;
}

}  // namespace

std::string table_name_of(const StoreLayout& layout, const Node& node) {
  if (!layout.is_attached()) return node.name;
  const MappedTable* const table = layout.mapping->find(node);
  return table == nullptr ? "" : table->facts.name.name;
}

std::expected<StoredNode, std::string> find_stored(const StoreLayout& layout,
                                                   std::span<const Tree> trees,
                                                   std::span<const Field* const> fields) {
  if (trees.empty()) return std::unexpected("it is no plain table");
  const Node& node = *fields.front()->node;
  const MappedTable* const table = layout.is_attached() ? layout.mapping->find(node) : nullptr;
  if (const auto why = table == nullptr ? "" : why_rows_are_computed(*table); !why.empty())
    return std::unexpected(std::string(why));
  std::vector<WantedField> wanted;
  for (const Field* field : fields)
    wanted.push_back(table == nullptr ? WantedField{{field}, field->name}
                                      : mapped_field(*table, *field));
  if (!has_all(trees.front(), wanted)) return std::unexpected("a column is missing");

  std::vector order{wanted[root_key_index].column};
  if (!node.is_root() && !wanted[node_key_index].column.empty())
    add_once(order, wanted[node_key_index].column);
  const Tree* narrowest = nullptr;
  for (const Tree& tree : trees) {
    if (std::ranges::starts_with(tree.order, order) && has_all(tree, wanted) &&
        (narrowest == nullptr || tree.cells.size() < narrowest->cells.size()))
      narrowest = &tree;
  }
  if (narrowest != nullptr) return StoredNode{narrowest, nullptr, placed_in(*narrowest, wanted)};

  const auto finder = std::ranges::find_if(trees, [&](const Tree& tree) {
    return tree.is_index && !tree.order.empty() && tree.order.front() == order.front();
  });
  if (finder == trees.end() || trees.front().is_index)
    return std::unexpected(fmt::format("no index finds its rows by {}", order.front()));
  return StoredNode{&trees.front(), &*finder, placed_in(trees.front(), wanted)};
}

}  // namespace ehsx
