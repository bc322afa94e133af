#include "db/sqlite/pages/tree_walk.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "base/fail.hpp"

namespace ehsx {
namespace {

constexpr std::size_t max_tree_depth = 20;     // as in SQLite
constexpr std::size_t block_bytes = 64 << 10;  // of pages that are read together
constexpr std::size_t file_header_size = 100;  // at the start of page 1
constexpr std::size_t smallest_page = 512;
constexpr std::size_t max_row_bytes = 1'000'000'000;  // SQLite's default limit

// A page's first byte.
constexpr char index_interior = 2;
constexpr char table_interior = 5;
constexpr char leaf_flag = 8;

void require_sound(bool holds, const char* otherwise) {
  if (!holds) [[unlikely]]
    throw DamagedPage{otherwise};
}

// How many of a row's bytes hold its header and its first cells. `local` is the part in its page.
std::size_t bytes_for_cells(std::size_t cells, std::string_view local, std::size_t row_size) {
  const char* at = local.data();
  std::uint64_t bytes = take_varint(at);
  if (bytes > local.size()) return row_size;
  for (const char* const end = local.data() + bytes; at < end && cells > 0; --cells)
    bytes += CellType::of(take_varint(at)).size;
  return std::min(bytes, row_size);
}

}  // namespace

struct TreeWalk::Cell {
  Key key;
  std::size_t size;        // of the whole row
  std::string_view local;  // what this page has of it; the number of an overflow page may follow
  bool has_integer_key = true;
};

// A child of an interior page, with the ranges that may have rows in it.
struct TreeWalk::Step {
  PageNumber page;
  Ranges ranges;
  // An index has rows in its interior pages too. This is one that is wanted after the child's.
  std::optional<std::size_t> then_cell;
};

class TreeWalk::Page {
 public:
  Page(const char* bytes, PageNumber number, std::size_t usable_size, bool is_index)
      : bytes_(bytes),
        head_(bytes + (number == 1 ? file_header_size : 0)),
        usable_size_(usable_size),
        is_index_(is_index),
        is_leaf_((head_[0] & leaf_flag) != 0),
        size_(big_endian<std::uint16_t>(head_ + 3)),
        offsets_at_(static_cast<std::size_t>(head_ - bytes) + (is_leaf_ ? 8 : 12)),
        max_local_(is_index ? (usable_size - 12) * 64 / 255 - 23 : usable_size - 35) {
    require_sound((head_[0] & ~leaf_flag) == (is_index ? index_interior : table_interior),
                  "a page is of the wrong kind");
    require_sound(offsets_at_ + 2 * size_ <= usable_size, "a page has more cells than fit");
  }

  bool is_leaf() const { return is_leaf_; }
  bool is_index() const { return is_index_; }
  std::size_t size() const { return size_; }

  // Of an interior page: the child to the left of a cell, or with size(), the last child.
  PageNumber child(std::size_t index) const {
    return big_endian<PageNumber>(index == size_ ? head_ + 8 : start_of(index));
  }

  Key key(std::size_t index) const {
    SqliteRecord unused;
    return cell(index, unused).key;
  }

  // Also sets `record` to what follows the key, unless the row overflows. Making it in its place
  // is twice as quick as copying it there.
  [[gnu::always_inline]] Cell cell(std::size_t index, SqliteRecord& record) const {
    const char* at = start_of(index) + (is_leaf_ ? 0 : sizeof(PageNumber));
    if (!is_leaf_ && !is_index_) return {.key = static_cast<Key>(take_varint(at))};
    Cell cell{.size = take_varint(at)};
    if (!is_index_) cell.key = static_cast<Key>(take_varint(at));
    const bool overflows = cell.size > max_local_;
    cell.local = {at, overflows ? local_size(cell.size) : cell.size};
    require_sound(static_cast<std::size_t>(at - bytes_) + cell.local.size() +
                          (overflows ? sizeof(PageNumber) : 0) <=
                      usable_size_,
                  "a row is longer than its page");
    if (!overflows) {
      record = {at, cell.size};
    } else if (is_index_) {
      // Here the key itself may go on in an overflow page.
      if (bytes_for_cells(1, cell.local, cell.size) > cell.local.size()) throw NeedsSql();
      record = {cell.local.data(), cell.local.size()};
    }
    if (is_index_) set_key(cell, record.next());
    return cell;
  }

