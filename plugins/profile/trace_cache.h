// Parses traces in the background, and keeps those used last within a budget. Any thread may call it.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <semaphore>

#include "catalog.h"
#include "profile.h"
#include "runboard/file.h"
#include "runboard/host.h"

namespace runboard::profile {

struct StillLoading : std::exception {
  explicit StillLoading(double done) : fraction(done) {}
  double fraction;
};

class TraceCache {
 public:
  TraceCache(Host host, std::size_t budget) : host_(host), budget_(budget) {}

  // A file that has changed is parsed again. Waits a moment at most, and then throws StillLoading.
  [[nodiscard]] std::shared_ptr<const Profile> get(const TraceFile& file);

  // It lasts until the file changes.
  [[nodiscard]] std::shared_ptr<Memo> summaries_of(const TraceFile& file);

 private:
  struct Entry {
    FileStamp stamp;
    Memo summaries;
    std::shared_ptr<const Profile> profile;
    std::exception_ptr failure;
    bool is_loading = false;
    bool is_awaited = false;  // It is loaded, and nobody has got it yet.
    std::atomic<double> fraction = 0;
    std::size_t bytes = 0;
    std::uint64_t last_use = 0;
  };

  [[nodiscard]] std::shared_ptr<Entry> entry_of(const TraceFile& file);
  void load(const TraceFile& file, Entry& entry);
  // Evicts others until they and `entry`, which now takes `bytes`, fit.
  void make_room(Entry& entry, std::size_t bytes);

  Host host_;
  std::size_t budget_;
  std::counting_semaphore<> parsers_{2};
  std::mutex mutex_;
  std::condition_variable loaded_;
  std::map<std::filesystem::path, std::shared_ptr<Entry>> entries_;
  std::uint64_t uses_ = 0;
};

}  // namespace runboard::profile
