// A model of a warehouse that takes one DataSource, to hold the delta law against.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "ehsx/extractor.hpp"

namespace ehsx::test {

using Rows = std::map<std::pair<Key, Key>, std::vector<std::string>>;

Rows rows_of(const Package& package);
// Upserts and deletes by row key.
void apply(Rows& rows, const Package& package);

// Takes a feed of JSON Lines, as the recipes do.
class FeedReader {
 public:
  using Lines = std::map<std::pair<Key, Key>, std::string>;  // by row key

  // Both return false at a gap.
  bool apply(const std::filesystem::path& feed);
  bool apply_and_delete(const std::filesystem::path& feed);

  std::map<std::string, Lines> rows;  // by source

 private:
  std::map<std::string, std::int64_t> last_request_;
};

// What a receiver has of `source` after all the folders in `feed`, among which is no gap.
FeedReader::Lines apply_feed(const std::filesystem::path& feed, const std::string& source);

// Applies what it takes in both allowed ways, and checks each package's order and size.
class Receiver {
 public:
  Receiver(DataSource source, ExtractOptions options)
      : source_(std::move(source)), options_(std::move(options)) {}

  // An init the first time, then deltas, on the snapshot of `beside`. Without `confirm`, the rows
  // are applied and the position is lost, as in a crash. Returns the incidents that came.
  std::set<std::string> take(const IncidentExtractor& beside, bool confirm = true);
  Rows full_run(const IncidentExtractor& beside) const;

  const std::string& name() const { return source_.name; }

  Rows by_row;       // upserts and deletes by row key
  Rows by_incident;  // replaces all rows of each incident that arrives

 private:
  DataSource source_;
  ExtractOptions options_;
};

}  // namespace ehsx::test
