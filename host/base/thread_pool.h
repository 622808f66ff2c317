// Runs jobs in the order they came. A thread is started whenever all others are busy, up to a limit, so below that
// limit a slow job delays no other.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace runboard::host {

enum class Priority : std::uint8_t { kNormal, kBackground };

class ThreadPool {
 public:
  explicit ThreadPool(std::size_t max_threads, Priority priority = Priority::kNormal)
      : max_threads_(max_threads), priority_(priority) {}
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
  void work();

  std::size_t max_threads_;
  Priority priority_;
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable is_drained_;
  std::deque<std::function<void()>> jobs_;
  std::size_t unfinished_ = 0;
  bool is_closing_ = false;
  std::vector<std::jthread> threads_;  // Last, so that they are joined while the rest still exists.
};

// The cores that this process may use, which under a batch scheduler are fewer than the machine has.
[[nodiscard]] std::size_t usable_cores();

}  // namespace runboard::host
