// Finds the change documents of one incident without reading the whole log.
//
// The log has no index, since every writer would pay for it. So readers keep one in a file of the
// workspace, and bring it up to date when it has fallen far behind. It only says where to look,
// and holds no text. Without it, as in an attached database or a folder that is read-only, a
// search takes longer and finds the same.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "changedoc/log.hpp"
#include "db/sqlite/connection.hpp"

namespace ehsx {

class ChangeIndex {
 public:
  // `store` must be in a read, and outlive it.
  explicit ChangeIndex(StoreReader& store);

  // After a purge, so that the file does not outgrow the log.
  static void clear(const StoreLayout& layout);

  // Of every incident that has or had this ID. With none, it is an Error.
  std::vector<Key> keys_of(const std::string& incident_id);
  // Of all documents of these incidents.
  std::vector<std::int64_t> numbers_of(const std::vector<Key>& root_keys);

 private:
  void begin_read();
  // Nothing if the file is new, or of another history of the store.
  std::optional<ChangeWindow> changes_since_indexing();
  void catch_up();
  // `column` of the documents that meet `condition`, each of which has one of `terms`. One may
  // come twice.
  std::vector<std::int64_t> search(const std::vector<std::int64_t>& terms, std::string_view column,
                                   const std::string& condition,
                                   const std::vector<Value>& arguments);

  StoreReader& store_;
  const std::unique_ptr<ChangeLog> log_;
  std::unique_ptr<SqliteConnection> file_;
  std::optional<ChangeWindow> rest_;  // what the file lacks; nothing if it is of no use
};

}  // namespace ehsx
