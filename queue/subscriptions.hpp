// queue.db: who takes which DataSource, how far they have come, and the requests made so far.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bo/database.hpp"
#include "bo/files.hpp"
#include "ehsx/extractor.hpp"

namespace ehsx {

struct Subscription {
  std::string source;
  std::vector<std::string> selection;  // as Filter::lines()
  std::vector<std::string> fields;     // as they were asked for
  std::string structure;               // what they came to: names and types
  Position position;
};

class Subscriptions {
 public:
  // Makes queue.db if `workspace` has none.
  explicit Subscriptions(const std::filesystem::path& workspace);

  // Keeps other runs for `subscriber` out until this object or the process ends.
  void lock(const std::string& subscriber);

  std::optional<Subscription> find(const std::string& subscriber, const std::string& source);
  // Each of these is one transaction.
  void store(const std::string& subscriber, const std::vector<Subscription>& subscriptions);
  void drop(const std::string& subscriber, const std::vector<Subscription>& subscriptions);

  // A number above `above` and above every one given out before.
  std::int64_t new_request_number(std::int64_t above);

 private:
  std::filesystem::path workspace_;
  Database database_;
  std::optional<File> locks_;
};

}  // namespace ehsx
