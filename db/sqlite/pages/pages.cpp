// A reader sees the database file with the WAL's frames laid over it, up to the last commit before
// its transaction began. Its locks keep both as they are: no checkpoint copies a later frame, and
// the WAL does not start over while it has a frame that the file lacks.
// https://sqlite.org/walformat.html
//
// Closing any descriptor of a file drops all of the process's locks on it. So this opens nothing,
// and reads through SQLite's own handles.
#include "db/sqlite/pages/pages.hpp"

#include <sqlite3.h>

#include <algorithm>

#include "base/fail.hpp"
#include "db/sqlite/pages/record.hpp"

namespace ehsx {
namespace {

// The WAL's index is shared memory, in regions that begin with the page number of each frame. The
// first has two copies of the header and the checkpointer's notes before those. All is in 32-bit
// words.
namespace wal_index {
constexpr int region_bytes = 32768;
constexpr std::size_t frames_per_region = 4096;
constexpr std::size_t first_frame_at = 34;
constexpr std::uint32_t known_version = 3007000;
constexpr std::size_t version_at = 0;
constexpr std::size_t last_frame_at = 4;
constexpr std::size_t page_count_at = 5;
constexpr std::size_t salts_at = 8;
constexpr std::size_t copied_frames_at = 24;
}  // namespace wal_index

constexpr std::size_t wal_header_size = 32;
constexpr std::size_t frame_header_size = 24;
constexpr std::size_t frame_salts_at = 8;

// In the database's header.
constexpr std::size_t reserved_size_at = 20;
constexpr std::size_t encoding_at = 56;

constexpr std::size_t max_read_size = 65536;  // SQLite's own reads are no larger

sqlite3_file* file_handle(SqliteConnection& database, int which) {
  sqlite3_file* file = nullptr;
  sqlite3_file_control(database.handle(), "main", which, static_cast<void*>(&file));
  return file;
}

std::size_t file_size_of(SqliteConnection& database) {
  sqlite3_file* const file = file_handle(database, SQLITE_FCNTL_FILE_POINTER);
  sqlite3_int64 size = 0;
  if (file->pMethods->xFileSize(file, &size) != SQLITE_OK)
    fail_io("read", sqlite3_db_filename(database.handle(), "main"));
  return static_cast<std::size_t>(size);
}

// Null if it is not in shared memory.
const volatile std::uint32_t* index_region(SqliteConnection& database, std::size_t number) {
  sqlite3_file* const file = file_handle(database, SQLITE_FCNTL_FILE_POINTER);
  volatile void* region = nullptr;
  const int result = file->pMethods->xShmMap(file, static_cast<int>(number),
                                             wal_index::region_bytes, /*extend=*/0, &region);
  if (result != SQLITE_OK && result != SQLITE_READONLY) return nullptr;
  return static_cast<const volatile std::uint32_t*>(region);
}

// Other processes write these words. This keeps the reads in the order of the code.
std::uint32_t shared_word(const volatile std::uint32_t& word) {
  return __atomic_load_n(&word, __ATOMIC_ACQUIRE);
}

struct Frame {
  PageNumber page;
  std::uint32_t number;  // from 1
};

// How many of the WAL's frames a checkpoint has copied into the file.
std::uint32_t copied_frames(SqliteConnection& database) {
  const volatile std::uint32_t* const region = index_region(database, 0);
  return region == nullptr ? 0 : shared_word(region[wal_index::copied_frames_at]);
}

// Those after `copied`, by page and with the newest first.
std::optional<std::vector<Frame>> frames_after(std::uint32_t copied, SqliteConnection& database,
                                               const WalMark& mark) {
  using namespace wal_index;
  std::vector<Frame> frames;
  const volatile std::uint32_t* region = nullptr;
  for (std::uint32_t number = mark.header[last_frame_at]; number > copied; --number) {
    const std::size_t at = first_frame_at + number - 1;
    if (frames.empty() || (at + 1) % frames_per_region == 0)
      region = index_region(database, at / frames_per_region);
    if (region == nullptr) return std::nullopt;
    frames.push_back({shared_word(region[at % frames_per_region]), number});
  }
  std::ranges::stable_sort(frames, {}, &Frame::page);
  return frames;
}

class FilePages final : public Pages {
 public:
  FilePages(SqliteConnection& database, Shape shape, const WalMark& mark,
            std::shared_ptr<const std::vector<Frame>> frames)
      : Pages(std::move(shape)),
        file_(file_handle(database, SQLITE_FCNTL_FILE_POINTER)),
        wal_(file_handle(database, SQLITE_FCNTL_JOURNAL_POINTER)),
        mark_(mark),
        frames_(std::move(frames)) {}

