// Change documents on standard output, as `changes` and `import --dry-run` show them.
#pragma once

#include <cstddef>
#include <optional>

#include "app/console.hpp"
#include "ehsx/changes.hpp"
#include "ehsx/package.hpp"

namespace ehsx::app {

Json change_json(const ChangeDocument& document);

// A table, or a JSON array. Either is written as the documents come.
class ChangeList {
 public:
  explicit ChangeList(bool as_json) : as_json_(as_json) {}

  void add(const ChangeDocument& document);
  void finish();

  std::size_t size() const { return size_; }

 private:
  bool as_json_;
  std::size_t size_ = 0;
  std::optional<Table> table_;
};

// The same as one xlsx sheet. The values are text, since one column holds those of every field.
class ChangeSheet {
 public:
  // To standard output, if `file` is empty.
  explicit ChangeSheet(std::filesystem::path file);

  void add(const ChangeDocument& document);
  void finish();

 private:
  std::filesystem::path file_;
  Package rows_;
};

}  // namespace ehsx::app
