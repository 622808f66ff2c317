// The values that each watch key has had. Old ones make room for new ones. Any thread may call it.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runboard/json.h"
#include "stream/watch_key.h"
#include "tensors/slicing.h"
#include "tensors/tensor_stats.h"
#include "tensors/value.h"

namespace runboard::debugger {

struct StoredValue {
  Value value;
  std::optional<TensorStats> stats;
};

class TensorStore {
 public:
  using Entry = std::shared_ptr<const StoredValue>;  // Null for one that was evicted.

  explicit TensorStore(std::size_t byte_limit) : byte_limit_(byte_limit) {}

  // `position` is its message's number, and rises. Throws StreamError if there are too many keys.
  void add(const WatchKey& key, const std::string& device, std::uint64_t position, Entry entry);

  void clear();

  // Both throw NotFound for an unknown key. This one also throws SliceError.
  [[nodiscard]] std::vector<Entry> at(std::string_view key, const SliceItem& time_indices) const;
  [[nodiscard]] Json recent_pills(std::string_view key) const;

  // The latest value of each key.
  [[nodiscard]] Json table() const;
  [[nodiscard]] std::uint64_t version() const { return version_; }

 private:
  struct Kept {
    std::uint64_t position;
    Entry entry;
  };

  struct Watch {
    WatchKey key;
    std::string device{};
    std::uint64_t count = 0;
    std::deque<Kept> kept{};  // The newest of `count`.
    std::size_t sent_bytes = 0;
    // Of the latest value, which may itself be evicted.
    std::uint64_t position = 0;
    std::string outline{};
    std::optional<TensorStats> stats{};
  };

  // Older values go before any watch's last one.
  using Rank = std::tuple<bool, std::uint64_t, Watch*>;
  [[nodiscard]] static Rank rank_of(Watch& watch) {
    return {watch.kept.size() == 1, watch.kept.front().position, &watch};
  }

  [[nodiscard]] const Watch& watch_of(std::string_view key) const;
  void evict_oldest_of(Watch& watch);

  std::size_t byte_limit_;
  std::atomic<std::uint64_t> version_ = 0;
  mutable std::mutex mutex_;
  std::deque<Watch> watches_;  // In order of first arrival.
  std::map<std::string, Watch*, std::less<>> by_key_;
  std::set<Rank> eviction_order_;
  std::size_t bytes_ = 0;
};

}  // namespace runboard::debugger
