// The log is cut into *blocks* of numbers. The file lists the blocks that have each *term*: a group
// of neighbouring root keys, or the hash of an ID that an incident gave up. Bulk writes come in key
// order, so they take a row for some twenty documents.
#include "changedoc/change_index.hpp"

#include <sqlite3.h>

#include <algorithm>

#include "bo/fail.hpp"
#include "bo/hash.hpp"
#include "bo/text.hpp"

namespace ehsx {
namespace {

constexpr std::string_view index_file_name = "changes.index";
constexpr FileFormat index_format{
    .what = "an index of change documents", .application_id = 0x45485358, .version = 1};
constexpr const char* index_tables = R"(
CREATE TABLE reached (position TEXT NOT NULL, number INTEGER NOT NULL) STRICT;
CREATE TABLE mention (term INTEGER, block INTEGER, PRIMARY KEY (term, block)) STRICT, WITHOUT ROWID;
)";

// Both are part of the format.
constexpr std::int64_t documents_per_block = 64;
constexpr Key keys_per_term = 32;

// So many are searched in less time than it takes to write the file.
constexpr std::int64_t most_unindexed = 20'000;
constexpr std::size_t mentions_per_batch = 500'000;

constexpr std::string_view gives_up_id =
    "node = 'incident' AND (operation = 'D' OR field = 'incident_id')";

std::int64_t term_of_id(std::string_view id) { return static_cast<std::int64_t>(hash_of(id)); }

// Writes them in sorted batches.
class Mentions {
 public:
  explicit Mentions(Database& file) : file_(file) {}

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
  Database& file_;
  std::vector<std::pair<std::int64_t, std::int64_t>> batch_;
};

void index_documents(StoreConnection& store, const std::string& condition, Database& file) {
  const std::string columns =
      fmt::format("number / {}, root_key / {}, CASE WHEN {} THEN old_value END",
                  documents_per_block, keys_per_term, gives_up_id);
  const std::string from =
      fmt::format("FROM {} WHERE {}", store.layout().log_table("change_document"), condition);
  Mentions mentions(file);
  const auto add = [&](std::int64_t block, std::int64_t keys, std::string_view former_id) {
    mentions.add(keys, block);
    if (!former_id.empty()) mentions.add(term_of_id(former_id), block);
  };
  if (Database* const log = store.file()) {
    log->scan(fmt::format("SELECT emit({}) {}", columns, from), {}, [&](auto cells) {
      add(sqlite3_value_int64(cells[0]), sqlite3_value_int64(cells[1]), text_of(cells[2]));
      return true;
    });
  } else {
    for (Query row = store.sql().stream(fmt::format("SELECT DISTINCT {} {}", columns, from));
         row.next();) {
      add(row.integer(0), row.integer(1), row.text(2));
    }
  }
  mentions.flush();
}

}  // namespace

ChangeIndex::ChangeIndex(StoreConnection& store) : store_(store), log_(log_of(store)) {
  if (store.layout().is_attached() || log_->newest_number() <= most_unindexed) return;
  try {
    open();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::Interrupted) throw;
    file_.reset();
  }
}

void ChangeIndex::open() {
  const std::filesystem::path path = store_.layout().workspace / index_file_name;
  if (std::error_code none; !exists(path, none))
    Database::create(path, index_format, [](Database& file) { file.run_script(index_tables); });
  file_ = std::make_unique<Database>(path, Access::Write);
  file_->require(index_format);
  file_->run_script("BEGIN");
  std::optional<ChangeWindow> rest = unindexed();
  if (!rest ||
      log_->newest_number() - file_->integer("SELECT number FROM reached") > most_unindexed) {
    file_->run_script("COMMIT");
    file_->write([&] { catch_up(); });
    file_->run_script("BEGIN");
    rest = unindexed();
  }
  unindexed_ = condition_for(rest);
}

std::optional<ChangeWindow> ChangeIndex::unindexed() {
  const std::vector<std::string> reached = file_->texts("SELECT position FROM reached");
  return reached.empty() ? std::nullopt : log_->since_unless_void({reached[0]});
}

std::string ChangeIndex::condition_for(const std::optional<ChangeWindow>& window) const {
  return window ? log_->within_sql(*window) : "TRUE";
}

void ChangeIndex::catch_up() {
  const std::optional<ChangeWindow> rest = unindexed();
  if (!rest) file_->execute("DELETE FROM mention");
  index_documents(store_, condition_for(rest), *file_);
  file_->execute("DELETE FROM reached");
  file_->execute("INSERT INTO reached VALUES (?, ?)",
                 {log_->position().token, log_->newest_number()});
}

std::vector<std::int64_t> ChangeIndex::search(const std::vector<std::int64_t>& terms,
                                              std::string_view column, const std::string& condition,
                                              const std::vector<Value>& arguments) {
  const std::string select =
      fmt::format("SELECT {} FROM {} AS c WHERE {} AND ", column, log_->documents_sql(), condition);
  std::vector<std::int64_t> found = store_.sql().integers(select + unindexed_, arguments);
  if (file_) {
    const KeyRanges blocks = ranges_of(file_->integers(
        fmt::format("SELECT block FROM mention WHERE term IN ({})", join_numbers(terms))));
    const std::string in_blocks = select + "number >= ? AND number < ?";
    for (const auto& [low, high] : blocks) {
      throw_if_interrupted();
      std::vector<Value> all = arguments;
      all.insert(all.end(), {low * documents_per_block, (high + 1) * documents_per_block});
      std::ranges::copy(store_.sql().integers(in_blocks, all), std::back_inserter(found));
    }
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
