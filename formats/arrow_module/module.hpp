// What the program and its Arrow module know of each other. The module is loaded only when its
// formats are asked for, because loading Apache Arrow takes longer than a small extract does.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/arrow_abi.h"

namespace ehsx {

// It takes over the structures that it is given. A failure is a std::exception.
class BatchWriter {
 public:
  virtual ~BatchWriter() = default;

  virtual void write(ArrowArray batch) = 0;
  virtual void finish() = 0;
};

struct BatchOutput {
  enum class Format { Ipc, Parquet };

  Format format;
  ArrowSchema schema;
  std::vector<std::string> repetitive_columns;  // those that a dictionary suits
  bool use_threads;
  std::function<void(std::string_view)> write;
};

// The module's one symbol.
extern "C" void ehsx_open_batch_writer(BatchOutput& output, std::unique_ptr<BatchWriter>& writer);

}  // namespace ehsx
