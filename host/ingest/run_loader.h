// Keeps one run in the store in step with its folder. Its files are read side by side, a slice at a time.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "host/base/thread_pool.h"
#include "host/ingest/cache.h"
#include "host/ingest/discovery.h"
#include "host/ingest/event_file.h"
#include "host/ingest/load_status.h"
#include "host/store/store.h"

namespace runboard::host {

// What all runs share. It outlives their jobs.
struct LoadContext {
  Store* store;
  LoadStatus* status;
  ThreadPool* readers;
  Cache* cache;
  std::stop_token stop;
};

class RunLoader : public std::enable_shared_from_this<RunLoader> {
 public:
  RunLoader(LoadContext context, std::string name, Path directory)
      : context_(std::move(context)), name_(std::move(name)), directory_(std::move(directory)) {}

  [[nodiscard]] const Path& directory() const { return directory_; }

  // Queues the files that are new or have changed, and forgets those that are gone.
  void update(const std::vector<FoundFile>& found);

  // Whether its last change was so costly to publish that the next should wait.
  [[nodiscard]] bool is_resting();

  // Takes the run out of the store, for good.
  void remove();

 private:
  struct FollowedFile;
  using FollowedRef = std::shared_ptr<FollowedFile>;

  // These need the lock.
  void queue(const FollowedRef& file, std::uint64_t size);
  void forget(FollowedFile& file);
  void finish(const FollowedRef& file);
  void offer_to_cache(const FollowedRef& file);
  [[nodiscard]] FollowedRef follow(const std::string& name);
  [[nodiscard]] bool is_worth_caching(std::uint64_t bytes) const;
  void publish();  // Unless it is better to wait for the files that are being read.

  [[nodiscard]] EventFile::Reading read_on(FollowedFile& file, std::uint64_t budget, std::uint64_t memory_left);
  // Runs on a reader thread, and queues itself again until the file is read.
  void read_slice(const FollowedRef& file, std::uint64_t budget);

  LoadContext context_;
  std::string name_;
  Path directory_;

  std::mutex mutex_;
  std::map<std::string, FollowedRef> files_;  // By name, which is the order in which they count.
  std::set<std::uint32_t> file_numbers_;
  std::size_t queued_count_ = 0;
  bool is_removed_ = false;
  bool has_news_ = false;
  bool is_holding_back_ = false;
  RunRef published_;
  std::chrono::steady_clock::time_point next_publication_;
};

}  // namespace runboard::host