  // Neighbours in the file take one call.
  void read(std::span<const PageNumber> numbers, char* out) override {
    const std::size_t size = shape().page_size;
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = last) {
      for (last = first + 1; last < numbers.size() && (last - first) * size < max_read_size &&
                             numbers[last] == numbers[last - 1] + 1 &&
                             frame_of(numbers[last]) == nullptr;)
        ++last;
      if (const Frame* const frame = frame_of(numbers[first])) {
        read_frame(*frame, out + first * size);
        last = first + 1;
      } else {
        read_bytes(file_, (numbers[first] - 1) * size, (last - first) * size, out + first * size);
      }
    }
  }

 private:
  const Frame* frame_of(PageNumber page) const {
    const auto found = std::ranges::lower_bound(*frames_, page, {}, &Frame::page);
    return found != frames_->end() && found->page == page ? &*found : nullptr;
  }

  void read_frame(Frame frame, char* out) {
    const std::size_t start =
        wal_header_size + (frame.number - 1) * (frame_header_size + shape().page_size);
    std::array<char, frame_header_size> header{};
    read_bytes(wal_, start + header.size(), shape().page_size, out);
    read_bytes(wal_, start, header.size(), header.data());
    if (big_endian<PageNumber>(header.data()) != frame.page ||
        std::memcmp(&header[frame_salts_at], &mark_.header[wal_index::salts_at], 8) != 0)
      throw DamagedPage{"its WAL does not have what the WAL's index says"};
  }

  void read_bytes(sqlite3_file* from, std::size_t start, std::size_t size, char* out) {
    const int result =
        from->pMethods->xRead(from, out, static_cast<int>(size), static_cast<sqlite3_int64>(start));
    if (result == SQLITE_IOERR_SHORT_READ) throw DamagedPage{"it ends too early"};
    if (result != SQLITE_OK) fail_io("read", shape().file);
  }

  sqlite3_file* file_;
  sqlite3_file* wal_;
  WalMark mark_;
  std::shared_ptr<const std::vector<Frame>> frames_;
};

}  // namespace

// Any read opens the WAL, if there is one. The pragmas that tell would parse the schema.
bool has_open_wal(SqliteConnection& database) {
  database.integer("PRAGMA data_version");
  return file_handle(database, SQLITE_FCNTL_JOURNAL_POINTER)->pMethods != nullptr;
}

std::optional<WalMark> WalMark::of(SqliteConnection& database) {
  if (!database.has_locks()) return std::nullopt;
  WalMark mark{.has_wal = has_open_wal(database)};
  if (!mark.has_wal) return mark;
  const volatile std::uint32_t* const words = index_region(database, 0);
  if (words == nullptr) return std::nullopt;
  // A writer changes the second copy and then the first, so they differ while it is at work.
  for (std::size_t i = 0; i < mark.header.size(); ++i) mark.header[i] = shared_word(words[i]);
  for (std::size_t i = 0; i < mark.header.size(); ++i) {
    if (mark.header[i] != shared_word(words[mark.header.size() + i])) return std::nullopt;
  }
  if (mark.header[wal_index::version_at] != wal_index::known_version) return std::nullopt;
  return mark;
}

std::vector<std::unique_ptr<Pages>> pages_of(std::span<SqliteConnection* const> connections,
                                             const WalMark& before) {
  SqliteConnection& database = *connections.back();
  // The count of copied frames is read before the mark is compared. A checkpoint that knows a later
  // commit passes over the pages which that commit changed, and still counts their frames.
  const std::uint32_t copied = before.has_wal ? copied_frames(database) : 0;
  if (WalMark::of(database) != before) return {};
  std::optional<std::vector<Frame>> found = frames_after(copied, database, before);
  if (!found) return {};
  const auto frames = std::make_shared<const std::vector<Frame>>(*std::move(found));
  Pages::Shape shape{.file = sqlite3_db_filename(database.handle(), "main"),
                     .page_size = static_cast<std::size_t>(database.integer("PRAGMA page_size"))};
  shape.count = before.header[wal_index::last_frame_at] > 0
                    ? before.header[wal_index::page_count_at]
                    : static_cast<PageNumber>(file_size_of(database) / shape.page_size);
  std::string first_page(shape.page_size, '\0');
  try {
    FilePages(database, shape, before, frames).read(std::array{PageNumber{1}}, first_page.data());
  } catch (const DamagedPage&) {
    return {};  // such as an empty file, which SQLite takes for an empty database
  }
  if (big_endian<std::uint32_t>(&first_page[encoding_at]) != SQLITE_UTF8) return {};
  shape.usable_size = shape.page_size - static_cast<unsigned char>(first_page[reserved_size_at]);
  std::vector<std::unique_ptr<Pages>> all;
  for (SqliteConnection* each : connections)
    all.push_back(std::make_unique<FilePages>(*each, shape, before, frames));
  return all;
}

}  // namespace ehsx
