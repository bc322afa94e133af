#include "formats/text_writer.hpp"

#include <utility>

#include "base/pipeline.hpp"
#include "formats/row_formatter.hpp"

namespace ehsx {
namespace {

constexpr std::size_t max_slice_rows = 8192;
constexpr std::size_t max_slice_text = 2 << 20;
constexpr std::size_t rows_worth_a_thread = 512;

std::size_t slice_end(const Package& package, std::size_t first) {
  const std::size_t left = package.size() - first;
  std::size_t rows = left / (left / max_slice_rows + 1);
  while (rows > 1 && package.text_size(first, first + rows) > max_slice_text) rows /= 2;
  return first + rows;
}

class TextWriter : public PackageWriter {
 public:
  TextWriter(Output output, TextFormat format)
      : file_(std::move(output.file)), format_(std::move(format)), slices_(output.threads) {
    file_.write(format_.header);
  }

  void write(Package package) override {
    const auto shared = std::make_shared<const Package>(std::move(package));
    for (std::size_t first = 0, last = 0; first < shared->size(); first = last) {
      last = slice_end(*shared, first);
      if (slices_.is_full()) write_oldest();
      if (spare_.empty()) spare_.push_back(std::make_unique<RowFormatter>(format_));
      slices_.add(
          [shared, first, last, formatter = std::move(spare_.back())]() mutable {
            formatter->format(*shared, first, last);
            return std::move(formatter);
          },
          last - first >= rows_worth_a_thread);
      spare_.pop_back();
    }
  }

  void finish() override {
    while (!slices_.empty()) write_oldest();
    file_.flush();
  }

 private:
  void write_oldest() { file_.write(spare_.emplace_back(slices_.take())->text()); }

  BufferedFile file_;
  TextFormat format_;
  std::vector<std::unique_ptr<RowFormatter>> spare_;
  Pipeline<std::unique_ptr<RowFormatter>> slices_;
};

}  // namespace

std::unique_ptr<PackageWriter> text_writer(Output output, TextFormat format) {
  return std::make_unique<TextWriter>(std::move(output), std::move(format));
}

}  // namespace ehsx
