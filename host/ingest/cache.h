// Keeps each log file's index on disk, so that the next start reads only what was appended. Nothing depends on it:
// whatever goes wrong with it, the logs are simply read. docs/cache.md has the format. Any thread may call it.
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

#include "host/base/archive.h"

namespace runboard::host {

struct CacheOptions {
  std::filesystem::path directory{};  // Empty for no cache.
  std::uint64_t max_bytes = 0;
};

class Cache {
 public:
  using Saver = std::function<void(ArchiveWriter&)>;
  // Returns nothing while the file is being read. It is then offered again.
  using Offer = std::function<Saver()>;

  // Writing waits while `is_loading()`.
  Cache(CacheOptions options, std::function<bool()> is_loading);
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  // Writes what is waiting, for as long as the process may take to end.
  ~Cache();

  // Returns what `restore` does, or false if there is no sound entry for the file.
  [[nodiscard]] bool load(const std::string& path, const std::function<bool(ArchiveReader&)>& restore) const;

  // The entry is written in the background: soon the first time, and rarely after that.
  void offer(const std::string& path, Offer offer);

 private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    Offer offer;
    Clock::time_point due;
  };

  void work();
  // Returns whether it wrote anything.
  bool write_those_due(std::unique_lock<std::mutex>& lock, bool is_last);
  void write(const std::string& path, const Saver& save);

  CacheOptions options_;
  std::function<bool()> is_loading_;
  std::mutex mutex_;
  std::condition_variable has_news_;
  std::map<std::string, Entry> entries_;  // By the file's path.
  std::size_t offered_count_ = 0;
  std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();
  bool has_warned_ = false;
  std::jthread writer_;
};

}  // namespace runboard::host
