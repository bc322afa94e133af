// A folder with a store, and deliveries from it to subscribers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ehsx/extractor.hpp"
#include "ehsx/store.hpp"

namespace ehsx {

struct Delivery {
  std::vector<DataSource> sources;
  // An init stores `select` and `fields` with the subscription. A delta may leave them out, and
  // takes `since` from there. Each field must be one of some source, which then delivers it.
  ExtractOptions options;
  std::string subscriber = "default";  // a full run has none
  std::string format = "csv";
  // The request becomes a new folder in here. If empty, the one source goes to standard output.
  std::filesystem::path out;
  // Called after each package, with the source's rows so far and the share of its work done.
  std::function<void(const DataSource&, std::size_t rows, double done)> progress;
};

struct Receipt {
  struct Source {
    std::string name;
    Structure structure;
    std::string file;                   // within the folder
    std::vector<std::size_t> packages;  // the rows of each
    std::size_t rows = 0;
    std::size_t deletions = 0;  // the "D" rows among them
  };

  // None for a delta with no changes, or for a full run to standard output.
  std::optional<std::int64_t> request;
  std::filesystem::path folder;
  std::vector<Source> sources;
};

// Holds no connection: copy it freely, to any thread.
class Workspace {
 public:
  // Makes `folder` if need be. It is an Error if there is a store in it already.
  static Workspace create(const std::filesystem::path& folder);
  explicit Workspace(const std::filesystem::path& folder);

  const Store& store() const { return store_; }

  // Extracts all sources from one snapshot. The subscriber's position moves only once the output
  // is on disk; after a failure or a kill, the next delta has everything that this one had.
  Receipt deliver(const Delivery& delivery) const;

 private:
  std::filesystem::path folder_;
  Store store_;
};

}  // namespace ehsx
