// Connections that threads take turns with.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace ehsx {

// Thread-safe.
template <class Item>
class Pool {
 public:
  using Lease = std::unique_ptr<Item, std::function<void(Item*)>>;

  explicit Pool(std::vector<std::unique_ptr<Item>> items) : items_(std::move(items)) {
    for (const auto& item : items_) free_.push_back(item.get());
  }

  // How many can work at once.
  std::size_t threads() const { return items_.size(); }

  // Waits until one is free, or the `wanted` one is.
  Lease lease(const Item* wanted = nullptr) {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] {
      return wanted == nullptr ? !free_.empty() : std::ranges::contains(free_, wanted);
    });
    Item* const item = wanted == nullptr ? free_.back() : *std::ranges::find(free_, wanted);
    std::erase(free_, item);
    return {item, [this](Item* used) {
              const std::scoped_lock relock(mutex_);
              free_.push_back(used);
              returned_.notify_all();
            }};
  }

 private:
  std::vector<std::unique_ptr<Item>> items_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<Item*> free_;
};

}  // namespace ehsx
