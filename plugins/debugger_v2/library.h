// The dumps in the log directories, and the thread that finds and follows them. Any thread may call it.
// Only the default dump is indexed unasked: a folder may hold many that nobody will look at.
#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string_view>
#include <thread>
#include <vector>

#include "discovery.h"
#include "dump.h"
#include "runboard/host.h"

namespace runboard::debugger_v2 {

class Library {
 public:
  explicit Library(Host host);
  void stop();

  [[nodiscard]] bool has_dumps() const { return has_dumps_; }
  [[nodiscard]] std::vector<FoundDump> list() const;

  // The index as far as it has got, which at the first call may be nowhere. Throws BadRequest for an unknown run.
  [[nodiscard]] std::shared_ptr<const Dump> open(std::string_view run);
  // Waits until it has caught up, for clients that would take part of a dump for the whole.
  [[nodiscard]] std::shared_ptr<const Dump> open_whole(std::string_view run);

 private:
  void work(const std::stop_token& stop);
  void search(std::size_t depth);
  void drop_stale();
  [[nodiscard]] bool advance_all();
  // The caller holds `mutex_`.
  [[nodiscard]] std::shared_ptr<Dump> index_of(const DumpFiles& files);

  Host host_;
  DumpFinder finder_{host_};
  std::atomic<bool> has_dumps_ = false;

  mutable std::mutex mutex_;  // Never held together with a dump's.
  std::condition_variable_any wake_;
  bool has_new_index_ = false;
  std::vector<FoundDump> found_;
  std::vector<std::shared_ptr<Dump>> indexes_;  // The one asked for last is at the end.

  std::jthread thread_;
};

}  // namespace runboard::debugger_v2
