// A share of a thread pool. Only so many of its jobs run at once, and the others wait without a thread, so jobs that
// hang hold up no other lane.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>

#include "host/base/thread_pool.h"

namespace runboard::host {

// The pool must be drained before the lane is destroyed.
class Lane {
 public:
  using Job = std::function<void()>;

  Lane(ThreadPool& pool, std::size_t width) : pool_(&pool), width_(width) {}

  // For a thread of the pool. If there is room, it runs the job, and then those that have come to wait.
  void run(Job job);
  // Returns at once.
  void post(Job job);

  [[nodiscard]] std::size_t waiting_count();

 private:
  // Returns false if the job has to wait, and then takes it.
  [[nodiscard]] bool enter(Job& job);
  void work_from(Job job);

  ThreadPool* pool_;
  std::size_t width_;
  std::mutex mutex_;
  std::size_t running_ = 0;
  std::deque<Job> waiting_;
};

}  // namespace runboard::host
