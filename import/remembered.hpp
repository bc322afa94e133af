// The profiles and options that a workspace's imports of files have had, in
// imports/remembered.toml.
#pragma once

#include "import/layout.hpp"

namespace ehsx {

// Where a workspace keeps what its imports remember. Nothing there is needed for a right result.
std::filesystem::path imports_folder(const Store& store);
// It appears whole or not at all, and is as closed to others as the store is.
void save_in_imports_folder(const Store& store, const std::string& name, std::string_view content);

// "vendor_w" of "vendor_w12.csv": what a file's name keeps from week to week.
std::string name_without_digits(const std::filesystem::path& file);

class RememberedImports {
 public:
  explicit RememberedImports(const Store& store) : store_(store) {}

  // As find_layout(). If `options` name no profile and none that is shipped fits, it takes an
  // earlier import's, and gives the options that go with it.
  std::pair<Layout, ImportOptions> layout_for(const std::vector<Input>& inputs,
                                              const ImportOptions& options) const;
  // The same for a file of a folder. Here an earlier import comes first, and so does its snapshot.
  std::pair<Layout, ImportOptions> layout_in_folder(const std::vector<Input>& inputs,
                                                    const ImportOptions& options) const;

  // The name of the profile's file with which one named like `file` was imported.
  std::optional<std::filesystem::path> profile_by_name(const std::filesystem::path& file) const;

  void add(const std::vector<std::filesystem::path>& files, const ImportOptions& options) const;

 private:
  struct Entry {
    std::vector<std::string> names;  // of its files, without digits
    ImportOptions options;
  };

  std::optional<std::pair<Layout, ImportOptions>> recall(const std::vector<Input>& inputs,
                                                         const ImportOptions& given,
                                                         bool needs_a_profile) const;
  std::vector<Entry> read() const;
  // As they were when this was first called.
  const std::vector<Entry>& entries() const;

  const Store& store_;
  mutable std::optional<std::vector<Entry>> entries_;
};

}  // namespace ehsx
