// Mass reads straight from the pages of a SQLite file, which is several times as fast as SQL.
#pragma once

#include "db/sqlite/pages/tree_walk.hpp"
#include "store/mass_read.hpp"
#include "store/sqlite/stored_node.hpp"

namespace ehsx {

// One thread at a time.
class PageReader {
 public:
  // `pages` are those that `database` sees. It and `layout` must outlive this.
  PageReader(const StoreLayout& layout, SqliteConnection& database, std::unique_ptr<Pages> pages,
             std::shared_ptr<KnownTrees> trees)
      : layout_(layout),
        database_(database),
        pages_(std::move(pages)),
        trees_(std::move(trees)),
        walk_(*pages_) {}

  // As those of StoreReader: look_up(), path_of() and fill_directly().
  void look_up(const Node& node);
  std::string path_of(const NodeBatch& batch);
  bool fill(NodeBatch& batch, const KeyRanges& ranges);

 private:
  std::expected<StoredNode, std::string> find(const NodeBatch& batch);
  void fill_by_rowids(NodeBatch& batch, const StoredNode& stored, const KeyRanges& ranges);
  void walk_rows(const StoredNode& stored, const KeyRanges& ranges, const TreeWalk::Visit& visit);

  const StoreLayout& layout_;
  SqliteConnection& database_;
  std::unique_ptr<Pages> pages_;
  std::shared_ptr<KnownTrees> trees_;
  TreeWalk walk_;
};

}  // namespace ehsx
