// queue.db, and the locks that go with it.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"
#include "base/json_list.hpp"
#include "db/sqlite/connection.hpp"

namespace ehsx {

// A power cut may undo the last commits, but none up to that of write_durably().
class QueueFile : public SqliteConnection {
 public:
  // Makes the file if `workspace` has none, and upgrades an older one.
  explicit QueueFile(const std::filesystem::path& workspace);

  void write_durably(const std::function<void()>& work);

  // Made at random with the file. The IDs of its requests begin with it.
  std::string workspace_id();
  // Until it has had a subscriber.
  bool replaces_a_lost_queue();

  // The lock named `name` lasts as long as the File, or the process. Nothing if someone has it.
  std::optional<File> try_lock(std::string_view name);
  bool is_locked(std::string_view name) const;

 private:
  std::filesystem::path lock_file_;
};

// A new workspace gets its queue at once. Otherwise it would belong to whoever first looked at it.
inline void make_queue(const std::filesystem::path& workspace) {
  static_cast<void>(QueueFile(workspace));
}

struct QueueSettings {
  explicit QueueSettings(const std::filesystem::path& workspace);

  std::chrono::seconds recovery = std::chrono::days{1};  // for which confirmed units are kept
  std::chrono::seconds history = std::chrono::days{30};  // and ended requests, with their logs
  // For which the OData feed keeps a delta link, and the pages of a read, when nobody uses them.
  std::chrono::seconds link_expiry = std::chrono::days{7};
  std::chrono::seconds page_expiry = std::chrono::minutes{15};
};

}  // namespace ehsx
