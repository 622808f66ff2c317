// Keeps the store in step with one folder of logs. Its files are read side by side, a slice at a time. They are one
// run, unless a file holds several, or several files each stand alone.
#pragma once

#include <atomic>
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
#include "host/ingest/load_status.h"
#include "host/ingest/log_file.h"
#include "host/store/store.h"

namespace runboard::host {

// What all runs share. It outlives their jobs.
struct LoadContext {
  Store* store;
  LoadStatus* status;
  ThreadPool* readers;
  Cache* cache;
  std::span<const LogRoot> roots;
  bool is_read_once;
  std::stop_token stop;
};

class RunLoader : public std::enable_shared_from_this<RunLoader> {
 public:
  RunLoader(LoadContext context, std::string name, Path directory, bool is_alias)
      : context_(std::move(context)), name_(std::move(name)), directory_(std::move(directory)), is_alias_(is_alias) {}

  [[nodiscard]] const Path& directory() const { return directory_; }
  [[nodiscard]] bool is_alias() const { return is_alias_; }

  // Queues the files that are new or have changed, and forgets those at that depth that are gone. Returns whether
  // any is new or has changed.
  bool update(const std::vector<FoundLog>& found, Depth depth);
  // Looks again at the files that it knows in these folders below its own.
  void refresh_below(const std::set<std::string>& folders);

  [[nodiscard]] bool has_runs();
  // Whether a file has changed since it was first listed.
  [[nodiscard]] bool has_grown() const { return has_grown_; }
  // Whether its last change was so costly to publish that the next should wait.
  [[nodiscard]] bool is_backing_off();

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
  // Returns whether it is another than the last.
  bool note_stamp(const FollowedRef& file, const FileStamp& stamp);
  [[nodiscard]] FollowedRef follow(const FoundLog& log);
  [[nodiscard]] std::map<std::string, std::vector<FileRef>> files_by_run() const;
  [[nodiscard]] bool is_worth_caching(std::uint64_t bytes) const;
  void publish();  // Unless it is better to wait for the files that are being read.

  [[nodiscard]] LogFile::Reading read_on(FollowedFile& file, std::uint64_t budget, std::uint64_t memory_left) const;
  // Runs on a reader thread, and queues itself again until the file is read.
  void read_slice(const FollowedRef& file, std::uint64_t budget);

  LoadContext context_;
  std::string name_;
  Path directory_;
  bool is_alias_;
  std::atomic<bool> has_grown_ = false;

  std::mutex mutex_;
  std::map<std::string, FollowedRef> files_;  // By name, which is the order in which they count.
  std::set<std::uint32_t> file_numbers_;
  std::size_t queued_count_ = 0;
  bool is_removed_ = false;
  bool has_news_ = false;
  bool is_holding_back_ = false;
  std::map<std::string, RunRef> published_;
  std::chrono::steady_clock::time_point next_publication_;
};

}  // namespace runboard::host
