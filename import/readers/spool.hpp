// Records that come once, and are kept so that an import can read them several times.
#pragma once

#include <memory>
#include <optional>

#include "base/files.hpp"
#include "import/readers/record.hpp"

namespace ehsx {

// A few are kept in memory, and more in a temporary file.
class Spool : public std::enable_shared_from_this<Spool> {
 public:
  // `record` has at least one cell.
  void add(const InputRecord& record);
  void clear();
  std::size_t bytes() const { return written_ + newest_.size(); }
  // After the last add(), on any thread. It gives the records whose line is above `line`.
  std::unique_ptr<RecordReader> records_after(std::size_t line) const;

 private:
  class Reader;

  // A block has whole records, each after its line and its size.
  std::optional<File> file_;
  std::vector<std::size_t> block_sizes_;
  std::size_t written_ = 0;
  std::string newest_;  // the block that is not in the file
};

}  // namespace ehsx
