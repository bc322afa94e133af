#include "import/read_ahead.hpp"

#include <utility>

namespace ehsx {
namespace {

constexpr std::size_t max_rows = 4096;
constexpr std::size_t max_bytes = 1 << 20;
constexpr std::size_t max_bytes_kept = 1 << 10;

}  // namespace

ReadAhead::ReadAhead(const Sheet& sheet, Step map_row)
    : map_(std::move(map_row)), file_(sheet.rows()) {
  parse(mapping_);
  map(mapping_);
  parse(parsing_);
}

std::span<ReadAhead::Row> ReadAhead::next() {
  while (!steps_.empty()) steps_.take();
  std::swap(current_, mapping_);
  std::swap(mapping_, parsing_);
  parsing_.size = 0;
  if (mapping_.size > 0) {
    steps_.add([this] { map(mapping_); });
    steps_.add([this] { parse(parsing_); });
  }
  return std::span(current_.rows).first(current_.size);
}

void ReadAhead::parse(Batch& batch) {
  for (std::size_t bytes = 0; batch.size < max_rows && bytes < max_bytes; ++batch.size) {
    if (batch.size == batch.rows.size()) batch.rows.emplace_back();
    InputRecord& record = batch.rows[batch.size].record;
    // Frees a long row, or each reused row would in time hold memory for the longest in the file.
    if (record.bytes() > max_bytes_kept) std::exchange(batch.rows[batch.size], {});
    if (!file_->next(record)) break;
    bytes += record.bytes();
  }
  batch.progress = file_->progress();
}

void ReadAhead::map(Batch& batch) {
  for (auto& [record, mapped] : std::span(batch.rows).first(batch.size)) map_(record, mapped);
}

}  // namespace ehsx
