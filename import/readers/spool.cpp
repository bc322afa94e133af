#include "import/readers/spool.hpp"

#include <cstring>

namespace ehsx {
namespace {

constexpr std::size_t spool_block_size = 256 << 10;

struct SpooledHead {
  std::uint32_t line;
  std::uint32_t size;
};

}  // namespace

class Spool::Reader final : public RecordReader {
 public:
  Reader(std::shared_ptr<const Spool> spool, std::size_t after_line)
      : spool_(std::move(spool)), after_line_(after_line) {}

  bool next(InputRecord& record) override {
    SpooledHead head{};
    while (head.line <= after_line_) {
      if (rest_.empty() && !next_block()) return false;
      std::memcpy(&head, rest_.data(), sizeof head);
      record.unpack(rest_.substr(sizeof head, head.size));
      rest_.remove_prefix(sizeof head + head.size);
    }
    record.line = head.line;
    return true;
  }

  double progress() const override {
    return static_cast<double>(offset_ - rest_.size()) / static_cast<double>(spool_->bytes() + 1);
  }

 private:
  bool next_block() {
    if (blocks_ < spool_->block_sizes_.size()) {
      block_.resize(spool_->block_sizes_[blocks_]);
      spool_->file_->read_at(offset_, block_);
      rest_ = block_;
    } else if (blocks_ == spool_->block_sizes_.size()) {
      rest_ = spool_->newest_;
    }
    ++blocks_;
    offset_ += rest_.size();
    return !rest_.empty();
  }

  std::shared_ptr<const Spool> spool_;
  std::size_t after_line_;
  std::size_t blocks_ = 0;
  std::size_t offset_ = 0;
  std::string block_;
  std::string_view rest_;
};

void Spool::add(const InputRecord& record) {
  const std::size_t start = newest_.size();
  newest_.append(sizeof(SpooledHead), '\0');
  record.pack_into(newest_);
  const SpooledHead head{static_cast<std::uint32_t>(record.line),
                         static_cast<std::uint32_t>(newest_.size() - start - sizeof head)};
  std::memcpy(&newest_[start], &head, sizeof head);
  if (newest_.size() < spool_block_size) return;
  if (!file_) file_.emplace(File::temporary());
  file_->write(newest_);
  block_sizes_.push_back(newest_.size());
  written_ += newest_.size();
  newest_.clear();
}

void Spool::clear() {
  file_.reset();
  block_sizes_.clear();
  written_ = 0;
  newest_.clear();
}

std::unique_ptr<RecordReader> Spool::records_after(std::size_t line) const {
  return std::make_unique<Reader>(shared_from_this(), line);
}

}  // namespace ehsx
