// What each format provides, and what it is given.
#pragma once

#include <memory>

#include "bo/files.hpp"
#include "ehsx/extractor.hpp"
#include "ehsx/formats.hpp"

namespace ehsx {

struct Output {
  Structure structure;
  File file;
  unsigned threads;  // at least 1
};

std::unique_ptr<PackageWriter> csv_writer(Output output);
std::unique_ptr<PackageWriter> jsonl_writer(Output output);
std::unique_ptr<PackageWriter> arrow_writer(Output output);
std::unique_ptr<PackageWriter> parquet_writer(Output output);
std::unique_ptr<PackageWriter> xlsx_writer(Output output);

// An Error unless this build can write `format`, and one file of it can hold that run.
void require_format(std::string_view format, const IncidentExtractor& beside,
                    const ExtractOptions& options, const DataSource& source);

// Each is an Error if what it asks for cannot be had.
void require_arrow();
void require_sheet_rows(std::size_t rows);

}  // namespace ehsx
