// Runs jobs in the order they came. A thread is started whenever all others are busy, up to a limit, so below that
// limit a slow job delays no other. After a rush, the spare threads end.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace runboard::host {

enum class Priority : std::uint8_t { kNormal, kBackground };

class ThreadPool {
 public:
  // It has a thread from the start, so that jobs run even if no other can be had. Throws StartupError.
  explicit ThreadPool(std::size_t max_threads, Priority priority = Priority::kNormal);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  // Runs the jobs that are left first.
  ~ThreadPool();

  void post(std::function<void()> job);

  // How many more threads each job could use, were the limit shared out evenly.
  [[nodiscard]] std::size_t spare_threads_per_job();

  // Returns when no job is waiting or running.
  void drain();

 private:
  using Clock = std::chrono::steady_clock;

  // These need the lock.
  void add_thread();
  [[nodiscard]] bool has_spare_threads() const;
  // Returns false if this thread is to end instead.
  [[nodiscard]] bool wait_for_job(std::unique_lock<std::mutex>& lock);

  void work();

  std::size_t max_threads_;
  Priority priority_;
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable is_drained_;
  std::deque<std::function<void()>> jobs_;
  std::size_t unfinished_ = 0;
  Clock::time_point last_rush_;
  bool has_warned_ = false;
  bool is_closing_ = false;
  // Last, so that they are joined while the rest still exists.
  std::jthread ended_;
  std::list<std::jthread> threads_;
};

}  // namespace runboard::host
