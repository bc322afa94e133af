// What each format provides, and what it is given.
#pragma once

#include <memory>

#include "base/files.hpp"
#include "ehsx/formats.hpp"

namespace ehsx {

struct Output {
  Structure structure;
  File file;
  unsigned threads;  // at least 1
};

// Each is in the file of its format.
using OpenWriter = std::unique_ptr<PackageWriter>(Output);
OpenWriter csv_writer, jsonl_writer, arrow_writer, parquet_writer, xlsx_writer;
// Each is an Error if what it asks for cannot be had.
void require_arrow();
void require_sheet_rows(std::size_t rows);

// An Error unless this build can write `format`, and to a terminal if need be.
void require_format(std::string_view format, bool to_terminal);
// Whether one file of `format` holds only so many rows.
bool limits_rows(std::string_view format);

}  // namespace ehsx
