// Keeps what has been read of each log file, and results over its points, on disk. Nothing depends on it: whatever goes
// wrong with it, the logs are simply read. docs/cache.md has the format. Any thread may call it.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "host/ingest/cache_folder.h"

namespace runboard::host {

struct CacheOptions {
  std::filesystem::path directory{};  // Empty for no cache.
  std::uint64_t max_bytes = 0;
  std::uint64_t memory_bytes = UINT64_MAX;
};

class Cache {
 public:
  // It writes the files of its key. What it throws becomes a warning.
  using Task = std::function<void()>;

  // Writing waits while `is_loading()`.
  Cache(CacheOptions options, std::function<bool()> is_loading);
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  // Writes what is waiting, for as long as the process may take to end.
  ~Cache();

  [[nodiscard]] bool is_on() const { return !options_.directory.empty(); }
  [[nodiscard]] std::uint64_t max_bytes() const { return options_.max_bytes; }
  [[nodiscard]] CachePaths paths_of(const std::string& key) const { return {options_.directory, key}; }
  // It gives up when it outgrows the cache, or the process must end.
  [[nodiscard]] CacheDraft draft(std::string path) const;

  // Runs it now. Returns whether it succeeded.
  bool attempt(const Task& task);
  // Runs it in the background, in place of any that waits under that key: soon the first time, and rarely after that.
  // It returns false if there was nothing to write just then.
  void offer(const std::string& key, std::function<bool()> task);

 private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    std::function<bool()> task;
    Clock::time_point due;
  };

  void work();
  // Returns whether it wrote anything.
  bool write_those_due(std::unique_lock<std::mutex>& lock, bool is_last);

  CacheOptions options_;
  std::function<bool()> is_loading_;
  std::mutex mutex_;
  std::condition_variable has_news_;
  std::map<std::string, Entry> entries_;  // By key.
  std::size_t offered_count_ = 0;
  std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();
  std::atomic_flag has_warned_;
  std::jthread writer_;
};

}  // namespace runboard::host
