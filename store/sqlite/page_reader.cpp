#include "store/sqlite/page_reader.hpp"

#include <cstdlib>
#include <ranges>

#include "store/sqlite/block_decoder.hpp"

namespace ehsx {
namespace {

// Rows that come in another order than their keys' are sorted in memory, up to this size.
constexpr std::size_t max_bytes_to_sort = 32 << 20;

}  // namespace

std::expected<StoredNode, std::string> PageReader::find(const NodeBatch& batch) {
  if (const char* const way = std::getenv("EHSX_READ");
      way != nullptr && way == std::string_view("sql"))
    return std::unexpected("EHSX_READ says so");
  return find_stored(layout_, trees_->of(database_, table_name_of(layout_, batch.node())),
                     batch.fields());
}

void PageReader::look_up(const Node& node) { trees_->of(database_, table_name_of(layout_, node)); }

std::string PageReader::path_of(const NodeBatch& batch) {
  const auto stored = find(batch);
  if (!stored) return "by SQL, since " + stored.error();
  return "from the pages of " + stored->rows->name +
         (stored->finder == nullptr ? "" : ", found by " + stored->finder->name);
}

bool PageReader::fill(NodeBatch& batch, const KeyRanges& ranges) {
  const auto stored = find(batch);
  if (!stored) return false;
  try {
    if (stored->finder != nullptr) {
      fill_by_rowids(batch, *stored, ranges);
    } else {
      walk_rows(*stored, ranges, [&](RowBlock block) {
        decode_block(block, *stored, batch);
        batch.keep_to_budget();
        return !batch.unread();
      });
    }
    return true;
  } catch (const NeedsSql&) {
    batch.clear();
    return false;
  }
}

// An index has the rowid after the columns that it was made of.
void PageReader::fill_by_rowids(NodeBatch& batch, const StoredNode& stored,
                                const KeyRanges& ranges) {
  const std::size_t cells = stored.finder->cells.size();
  std::vector<Key> rowids;
  Key last_root_key = 0;
  std::optional<Key> unread;
  walk_.run({stored.finder->root, /*is_index=*/true, cells, ranges}, [&](RowBlock block) {
    for (auto&& [root_key, entry] : std::views::zip(block.keys, block.records)) {
      if (std::exchange(last_root_key, root_key) != root_key && rowids.size() > batch.max_rows()) {
        unread = root_key;
        return false;
      }
      for (std::size_t cell = 2; cell < cells; ++cell) entry.next();
      const RecordCell rowid = entry.next();
      if (!rowid.is_integer()) throw DamagedPage{"an index has a row without a rowid"};
      rowids.push_back(rowid.integer());
    }
    if (rowids.size() * sizeof(Key) > max_bytes_to_sort) throw NeedsSql();
    return true;
  });
  const std::size_t count = rowids.size();
  walk_rows(stored, ranges_of(std::move(rowids)), [&](RowBlock block) {
    decode_block(block, stored, batch);
    if (batch.bytes() > max_bytes_to_sort) throw NeedsSql();
    return true;
  });
  // Where the index and the table disagree, SQLite is the judge.
  const auto is_wanted = [&](Key key) { return contains(ranges, key); };
  if (batch.size() != count || !std::ranges::all_of(batch.root_keys(), is_wanted)) throw NeedsSql();
  batch.sort();
  if (unread) batch.stop_at(*unread);
  batch.keep_to_budget();
}

void PageReader::walk_rows(const StoredNode& stored, const KeyRanges& ranges,
                           const TreeWalk::Visit& visit) {
  walk_.run({stored.rows->root, stored.rows->is_index, stored.fields.back().cell + 1, ranges},
            visit);
}

}  // namespace ehsx
