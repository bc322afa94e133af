// Mass reads straight from the pages of a SQLite file, which is several times as fast as SQL.
#pragma once

#include <map>

#include "db/sqlite/pages/tree_walk.hpp"
#include "store/mass_read.hpp"
#include "store/sqlite/stored_node.hpp"

namespace ehsx {

// One thread at a time.
class PageReader {
 public:
  // `pages` are those that `database` sees. The other two must outlive this.
  PageReader(const StoreLayout& layout, SqliteConnection& database, std::unique_ptr<Pages> pages)
      : layout_(layout), database_(database), pages_(std::move(pages)), walk_(*pages_) {}

  ReadPath path_of(const NodeBatch& batch);
  // As the store's fill(). If it returns false, the batch is empty and needs SQL.
  bool fill(NodeBatch& batch, const KeyRanges& ranges);

 private:
  std::expected<StoredNode, std::string> find(const NodeBatch& batch);
  void fill_by_rowids(NodeBatch& batch, const StoredNode& stored, const KeyRanges& ranges);
  void walk_rows(const StoredNode& stored, const KeyRanges& ranges, const TreeWalk::Visit& visit);

  const StoreLayout& layout_;
  SqliteConnection& database_;
  std::unique_ptr<Pages> pages_;
  TreeWalk walk_;
  std::map<std::string, std::vector<Tree>> trees_;  // by table
};

}  // namespace ehsx
