#include "host/base/thread_pool.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "host/base/log.h"
#include "runboard/interop.h"

namespace runboard::host {

constexpr int kBackgroundNiceness = 5;

ThreadPool::~ThreadPool() {
  drain();
  const std::scoped_lock lock(mutex_);
  is_closing_ = true;
  has_work_.notify_all();
}

void ThreadPool::post(std::function<void()> job) {
  const std::scoped_lock lock(mutex_);
  if (unfinished_ >= threads_.size() && threads_.size() < max_threads_) {
    try {
      threads_.emplace_back([this] { work(); });
    } catch (const std::system_error&) {
      // Shared machines cap a user's threads. The job can wait for one that we have.
      if (threads_.empty()) throw;
    }
  }
  jobs_.push_back(std::move(job));
  ++unfinished_;
  has_work_.notify_one();
}

std::size_t ThreadPool::spare_threads_per_job() {
  const std::scoped_lock lock(mutex_);
  return std::max<std::size_t>(max_threads_ / std::max<std::size_t>(unfinished_, 1), 1) - 1;
}

void ThreadPool::drain() {
  std::unique_lock lock(mutex_);
  is_drained_.wait(lock, [this] { return unfinished_ == 0; });
}

void ThreadPool::work() {
  // On Linux this is for the one thread. It then gets a third of what a normal one does, and so is never starved.
  if (priority_ == Priority::kBackground) {
    ::setpriority(PRIO_PROCESS, 0, ::getpriority(PRIO_PROCESS, static_cast<id_t>(::getpid())) + kBackgroundNiceness);
  }
  std::unique_lock lock(mutex_);
  while (true) {
    has_work_.wait(lock, [this] { return !jobs_.empty() || is_closing_; });
    if (jobs_.empty()) return;
    auto job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    try {
      job();
    } catch (...) {
      log_error("a background job failed: " + current_exception_message());
    }
    job = nullptr;  // What it holds may post when it is released.
    lock.lock();
    if (--unfinished_ == 0) is_drained_.notify_all();
  }
}

std::size_t usable_cores() {
  cpu_set_t allowed{};
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<std::size_t>(CPU_COUNT(&allowed));
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace runboard::host
