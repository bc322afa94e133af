#include "extractors/walk.hpp"

#include <algorithm>
#include <limits>

#include "bo/fail.hpp"
#include "ehsx/extractor.hpp"

namespace ehsx {
namespace {

// Large enough to be worth a thread, small enough to stay in the processor's cache.
constexpr double bytes_per_chunk = 2 << 20;
constexpr std::uint64_t keys_in_first_chunk = 512;
constexpr double fastest_growth = 4;
constexpr std::uint64_t chunks_per_thread = 8;  // at least, so that all finish together

}  // namespace

Walk::Walk(Snapshot& snapshot, const Plan& plan, RootKeys keys, std::size_t max_size)
    : snapshot_(snapshot),
      plan_(plan),
      keys_(std::move(keys)),
      max_size_(max_size),
      next_key_(std::numeric_limits<Key>::min()),
      keys_per_chunk_(keys_in_first_chunk),
      package_(plan.structure) {}

bool Walk::advance() {
  if (failure_) std::rethrow_exception(failure_);
  try {
    while (next_row_ == end_row_) {
      throw_if_interrupted();
      flush();
      if (current_) spare_.push_back(std::move(current_));
      read_ahead();
      finished_ = ahead_.empty();
      if (finished_) return false;
      current_ = ahead_.front().get();
      ahead_.pop_front();
      adapt_to(*current_);
      read_ahead();
      flushed_row_ = next_row_ = 0;
      end_row_ = current_->rows().size();
      text_may_fill_ = package_text_ + pending_text(end_row_) >= max_package_text;
    }
    return true;
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
}

// Two chunks for each connection keep every core busy while the caller works on a package.
void Walk::read_ahead() {
  const bool threaded = snapshot_.threads() > 1;
  while (next_key_ && ahead_.size() < (threaded ? 2 * snapshot_.threads() : 1)) {
    KeyRanges ranges = keys_.take(*next_key_, keys_per_chunk_);
    next_key_.reset();
    if (ranges.empty()) return;
    if (ranges.back().high < std::numeric_limits<Key>::max()) next_key_ = ranges.back().high + 1;

    if (spare_.empty()) spare_.push_back(std::make_unique<Chunk>(plan_, keys_));
    ahead_.push_back(
        std::async(threaded ? std::launch::async : std::launch::deferred,
                   [this, chunk = std::move(spare_.back()), ranges = std::move(ranges)]() mutable {
                     chunk->fill(snapshot_, std::move(ranges));
                     return std::move(chunk);
                   }));
    spare_.pop_back();
  }
}

// Keys may be dense or far apart, and incidents small or huge; so chunks are sized by the last one.
void Walk::adapt_to(const Chunk& chunk) {
  if (chunk.unread()) {
    ahead_.clear();
    next_key_ = chunk.unread();
  }
  const std::uint64_t keys = count_keys(chunk.covered());
  keys_done_ += keys;
  const double growth =
      std::min(fastest_growth, bytes_per_chunk / static_cast<double>(chunk.bytes_read() + 1));
  const std::uint64_t most =
      std::max(keys_in_first_chunk, keys_.bound() / (chunks_per_thread * snapshot_.threads()));
  keys_per_chunk_ = static_cast<std::uint64_t>(
      std::clamp(static_cast<double>(keys) * growth, 1.0, static_cast<double>(most)));
}

Key Walk::take_root() {
  const Column& root_keys = current_->rows().columns()[Package::root_key];
  const Key root_key = root_keys.get<Key>(next_row_);
  do {
    ++next_row_;
    ++package_rows_;
  } while (next_row_ < end_row_ && root_keys.get<Key>(next_row_) == root_key);
  return root_key;
}

bool Walk::package_is_full() const {
  return package_rows_ >= max_size_ ||
         (text_may_fill_ && package_text_ + pending_text(next_row_) >= max_package_text);
}

std::optional<Package> Walk::take_package() {
  if (failure_) std::rethrow_exception(failure_);
  if (package_rows_ == 0) return std::nullopt;
  flush();
  Package full = std::exchange(package_, Package(plan_.structure));
  package_rows_ = package_text_ = 0;
  if (finished_) return full;
  // The next one will be much like this one.
  for (std::size_t i = 0; i < full.columns().size(); ++i) {
    package_.columns()[i].reserve(full.size() * 9 / 8, full.columns()[i].text().size() * 9 / 8);
  }
  return full;
}

double Walk::progress() const {
  return finished_ ? 1 : static_cast<double>(keys_done_) / static_cast<double>(keys_.bound() + 1);
}

void Walk::flush() {
  if (flushed_row_ == next_row_) return;
  package_text_ += pending_text(next_row_);
  const std::span<const Column> from = current_->rows().columns();
  for (std::size_t i = 0; i < from.size(); ++i) {
    package_.columns()[i].append_range(from[i], flushed_row_, next_row_);
  }
  flushed_row_ = next_row_;
}

std::size_t Walk::pending_text(std::size_t end) const {
  return flushed_row_ == end ? 0 : current_->rows().text_size(flushed_row_, end);
}

}  // namespace ehsx
