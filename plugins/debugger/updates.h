// Counts the debugger's changes, and keeps the long polls that wait for one. They hold no thread. Any thread may call
// it.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <optional>

#include "runboard/host.h"
#include "runboard/http.h"

namespace runboard::debugger {

class Updates {
 public:
  using Attempt = std::function<std::optional<Response>()>;

  explicit Updates(Host host) : host_(host) {}

  [[nodiscard]] std::uint64_t version() const { return version_; }
  void publish();

  // Answers with what `attempt` gives: it is tried now, after each change, and every second, until the client leaves.
  void await(Exchange& exchange, Attempt attempt);

  // Ends the waiting polls.
  void stop();

 private:
  struct Poll {
    Exchange exchange;
    Attempt attempt;
  };

  void try_all(std::list<Poll> polls);
  void try_waiting_after(std::chrono::milliseconds delay, bool& is_scheduled);

  Host host_;
  std::atomic<std::uint64_t> version_ = 1;
  std::mutex mutex_;
  std::list<Poll> waiting_;
  bool is_wake_scheduled_ = false;
  bool is_tick_scheduled_ = false;
  bool is_stopped_ = false;
};

}  // namespace runboard::debugger
