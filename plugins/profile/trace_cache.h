// Parses traces in the background, and keeps those used last within a budget. Any thread may call it.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "catalog.h"
#include "profile.h"
#include "runboard/file.h"
#include "runboard/host.h"

namespace runboard::profile {

class TraceCache {
 public:
  TraceCache(Host host, std::size_t budget) : host_(host), budget_(budget) {}

  // A file that has changed is parsed again. Waits a moment at most, and then throws StillWorking.
  // A failure is thrown again for some seconds, and then the file gets another try.
  [[nodiscard]] std::shared_ptr<const Profile> get(const TraceFile& file);

  // It lasts until the file changes.
  [[nodiscard]] std::shared_ptr<Memo> summaries_of(const TraceFile& file);

  // Forgets the files that are gone.
  void keep_only(const Catalog& catalog);

 private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    FileStamp stamp;
    Memo summaries;
    std::shared_ptr<const Profile> profile;
    std::exception_ptr failure;
    Clock::time_point failed_until;
    bool is_loading = false;
    Clock::time_point awaited_until;  // Once it is loaded, whoever asked for it has until then to get it.
    std::atomic<double> fraction = 0;
    std::size_t bytes = 0;
    std::uint64_t last_use = 0;
  };

  [[nodiscard]] std::shared_ptr<Entry> entry_of(const TraceFile& file);
  void load_waiting();
  // Returns false if the parse has made way for an earlier one.
  bool load(const TraceFile& file, Entry& entry);
  // Returns once `entry` may take `bytes`. Of two parses that do not fit side by side, the later one throws MadeWay.
  void make_room(Entry& entry, std::size_t bytes);
  // Evicts traces until the rest fit. It spares those that are awaited, and unless a parse needs the room, the one
  // used last. Returns the bytes that are then taken.
  std::size_t evict();

  Host host_;
  std::size_t budget_;
  std::mutex mutex_;
  std::condition_variable loaded_;
  std::map<Path, std::shared_ptr<Entry>> entries_;
  // A queue, since parses that each held a thread while they waited would leave the host none for requests.
  std::deque<std::pair<TraceFile, std::shared_ptr<Entry>>> waiting_;
  std::size_t parsers_ = 0;
  std::vector<const Entry*> being_parsed_;  // The earliest first.
  bool takes_turns_ = false;                // A parse has made way, and the queue has not been empty since.
  std::uint64_t uses_ = 0;
};

}  // namespace runboard::profile
