#include "tests/support/receiver.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>

namespace ehsx::test {
namespace {

std::pair<Key, Key> key_of(const Package& package, std::size_t row) {
  return {package.column("root_key").get<Key>(row), package.column("node_key").get<Key>(row)};
}

std::vector<std::string> cells_of(const Package& package, std::size_t row) {
  std::vector<std::string> cells;
  for (const Column& column : package.columns()) {
    cells.push_back(column.is_null(row) ? "NULL" : "'" + to_string(column.value(row)));
  }
  return cells;
}

void check_rows(const Package& package, std::size_t max_size) {
  const Key last_root = key_of(package, package.size() - 1).first;
  for (std::size_t row = 0; row < package.size(); ++row) {
    EXPECT_TRUE(row == 0 || key_of(package, row - 1) < key_of(package, row));
    EXPECT_TRUE(row + 1 < max_size || key_of(package, row).first == last_root)
        << "it should have closed";
    EXPECT_FALSE(package.column("incident_id").is_null(row));
    for (const Column& column : package.columns().subspan(Package::leading_fields)) {
      EXPECT_TRUE(!package.is_deletion(row) || column.is_null(row));
    }
  }
}

std::set<std::filesystem::path> request_folders(const std::filesystem::path& feed) {
  std::set<std::filesystem::path> all(std::filesystem::directory_iterator(feed), {});
  std::erase_if(all, [](const auto& path) { return path.filename().string().starts_with('.'); });
  return all;
}

}  // namespace

Rows rows_of(const Package& package) {
  Rows rows;
  apply(rows, package);
  return rows;
}

void apply(Rows& rows, const Package& package) {
  for (std::size_t row = 0; row < package.size(); ++row) {
    rows.erase(key_of(package, row));
    if (!package.is_deletion(row)) rows[key_of(package, row)] = cells_of(package, row);
  }
}

bool FeedReader::apply(const std::filesystem::path& feed) {
  for (const std::filesystem::path& request : request_folders(feed)) {
    const auto manifest = nlohmann::json::parse(std::ifstream(request / "manifest.json"));
    for (const auto& [name, source] : manifest["sources"].items()) {
      if (manifest["mode"] == "delta" && source["previous"] != last_request_[name]) return false;
      last_request_[name] = manifest["request"];
      Lines& lines = rows[name];
      if (manifest["mode"] == "init") lines.clear();
      std::ifstream file(request / (name + ".jsonl"));
      for (std::string line; std::getline(file, line);) {
        const nlohmann::json row = nlohmann::json::parse(line);
        const std::pair<Key, Key> key{row["root_key"], row["node_key"]};
        lines.erase(key);
        if (row["record_mode"] == "U") lines[key] = line;
      }
    }
  }
  return true;
}

bool FeedReader::apply_and_delete(const std::filesystem::path& feed) {
  const bool is_whole = apply(feed);
  for (const std::filesystem::path& request : request_folders(feed)) remove_all(request);
  return is_whole;
}

FeedReader::Lines apply_feed(const std::filesystem::path& feed, const std::string& source) {
  FeedReader reader;
  EXPECT_TRUE(reader.apply(feed));
  return reader.rows[source];
}

std::set<std::string> Receiver::take(const IncidentExtractor& beside, bool confirm) {
  options_.update_mode = options_.since ? UpdateMode::Delta : UpdateMode::Init;
  if (!options_.since) by_row = by_incident = {};
  IncidentExtractor extractor(beside, options_);
  std::set<std::string> incidents;
  std::optional<Key> last_root;
  std::size_t last_size = options_.max_size;
  while (const auto package = extractor.extract(source_)) {
    check_rows(*package, options_.max_size);
    EXPECT_GE(std::exchange(last_size, package->size()), options_.max_size)
        << "only the last may be short";
    EXPECT_LT(last_root, key_of(*package, 0).first) << "an incident is split";
    for (std::size_t row = 0; row < package->size(); ++row) {
      const auto key = key_of(*package, row);
      if (std::exchange(last_root, key.first) != key.first) {
        by_incident.erase(by_incident.lower_bound({key.first, std::numeric_limits<Key>::min()}),
                          by_incident.upper_bound({key.first, std::numeric_limits<Key>::max()}));
        incidents.emplace(package->column("incident_id").get<std::string_view>(row));
      }
      by_row.erase(key);
      if (!package->is_deletion(row)) by_row[key] = by_incident[key] = cells_of(*package, row);
    }
  }
  if (confirm) options_.since = extractor.position();
  return incidents;
}

Rows Receiver::full_run(const IncidentExtractor& beside) const {
  IncidentExtractor extractor(
      beside,
      {.select = options_.select, .fields = options_.fields, .on_left_out = options_.on_left_out});
  Rows rows;
  while (const auto package = extractor.extract(source_)) apply(rows, *package);
  return rows;
}

}  // namespace ehsx::test
