#include "extractors/formats/text_writer.hpp"

#include <utility>

#include "bo/in_order.hpp"
#include "extractors/formats/row_speller.hpp"

namespace ehsx {
namespace {

constexpr std::size_t most_slice_rows = 8192;
constexpr std::size_t most_slice_text = 2 << 20;
constexpr std::size_t rows_worth_a_thread = 512;

std::size_t slice_end(const Package& package, std::size_t first) {
  const std::size_t left = package.size() - first;
  std::size_t rows = left / (left / most_slice_rows + 1);
  while (rows > 1 && package.text_size(first, first + rows) > most_slice_text) rows /= 2;
  return first + rows;
}

class TextWriter : public PackageWriter {
 public:
  TextWriter(Output output, TextFormat format)
      : file_(std::move(output.file)),
        format_(std::move(format)),
        spelling_(output.threads, [this](std::unique_ptr<RowSpeller> done) {
          file_.write(done->text());
          spare_.push_back(std::move(done));
        }) {
    file_.write(format_.header);
  }

  void write(Package package) override {
    const auto shared = std::make_shared<const Package>(std::move(package));
    for (std::size_t first = 0, last = 0; first < shared->size(); first = last) {
      last = slice_end(*shared, first);
      spelling_.make_room();
      if (spare_.empty()) spare_.push_back(std::make_unique<RowSpeller>(format_));
      spelling_.add(last - first >= rows_worth_a_thread,
                    [shared, first, last, speller = std::move(spare_.back())]() mutable {
                      speller->spell(*shared, first, last);
                      return std::move(speller);
                    });
      spare_.pop_back();
    }
  }

  void finish() override {
    spelling_.finish();
    file_.flush();
  }

 private:
  BufferedFile file_;
  TextFormat format_;
  std::vector<std::unique_ptr<RowSpeller>> spare_;
  InOrder<std::unique_ptr<RowSpeller>> spelling_;
};

}  // namespace

std::unique_ptr<PackageWriter> text_writer(Output output, TextFormat format) {
  return std::make_unique<TextWriter>(std::move(output), std::move(format));
}

}  // namespace ehsx
