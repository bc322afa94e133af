#include "extractors/formats/text_writer.hpp"

#include <deque>
#include <future>
#include <utility>
#include <vector>

namespace ehsx {
namespace {

constexpr std::size_t most_slice_rows = 8192;
constexpr std::size_t most_slice_text = 2 << 20;
constexpr std::size_t rows_worth_a_thread = 512;
constexpr std::size_t bytes_worth_a_write = 64 << 10;

class TextWriter : public PackageWriter {
 public:
  TextWriter(Output output, TextFormat format)
      : output_(std::move(output)), format_(std::move(format)), unwritten_(format_.header) {}

  void write(Package package) override {
    const auto shared = std::make_shared<const Package>(std::move(package));
    for (std::size_t first = 0; first < shared->size();) {
      Slice slice{*shared, first, std::min(first + most_slice_rows, shared->size())};
      while (slice.rows() > 1 && slice.text_size() > most_slice_text)
        slice.last -= slice.rows() / 2;
      first = slice.last;

      if (pending_.size() == output_.threads) write_oldest();
      if (spare_.empty()) spare_.emplace_back();
      const bool threaded = output_.threads > 1 && slice.rows() >= rows_worth_a_thread;
      pending_.push_back(
          std::async(threaded ? std::launch::async : std::launch::deferred,
                     [this, shared, slice, text = std::move(spare_.back())]() mutable {
                       spell(slice, text);
                       return std::move(text);
                     }));
      spare_.pop_back();
    }
  }

  void finish() override {
    while (!pending_.empty()) write_oldest();
    output_.file.write(std::exchange(unwritten_, {}));
  }

 private:
  void spell(const Slice& slice, Buffer& text) const {
    text.truncate(0);
    char* const start =
        text.extend(slice.rows() * format_.row_overhead + slice.text_size() * format_.text_growth);
    text.truncate(static_cast<std::size_t>(format_.spell_rows(start, slice) - start));
  }

  void write_oldest() {
    Buffer text = pending_.front().get();
    pending_.pop_front();
    if (unwritten_.size() + text.size() < bytes_worth_a_write) {
      unwritten_ += text.view();
    } else {
      output_.file.write(std::exchange(unwritten_, {}));
      output_.file.write(text.view());
    }
    spare_.push_back(std::move(text));
  }

  Output output_;
  TextFormat format_;
  std::string unwritten_;
  std::vector<Buffer> spare_;
  // Last, so that its threads end before anything that they use.
  std::deque<std::future<Buffer>> pending_;
};

}  // namespace

std::size_t Slice::text_size() const {
  std::size_t bytes = 0;
  for (const Column& column : package.columns()) bytes += column.text_size(first, last);
  return bytes;
}

std::unique_ptr<PackageWriter> text_writer(Output output, TextFormat format) {
  return std::make_unique<TextWriter>(std::move(output), std::move(format));
}

}  // namespace ehsx
