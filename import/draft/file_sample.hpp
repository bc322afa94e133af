// The sample of a file whose header nobody has pointed out.
#pragma once

#include "import/draft/sample.hpp"
#include "import/readers/sheet.hpp"

namespace ehsx {

struct FileSample : Sample {
  // Of a workbook, it takes the sheets that are like the one with the most rows.
  FileSample(const std::vector<Input>& inputs, const std::string& encoding);

  Sheet first;  // as it is saved
  SampledColumn sheet_names{"@sheet", "@sheet"};
  std::vector<std::string> other_sheets;
  bool has_month_columns = false;  // its columns are then those of with_a_row_per_month()
  bool lacks_year = false;         // of its months
  bool has_footers = false;
};

}  // namespace ehsx
