#include "store/attached/key_directory.hpp"

#include "base/fail.hpp"
#include "store/dialects/dialect.hpp"
#include "store/schema.hpp"

namespace ehsx {

KeyDirectory::KeyDirectory(const Dialect& dialect) : dialect_(dialect), known_({}, Access::Write) {
  known_.run_script(R"(
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -32768;
    BEGIN;
    CREATE TABLE known (root_key INTEGER PRIMARY KEY, source TEXT))");
}

void KeyDirectory::add(Key root_key, std::string_view source) {
  static const std::string insert = "INSERT OR IGNORE INTO known VALUES (?, ?)";
  const std::scoped_lock lock(mutex_);
  if (known_.execute(insert, {root_key, std::string(source)}) > 0) {
    ++size_;
    return;
  }
  // SQLite may hold one key as a number in one table, and as text in another.
  const std::string known = key_of(root_key);
  const std::string_view key = dialect_.key_in(source);
  if (known == key) return;
  fail(ErrorCode::BadData,
       "the keys {} and {} come to the same root_key, {}; give one of the incidents another key",
       shown(known), shown(key), root_key);
}

std::vector<std::string> KeyDirectory::sources_in(const KeyRanges& ranges) {
  static const std::string select = "SELECT source FROM known WHERE root_key BETWEEN ? AND ?";
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> sources;
  for (const KeyRange& range : ranges) {
    for (Query row = known_.query(select, {range.low, range.high}); row.next();)
      sources.emplace_back(row.text(0));
  }
  return sources;
}

std::string KeyDirectory::key_of(Key root_key) {
  return std::string(dialect_.key_in(sources_in({{root_key, root_key}}).at(0)));
}

std::uint64_t KeyDirectory::spacing() {
  const std::scoped_lock lock(mutex_);
  return std::numeric_limits<Key>::max() / std::max(size_, std::uint64_t{1});
}

std::optional<KeyRange> KeyDirectory::complete(const std::function<void()>& add_all) {
  const std::scoped_lock lock(mutex_);
  if (!is_complete_) add_all();
  is_complete_ = true;
  return key_range_of(known_, "known");
}

}  // namespace ehsx