  // The first cell from `first` on whose key is not `is_before`, or else size().
  template <class Predicate>
  std::size_t search(std::size_t first, Predicate is_before) const {
    const auto indexes = std::views::iota(first, size_);
    const auto found = std::ranges::partition_point(
        indexes, [&](std::size_t index) { return is_before(key(index)); });
    return first + static_cast<std::size_t>(found - indexes.begin());
  }

 private:
  const char* start_of(std::size_t index) const {
    const std::size_t offset = big_endian<std::uint16_t>(bytes_ + offsets_at_ + 2 * index);
    require_sound(offset + 4 <= usable_size_, "a cell lies outside its page");
    return bytes_ + offset;
  }

  std::size_t local_size(std::size_t row_size) const {
    const std::size_t min_local = (usable_size_ - 12) * 32 / 255 - 23;
    const std::size_t rest = min_local + (row_size - min_local) % (usable_size_ - 4);
    return rest <= max_local_ ? rest : min_local;
  }

  // NULL sorts before all numbers, and texts and blobs after them.
  [[gnu::always_inline]] static void set_key(Cell& cell, const RecordCell& first) {
    if (first.is_integer()) [[likely]] {
      cell.key = first.integer();
      return;
    }
    if (first.is_real()) throw NeedsSql();
    cell.key = first.is_null() ? std::numeric_limits<Key>::min() : std::numeric_limits<Key>::max();
    cell.has_integer_key = false;
  }

