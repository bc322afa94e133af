// Writing packages to files.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/package.hpp"

namespace ehsx {

// Writes one DataSource's packages, in order, to one file.
class PackageWriter {
 public:
  virtual ~PackageWriter() = default;

  virtual void write(Package package) = 0;
  // Completes the file, which is valid even without a package.
  virtual void finish() = 0;
};

// "csv", "jsonl" and so on. Each is also its files' extension.
std::vector<std::string> format_names();

// An Error if one file of `format` cannot hold that many rows.
void require_rows(std::string_view format, std::size_t rows);

// Writes to the file descriptor `out`, which stays the caller's; `name` is for messages.
// `threads` is how many may format at once, with 0 for as many as there are cores.
std::unique_ptr<PackageWriter> open_writer(std::string_view format, const Structure& structure,
                                           int out, const std::string& name, unsigned threads = 0);

}  // namespace ehsx
