// An xlsx file with a sheet for each of several tables.
#pragma once

#include "base/files.hpp"
#include "ehsx/formats.hpp"

namespace ehsx {

// Rows go to temporary files as they come, so memory stays flat.
class Workbook {
 public:
  Workbook();
  ~Workbook();

  // The writer must not outlive the workbook. A name is cut to the 31 characters that fit.
  std::unique_ptr<PackageWriter> add_sheet(const std::string& name, const Structure& structure);
  // Once each sheet is finished. That ends the workbook.
  void save(const File& file);

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace ehsx
