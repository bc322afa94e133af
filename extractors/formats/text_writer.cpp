#include "extractors/formats/text_writer.hpp"

#include <deque>
#include <future>
#include <utility>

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
      : file_(std::move(output.file)), threads_(output.threads), format_(std::move(format)) {
    file_.write(format_.header);
  }

  void write(Package package) override {
    const auto shared = std::make_shared<const Package>(std::move(package));
    for (std::size_t first = 0, last = 0; first < shared->size(); first = last) {
      last = slice_end(*shared, first);
      if (pending_.size() == threads_) write_oldest();
      if (spare_.empty()) spare_.push_back(std::make_unique<RowSpeller>(format_));
      const bool threaded = threads_ > 1 && last - first >= rows_worth_a_thread;
      pending_.push_back(
          std::async(threaded ? std::launch::async : std::launch::deferred,
                     [shared, first, last, speller = std::move(spare_.back())]() mutable {
                       speller->spell(*shared, first, last);
                       return std::move(speller);
                     }));
      spare_.pop_back();
    }
  }

  void finish() override {
    while (!pending_.empty()) write_oldest();
    file_.flush();
  }

 private:
  void write_oldest() {
    spare_.push_back(pending_.front().get());
    pending_.pop_front();
    file_.write(spare_.back()->text());
  }

  BufferedFile file_;
  unsigned threads_;
  TextFormat format_;
  std::vector<std::unique_ptr<RowSpeller>> spare_;
  // Last, so that its threads end before anything that they use.
  std::deque<std::future<std::unique_ptr<RowSpeller>>> pending_;
};

}  // namespace

std::unique_ptr<PackageWriter> text_writer(Output output, TextFormat format) {
  return std::make_unique<TextWriter>(std::move(output), std::move(format));
}

}  // namespace ehsx
