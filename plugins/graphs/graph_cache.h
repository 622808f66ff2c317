// The few graphs that were looked at last. Any thread may call it.
#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "runboard/graph/viewed_graph.h"

namespace runboard::graphs {

class GraphCache {
 public:
  using Entry = std::shared_ptr<const graph::ViewedGraph>;
  static constexpr std::size_t kCapacity = 4;

  // The requests that a page sends together wait for one `prepare()`, and those for other graphs do not.
  Entry get(const std::string& key, const auto& prepare) {
    const auto slot = touch(key, true);
    const std::scoped_lock lock(slot->mutex);
    if (!slot->graph) slot->graph = prepare();
    return slot->graph;
  }

  // Null if it is not here.
  [[nodiscard]] Entry find(const std::string& key) {
    const auto slot = touch(key, false);
    if (!slot) return nullptr;
    const std::scoped_lock lock(slot->mutex);
    return slot->graph;
  }

 private:
  struct Slot {
    std::string key;
    std::mutex mutex;
    Entry graph;
  };

  std::shared_ptr<Slot> touch(const std::string& key, bool may_add) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = std::ranges::find(slots_, key, &Slot::key); found != slots_.end()) {
      slots_.splice(slots_.begin(), slots_, found);
      return slots_.front();
    }
    if (!may_add) return nullptr;
    if (slots_.size() == kCapacity) slots_.pop_back();
    slots_.emplace_front(std::make_shared<Slot>())->key = key;
    return slots_.front();
  }

  std::mutex mutex_;
  std::list<std::shared_ptr<Slot>> slots_;  // The latest first.
};

}  // namespace runboard::graphs
