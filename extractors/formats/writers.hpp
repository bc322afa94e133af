// What each format provides, and what it is given.
#pragma once

#include <memory>

#include "bo/files.hpp"
#include "ehsx/formats.hpp"

namespace ehsx {

struct Output {
  Structure structure;
  File file;
  unsigned threads;  // at least 1
};

std::unique_ptr<PackageWriter> csv_writer(Output output);
std::unique_ptr<PackageWriter> jsonl_writer(Output output);

}  // namespace ehsx
