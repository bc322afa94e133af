// Finding rows in a b-tree of a SQLite file. https://sqlite.org/fileformat2.html#b_tree_pages
#pragma once

#include <functional>
#include <vector>

#include "base/key_range.hpp"
#include "db/sqlite/pages/pages.hpp"
#include "db/sqlite/pages/record.hpp"

namespace ehsx {

// The rows of a few pages. A row's key is its rowid or, in an index, its first cell; the
// record then goes on from the second.
struct RowBlock {
  std::span<const Key> keys;
  std::span<SqliteRecord> records;
};

// It trusts nothing in the file. Reusable, by one thread at a time.
class TreeWalk {
 public:
  struct Request {
    PageNumber root;
    bool is_index;                     // as is a table WITHOUT ROWID
    std::size_t cells;                 // how many of each row's first cells will be read
    std::span<const KeyRange> ranges;  // ascending
  };
  // Returns false to end the walk. The block is valid only during the call.
  using Visit = std::function<bool(RowBlock)>;

  explicit TreeWalk(Pages& pages) : pages_(pages) {}

  // Gives `visit` the rows with keys in the ranges, in order. A damaged file is an Error. May throw
  // NeedsSql.
  void run(const Request& request, const Visit& visit);

 private:
  class Page;
  struct Cell;
  struct Step;
  using Ranges = std::span<const KeyRange>;

  // Each column is decoded in a pass of its own, so a block should stay in the fastest cache.
  static constexpr std::size_t max_block_rows = 128;

  void follow(std::span<const Step> steps, const Page* parent, std::size_t depth);
  void walk_leaf(Page leaf, Ranges ranges);
  static std::vector<Step> steps_from(const Page& interior, Ranges ranges);
  void add_row(const Cell& cell);
  SqliteRecord with_overflow(std::string_view local, std::size_t row_size);
  void read(std::span<const PageNumber> numbers, std::vector<char>& buffer);
  void flush();

  Pages& pages_;
  Request request_{};
  const Visit* visit_ = nullptr;
  bool has_ended_ = false;
  Key last_key_ = 0;
  std::size_t pages_read_ = 0;

  // The rows that wait for visit_ point into these buffers.
  std::vector<std::vector<char>> levels_;  // pages, for each level of the tree
  std::vector<char> long_rows_;            // rows that were put together from overflow pages
  std::vector<char> overflow_page_;
  std::array<Key, max_block_rows> keys_{};
  std::array<SqliteRecord, max_block_rows> records_;
  std::size_t rows_ = 0;
};

}  // namespace ehsx
