// A folder with a store, and deliveries from it to files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ehsx/checker.hpp"
#include "ehsx/extension.hpp"
#include "ehsx/extractor.hpp"
#include "ehsx/store.hpp"

namespace ehsx {

// Called after each package, with the source's rows so far and the share of its work done.
using OnPackage = std::function<void(const DataSource&, std::size_t rows, double done)>;

// Part of a list.
struct Page {
  std::int64_t offset = 0;
  std::optional<std::int64_t> limit;
};

struct Delivery {
  std::vector<DataSource> sources;
  // An init stores `select` and `fields` with the subscription. A delta may leave them out, and
  // takes `since` from there. Each field must be one of some source, which then delivers it.
  ExtractOptions options;
  std::string subscriber = "default";  // a full run has none
  std::string format = "csv";
  // The request becomes a new folder in here. If empty, the one source goes to standard output. If
  // it is a postgresql:// or an odbc: URL, the request is applied to that database's tables. If it
  // ends in .xlsx, a full run replaces that workbook.
  std::filesystem::path out;
  OnPackage progress;
  // Each row ends with ehsx_request and ehsx_extracted_at. The deltas of such an init keep that.
  bool with_request = false;
};

struct Receipt {
  struct Source {
    std::string name;
    Structure structure;
    std::string file;                   // within the folder; a delta has none without rows
    std::vector<std::size_t> packages;  // the rows of each
    std::size_t rows = 0;
    std::size_t deletions = 0;             // the "D" rows among them
    std::optional<std::int64_t> previous;  // as in Request::Part

    void add(std::size_t package_rows, std::size_t package_deletions) {
      packages.push_back(package_rows);
      rows += package_rows;
      deletions += package_deletions;
    }
  };

  // None for a delta with no changes, or for a full run to standard output or a workbook.
  std::optional<std::int64_t> request;
  UpdateMode mode = UpdateMode::Full;  // that the request was extracted in
  std::filesystem::path folder;        // or the workbook, or the URL without a password
  std::vector<Source> sources;

  bool is_again = false;         // it was extracted by an earlier run
  bool was_there = false;        // so was its folder
  bool more_waiting = false;     // on standard output, the next delta has further changes
  std::vector<Receipt> earlier;  // unconfirmed requests that were delivered before it, in order
};

// Holds no connection: copy it freely, to any thread.
class Workspace {
 public:
  // Makes `folder` if need be. It is an Error if there is a store in it already. With a
  // postgresql:// URL, the store is made in that database's current schema. A password in the URL
  // serves only this process.
  static Workspace create(const std::filesystem::path& folder, const std::string& store_url = {});
  explicit Workspace(const std::filesystem::path& folder);

  const std::filesystem::path& folder() const { return folder_; }
  // One that store.toml names is opened at the first call, so what needs no store works without.
  const Store& store() const;
  // With the DataSources of ehsx.toml, as it is at the first call of one of these two.
  const Catalog& catalog() const;
  const Role& role(const std::string& name) const;
  // A faulty DataSource, message type or role in ehsx.toml stops only the calls that use it. This
  // has a message for each, with its line.
  std::vector<std::string> faults() const;
  // As apply_extension(), but a fault in ehsx.toml is an Error before anything has changed. `check`
  // may look for further faults in the workspace as it will be, but must not read its incidents.
  static ExtensionReport apply(const std::filesystem::path& folder, bool dry_run = false,
                               const std::function<void(const Workspace&)>& check = {});

  // Extracts all sources from one snapshot. Except in a full run, that goes through the queue: a
  // request is confirmed once the output is on disk, and is delivered again until then. A folder or
  // a database gets a delta of all that it lacks, or ErrorCode::InitNeeded.
  Receipt deliver(const Delivery& delivery) const;

  // Writes a request that the queue still has, without confirming it. Of `delivery`, the format and
  // the place count and, for standard output, the name of one source, or else one `unit`.
  Receipt fetch(std::int64_t number, const Delivery& delivery,
                std::optional<std::int64_t> unit = {}) const;

  // The checker. A delta or a repeat is that of `subscriber`, who is not moved.
  CheckReport check(const DataSource& source, CheckOptions options,
                    const std::string& subscriber = "default") const;

  // The rows of one incident, for each node that has some, the root first. Personal fields come
  // only if they are named, as "person.name".
  std::vector<std::pair<const Node*, Package>> incident(
      const std::string& incident_id, const std::vector<std::string>& personal = {},
      const std::optional<Role>& role = {}) const;

 private:
  struct Definitions;

  Workspace(std::filesystem::path folder, std::shared_ptr<Definitions> definitions);

  std::filesystem::path folder_;
  std::shared_ptr<Definitions> definitions_;
};

}  // namespace ehsx
