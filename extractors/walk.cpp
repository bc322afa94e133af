#include "extractors/walk.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace ehsx {

bool Walk::advance() {
  if (failure_) std::rethrow_exception(failure_);
  try {
    while (next_row_ == end_row_) {
      throw_if_interrupted();
      flush();
      current_ = finished_ ? nullptr : batches_->next();
      finished_ = current_ == nullptr;
      if (finished_) return false;
      flushed_row_ = next_row_ = 0;
      end_row_ = current_->size();
      if (plan_.node != nullptr)
        root_keys_ =
            reinterpret_cast<const Key*>(current_->columns()[Package::root_key].values().data());
      text_may_fill_ = package_text_ + pending_text(end_row_) >= max_package_text;
    }
    return true;
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
}

Key Walk::take_root() {
  const std::size_t first = next_row_;
  std::size_t end = first + 1;
  while (root_keys_ != nullptr && end < end_row_ && root_keys_[end] == root_keys_[first]) ++end;
  package_rows_ += end - first;
  next_row_ = end;
  return root_keys_ == nullptr ? 0 : root_keys_[first];
}

bool Walk::package_is_full() const {
  return package_rows_ >= max_size_ ||
         (text_may_fill_ && package_text_ + pending_text(next_row_) >= max_package_text);
}

void Walk::take_many_roots() {
  if (text_may_fill_ || root_keys_ == nullptr || package_is_full()) return;
  // The incident of this row is left to take_root().
  const Key* const last =
      root_keys_ + next_row_ + std::min(max_size_ - package_rows_, end_row_ - next_row_) - 1;
  const auto end =
      static_cast<std::size_t>(std::lower_bound(root_keys_ + next_row_, last, *last) - root_keys_);
  package_rows_ += end - next_row_;
  next_row_ = end;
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

void Walk::flush() {
  if (flushed_row_ == next_row_) return;
  package_text_ += pending_text(next_row_);
  const std::span<const Column> from = current_->columns();
  for (std::size_t i = 0; i < from.size(); ++i) {
    package_.columns()[i].append_range(from[i], flushed_row_, next_row_);
  }
  flushed_row_ = next_row_;
}

std::size_t Walk::pending_text(std::size_t end) const {
  return flushed_row_ == end ? 0 : current_->text_size(flushed_row_, end);
}

}  // namespace ehsx
