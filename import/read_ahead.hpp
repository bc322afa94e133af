// A file's rows, parsed on one thread and mapped on another while the caller writes the ones
// before.
#pragma once

#include <span>
#include <vector>

#include "base/pipeline.hpp"
#include "import/mapper.hpp"

namespace ehsx {

class ReadAhead {
 public:
  struct Row {
    InputRecord record;
    Mapped mapped;
  };

  using Step = std::function<void(const InputRecord&, Mapped&)>;

  // `map_row` runs on another thread, for one row after the other. Nobody else may use what it uses
  // while this lives.
  ReadAhead(const Sheet& sheet, Step map_row);

  // The next rows, which are the caller's until the next call; none at the end.
  std::span<Row> next();
  double progress() const { return current_.progress; }

 private:
  // Reused, so that a row's texts seldom need new memory.
  struct Batch {
    std::vector<Row> rows;
    std::size_t size = 0;
    double progress = 0;
  };

  void parse(Batch& batch);
  void map(Batch& batch);

  Step map_;
  std::unique_ptr<RecordReader> file_;
  Batch current_;
  Batch mapping_;
  Batch parsing_;
  Pipeline<void> steps_{2};
};

}  // namespace ehsx
