// Runs work on the handler threads: now, after a delay, or when the data changes. Whatever waits holds no thread.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "host/base/limits.h"
#include "host/base/thread_pool.h"
#include "runboard/host.h"

namespace runboard::host {

class Scheduler {
 public:
  using Callback = std::function<void(Wake)>;

  Scheduler();
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler() { stop(); }

  [[nodiscard]] ThreadPool& pool() { return pool_; }
  void post(std::function<void()> job) { pool_.post(std::move(job)); }
  void after(std::chrono::milliseconds delay, Callback callback);

  // Runs `callback` once a version beyond `seen` has been announced, even if that was before this call.
  void on_change(std::uint64_t seen, std::chrono::milliseconds timeout, Callback callback);
  void announce(std::uint64_t version);

  // Runs all that waits, now or later, with Wake::kStopping. Returns when every job has ended.
  void stop();

 private:
  using Clock = std::chrono::steady_clock;

  struct Waiter {
    std::uint64_t seen;
    Wake at_deadline;
    Callback callback;
  };

  void add(std::chrono::milliseconds time, Waiter waiter);
  void release(Waiter& waiter, Wake why);
  void keep_time(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any has_news_;
  std::multimap<Clock::time_point, Waiter> waiters_;
  std::uint64_t version_ = 0;
  bool is_stopping_ = false;
  ThreadPool pool_{kMaxHandlerThreads};
  std::jthread clock_;
};

}  // namespace runboard::host
