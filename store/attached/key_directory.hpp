// From hashed root keys back to their sources, for the incidents that a run has met.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "bo/key_ranges.hpp"
#include "db/sqlite/connection.hpp"

namespace ehsx {

class Dialect;

// It is kept in a temporary file. Sources are spelt by Dialect::source_as_text(). Thread-safe.
class KeyDirectory {
 public:
  explicit KeyDirectory(const Dialect& dialect);

  // Two sources with one key are an Error.
  void add(Key root_key, std::string_view source);
  std::vector<std::string> sources_in(const KeyRanges& ranges);

  // The user's own spelling of a key that it knows.
  std::string key_of(Key root_key);

  // About how far apart its keys are.
  std::uint64_t spacing();

  // The first call runs `add_all`. Returns the lowest and the highest key.
  std::optional<KeyRange> complete(const std::function<void()>& add_all);

 private:
  const Dialect& dialect_;
  std::recursive_mutex mutex_;
  SqliteConnection known_;
  std::uint64_t size_ = 0;
  bool is_complete_ = false;
};

}  // namespace ehsx