  const char* bytes_;
  const char* head_;
  std::size_t usable_size_;
  bool is_index_;
  bool is_leaf_;
  std::size_t size_;
  std::size_t offsets_at_;
  std::size_t max_local_;
};

void TreeWalk::run(const Request& request, const Visit& visit) {
  if (request.ranges.empty()) return;
  request_ = request;
  visit_ = &visit;
  has_ended_ = false;
  last_key_ = std::numeric_limits<Key>::min();
  pages_read_ = 0;
  levels_.resize(max_tree_depth);
  long_rows_.clear();
  rows_ = 0;
  try {
    follow(std::array{Step{request.root, request.ranges}}, nullptr, 0);
    flush();
  } catch (const DamagedPage& damage) {
    fail(ErrorCode::ForeignFile, "{} is damaged: {}, in the table or index that begins at page {}",
         pages_.shape().file, damage.cause, request.root);
  }
}

void TreeWalk::follow(std::span<const Step> steps, const Page* parent, std::size_t depth) {
  require_sound(depth < max_tree_depth, "pages refer to each other in a circle");
  const Pages::Shape& shape = pages_.shape();
  for (const auto some : steps | std::views::chunk(block_bytes / shape.page_size)) {
    flush();
    if (has_ended_) return;
    std::array<PageNumber, block_bytes / smallest_page> numbers;
    std::ranges::transform(some, numbers.begin(), &Step::page);
    read(std::span(numbers).first(some.size()), levels_[depth]);
    const char* bytes = levels_[depth].data();
    for (const Step& step : some) {
      const Page page(std::exchange(bytes, bytes + shape.page_size), step.page, shape.usable_size,
                      request_.is_index);
      if (page.is_leaf()) {
        walk_leaf(page, step.ranges);
      } else {
        follow(steps_from(page, step.ranges), &page, depth + 1);
      }
      if (has_ended_) return;
      if (step.then_cell) add_row(parent->cell(*step.then_cell, records_[rows_]));
    }
  }
}

// A child has the keys up to that of its cell. In an index, the next child may have that key too.
std::vector<TreeWalk::Step> TreeWalk::steps_from(const Page& interior, Ranges ranges) {
  std::vector<Step> steps;
  for (std::size_t index = 0; !ranges.empty(); ++index) {
    index = interior.search(index, [&](Key key) { return key < ranges.front().low; });
    Step& step = steps.emplace_back(interior.child(index), ranges);
    if (index == interior.size()) break;
    const Key key = interior.key(index);
    step.ranges = {ranges.begin(), std::ranges::upper_bound(ranges, key, {}, &KeyRange::low)};
    const Key high = step.ranges.back().high;
    const bool goes_on = interior.is_index() ? high >= key : high > key;
    if (goes_on && interior.is_index()) step.then_cell = index;
    ranges = ranges.subspan(step.ranges.size() - (goes_on ? 1 : 0));
  }
  return steps;
}

void TreeWalk::walk_leaf(const Page leaf, Ranges ranges) {
  auto range = ranges.begin();
  const bool is_within_range = last_key_ >= range->low;
  std::size_t index =
      is_within_range ? 0 : leaf.search(0, [&](Key key) { return key < range->low; });
  for (; index < leaf.size(); ++index) {
    const Cell cell = leaf.cell(index, records_[rows_]);
    while (cell.key > range->high) {
      if (++range == ranges.end()) return;
    }
    if (cell.key >= range->low) add_row(cell);
  }
}

// Its record is in its place already.
[[gnu::always_inline]] inline void TreeWalk::add_row(const Cell& cell) {
  if (!cell.has_integer_key) return;
  require_sound(last_key_ <= cell.key, "rows are out of order");
  last_key_ = cell.key;
  if (cell.local.size() < cell.size) [[unlikely]] {
    SqliteRecord whole = with_overflow(cell.local, cell.size);
    if (request_.is_index) whole.next();
    records_[rows_] = whole;
  }
  keys_[rows_] = cell.key;
  if (++rows_ == max_block_rows) [[unlikely]]
    flush();
}

// Each overflow page begins with the number of the next.
SqliteRecord TreeWalk::with_overflow(std::string_view local, std::size_t row_size) {
  const Pages::Shape& shape = pages_.shape();
  require_sound(row_size <= std::min(max_row_bytes, shape.count * shape.usable_size),
                "a row is longer than the file");
  const std::size_t size = bytes_for_cells(request_.cells, local, row_size);
  if (size <= local.size()) return {local.data(), local.size()};
  if (long_rows_.size() + size + page_slack > long_rows_.capacity()) {
    flush();
    long_rows_.reserve(std::max(block_bytes, size + page_slack));
  }
  const std::size_t start = long_rows_.size();
  long_rows_.append_range(local);
  auto next = big_endian<PageNumber>(local.data() + local.size());
  for (std::size_t left = size - local.size(); left > 0;) {
    read({&next, 1}, overflow_page_);
    next = big_endian<PageNumber>(overflow_page_.data());
    const std::size_t part = std::min(left, shape.usable_size - sizeof next);
    long_rows_.append_range(std::span(overflow_page_).subspan(sizeof next, part));
    left -= part;
  }
  long_rows_.resize(long_rows_.size() + page_slack);
  return {long_rows_.data() + start, size};
}

void TreeWalk::read(std::span<const PageNumber> numbers, std::vector<char>& buffer) {
  const Pages::Shape& shape = pages_.shape();
  for (const PageNumber number : numbers)
    require_sound(number > 0 && number <= shape.count, "a page refers to one that is not there");
  // A sound tree has each page once, so this bounds the time that a damaged one can take.
  pages_read_ += numbers.size();
  require_sound(pages_read_ <= shape.count, "pages refer to each other in a circle");
  buffer.resize(std::max(buffer.size(), numbers.size() * shape.page_size + page_slack));
  pages_.read(numbers, buffer.data());
}

void TreeWalk::flush() {
  if (rows_ > 0 && !has_ended_)
    has_ended_ = !(*visit_)({std::span(keys_).first(rows_), std::span(records_).first(rows_)});
  rows_ = 0;
  long_rows_.clear();
}

}  // namespace ehsx
