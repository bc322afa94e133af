// Several connections that all see the store as it was at one instant.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "bo/database.hpp"

namespace ehsx {

// Thread-safe. While it lives, SQLite cannot checkpoint the WAL past it; writers carry on.
class Snapshot {
 public:
  using Lease = std::unique_ptr<Database, std::function<void(Database*)>>;

  // With 0 threads, as many as suit the machine and the size of the store.
  // `prepare` is called once for each connection.
  Snapshot(const std::filesystem::path& file, unsigned threads,
           const std::function<void(Database&)>& prepare = {});

  // How many connections there are. It is 1 if writers left no gap in which to open more.
  std::size_t threads() const { return connections_.size(); }
  // Waits until a connection is free, or the `wanted` one is.
  Lease lease(const Database* wanted = nullptr);

 private:
  bool begin_together();

  std::vector<std::unique_ptr<Database>> connections_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<Database*> free_;
};

}  // namespace ehsx
