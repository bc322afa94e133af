#include "ehsx/workspace.hpp"

#include "bo/fail.hpp"
#include "bo/schema.hpp"
#include "changedoc/capture.hpp"
#include "queue/queue_file.hpp"

namespace ehsx {

Workspace Workspace::create(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / store_file_name;
  const auto fill = [](Database& store) {
    create_tables(store);
    install_capture(store);
  };
  std::error_code unreadable;
  const bool exists = std::filesystem::exists(file, unreadable);
  // The store comes last, so that a failure leaves no workspace.
  if (!exists) static_cast<void>(QueueFile(folder));
  if (exists || !Database::create(file, store_format, fill)) {
    fail(ErrorCode::Conflict, "{} exists already, and is left as it is", file.string());
  }
  return Workspace(folder);
}

Workspace::Workspace(const std::filesystem::path& folder) : folder_(folder), store_(folder) {
  static_cast<void>(QueueSettings(folder));
}

}  // namespace ehsx
