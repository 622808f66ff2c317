// The few costly results that were asked for last. Any thread may call it.
#pragma once

#include <algorithm>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace runboard {

template <typename Value>
class Recent {
 public:
  using Entry = std::shared_ptr<Value>;

  explicit Recent(std::size_t capacity) : capacity_(capacity) {}

  // Callers with one key wait for one `make()`, and those with other keys do not. If it throws, nothing is dropped.
  Entry get(const std::string& key, const auto& make) {
    const auto turn = turn_of(key);
    const std::scoped_lock making(*turn);
    if (auto kept = find(key)) return kept;
    Entry made = make();
    const std::scoped_lock lock(mutex_);
    kept_.emplace_front(key, made);
    if (kept_.size() > capacity_) kept_.pop_back();
    return made;
  }

  // Null if it is not here, or not yet made.
  [[nodiscard]] Entry find(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(kept_, key, &Kept::first);
    if (found == kept_.end()) return nullptr;
    kept_.splice(kept_.begin(), kept_, found);
    return found->second;
  }

  void forget(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    kept_.remove_if([&](const Kept& each) { return each.first == key; });
  }

 private:
  using Kept = std::pair<std::string, Entry>;

  std::shared_ptr<std::mutex> turn_of(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(turns_, [](const auto& each) { return each.second.expired(); });
    auto turn = turns_[key].lock();
    if (!turn) turns_[key] = turn = std::make_shared<std::mutex>();
    return turn;
  }

  std::size_t capacity_;
  std::mutex mutex_;  // Taken after a turn, never before.
  std::map<std::string, std::weak_ptr<std::mutex>> turns_;
  std::list<Kept> kept_;  // The latest first.
};

}  // namespace runboard
