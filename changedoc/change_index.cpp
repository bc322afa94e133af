// The log is cut into *blocks* of numbers. The file lists the blocks that have each *term*: a group
// of neighbouring root keys, or the hash of an ID that an incident gave up. Bulk writes come in key
// order, so they take a row for some forty documents.
#include "changedoc/change_index.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace ehsx {
namespace {

constexpr std::string_view index_file_name = "changes.index";
constexpr FileFormat index_format{
    .what = "an index of change documents", .application_id = 0x45485358, .version = 1};
constexpr const char* index_tables = R"(
CREATE TABLE reached (position TEXT NOT NULL) STRICT;
CREATE TABLE mention (term INTEGER, block INTEGER, PRIMARY KEY (term, block)) STRICT, WITHOUT ROWID;
)";

// Both are part of the format.
constexpr std::int64_t documents_per_block = 64;
constexpr Key keys_per_term = 32;

// So many are searched in less time than it takes to write the file.
constexpr std::int64_t max_unindexed = 20'000;
constexpr std::size_t mentions_per_batch = 500'000;

constexpr std::string_view gives_up_id =
    "node = 'incident' AND (operation = 'D' OR field = 'incident_id')";

std::int64_t term_of_id(std::string_view id) { return static_cast<std::int64_t>(hash_of(id)); }

std::unique_ptr<SqliteConnection> open_index(const StoreLayout& layout) {
  const std::filesystem::path path = layout.workspace / index_file_name;
  if (std::error_code none; !exists(path, none))
    SqliteConnection::create(path, index_format,
                             [](SqliteConnection& file) { file.run_script(index_tables); });
  auto file = std::make_unique<SqliteConnection>(path, Access::Write);
  file->require(index_format);
  return file;
}

// The file may be read-only, busy, or not ours, and the disk may be full.
void if_possible(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::Interrupted) throw;
  }
}

// Writes them in sorted batches.
class Mentions {
 public:
  explicit Mentions(SqliteConnection& file) : file_(file) {}

  void add(std::int64_t term, std::int64_t block) {
    if (!batch_.empty() && batch_.back() == std::pair(term, block)) return;
    throw_if_interrupted();
    if (batch_.size() == mentions_per_batch) flush();
    batch_.emplace_back(term, block);
  }

  void flush() {
    std::ranges::sort(batch_);
    const std::string insert = "INSERT OR IGNORE INTO mention VALUES (?, ?)";
    for (const auto& [term, block] : batch_) file_.execute(insert, {term, block});
    batch_.clear();
  }

 private:
  SqliteConnection& file_;
  std::vector<std::pair<std::int64_t, std::int64_t>> batch_;
};

void index_documents(ChangeLog& log, const std::string& condition, SqliteConnection& file) {
  const std::string columns =
      fmt::format("number / {}, root_key / {}, CASE WHEN {} THEN old_value END",
                  documents_per_block, keys_per_term, gives_up_id);
  Mentions mentions(file);
  log.summarise(columns, condition,
                [&](std::int64_t block, std::int64_t keys, std::string_view former_id) {
                  mentions.add(keys, block);
                  if (!former_id.empty()) mentions.add(term_of_id(former_id), block);
                });
  mentions.flush();
}

}  // namespace

ChangeIndex::ChangeIndex(StoreReader& store) : store_(store), log_(log_of(store)) {
  const StoreLayout& layout = store.layout();
  if (layout.is_attached() || log_->newest_number_seen() <= max_unindexed) return;
  if_possible([&] {
    file_ = open_index(layout);
    begin_read();
    if (rest_ && log_->backlog(*rest_).changes <= max_unindexed) return;
    // While capture is faulty, no position is worth keeping.
    if (!log_->since_unless_void(log_->position())) return;
    rest_.reset();
    file_->run_script("COMMIT");
    if_possible([&] { file_->write([&] { catch_up(); }); });
    begin_read();
  });
}

void ChangeIndex::clear(const StoreLayout& layout) {
  if (std::error_code none; !exists(layout.workspace / index_file_name, none)) return;
  if_possible([&] {
    const auto file = open_index(layout);
    file->write([&] { file->run_script("DELETE FROM reached; DELETE FROM mention"); });
  });
}

// The position and the mentions must come from one read, since another process may make them anew.
void ChangeIndex::begin_read() {
  file_->run_script("BEGIN");
  rest_ = changes_since_indexing();
}

std::optional<ChangeWindow> ChangeIndex::changes_since_indexing() {
  const std::vector<std::string> reached = file_->texts("SELECT position FROM reached");
  return reached.empty() ? std::nullopt : log_->since_unless_void({reached[0]});
}

void ChangeIndex::catch_up() {
  const std::optional<ChangeWindow> rest = changes_since_indexing();
  if (!rest) file_->execute("DELETE FROM mention");
  index_documents(*log_, rest ? log_->within_sql(*rest) : "TRUE", *file_);
  file_->execute("DELETE FROM reached");
  file_->execute("INSERT INTO reached VALUES (?)", {log_->position().token});
}

std::vector<std::int64_t> ChangeIndex::search(const std::vector<std::int64_t>& terms,
                                              std::string_view column, const std::string& condition,
                                              const std::vector<Value>& arguments) {
  const std::string select =
      fmt::format("SELECT {} FROM {} AS c WHERE {}", column, log_->documents_sql(), condition);
  Connection& log = store_.sql();
  if (!rest_) return log.integers(select, arguments);

  std::vector<std::int64_t> found =
      log.integers(select + " AND " + log_->within_sql(*rest_), arguments);
  const KeyRanges blocks = ranges_of(file_->integers(
      fmt::format("SELECT block FROM mention WHERE term IN ({})", join_numbers(terms))));
  const std::string in_blocks = select + " AND number >= ? AND number < ?";
  for (const auto& [low, high] : blocks) {
    throw_if_interrupted();
    std::vector<Value> all = arguments;
    all.insert(all.end(), {low * documents_per_block, (high + 1) * documents_per_block});
    std::ranges::copy(log.integers(in_blocks, all), std::back_inserter(found));
  }
  return found;
}

std::vector<Key> ChangeIndex::keys_of(const std::string& incident_id) {
  std::vector<Key> keys = search({term_of_id(incident_id)}, "root_key",
                                 fmt::format("old_value = ? AND {}", gives_up_id), {incident_id});
  if (const std::optional<Key> present = store_.root_key_of(incident_id)) keys.push_back(*present);
  if (keys.empty())
    fail(ErrorCode::NotFound, "there is no incident {}, nor was there one", shown(incident_id));
  return keys;
}

std::vector<std::int64_t> ChangeIndex::numbers_of(const std::vector<Key>& root_keys) {
  std::vector<std::int64_t> terms;
  terms.reserve(root_keys.size());
  for (const Key key : root_keys) terms.push_back(key / keys_per_term);
  return search(terms, "number", fmt::format("root_key IN ({})", join_numbers(root_keys)), {});
}

}  // namespace ehsx
