#include "host/base/thread_pool.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "host/base/log.h"
#include "host/base/startup_error.h"
#include "host/base/threads.h"

namespace runboard::host {

constexpr int kBackgroundNiceness = 5;
constexpr std::size_t kKeptIdleThreads = 4;
constexpr std::chrono::seconds kIdleTime{1};

ThreadPool::ThreadPool(std::size_t max_threads, Priority priority) : max_threads_(max_threads), priority_(priority) {
  const std::scoped_lock lock(mutex_);
  add_thread();
}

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
      add_thread();
    } catch (const StartupError& error) {
      const bool had_warned = std::exchange(has_warned_, true);
      if (!had_warned) log_warning(std::string(error.what()) + "; work will take turns");
    }
  }
  jobs_.push_back(std::move(job));
  ++unfinished_;
  if (!has_spare_threads()) last_rush_ = Clock::now();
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

void ThreadPool::add_thread() {
  std::list<std::jthread> added(1);  // First, since a thread that could not be stored would be joined under the lock.
  added.front() = start_thread([this](const std::stop_token& /*stop*/) { work(); });
  threads_.splice(threads_.end(), added);
}

bool ThreadPool::has_spare_threads() const { return threads_.size() > unfinished_ + kKeptIdleThreads; }

bool ThreadPool::wait_for_job(std::unique_lock<std::mutex>& lock) {
  while (jobs_.empty()) {
    if (is_closing_) return false;
    if (has_spare_threads() && Clock::now() - last_rush_ >= kIdleTime) {
      const auto self = std::ranges::find(threads_, std::this_thread::get_id(), &std::jthread::get_id);
      ended_ = std::move(*self);  // Joins the one that ended before.
      threads_.erase(self);
      return false;
    }
    if (threads_.size() > kKeptIdleThreads) {
      has_work_.wait_for(lock, kIdleTime);
    } else {
      has_work_.wait(lock);
    }
  }
  return true;
}

void ThreadPool::work() {
  // On Linux this is for the one thread. It then gets a third of what a normal one does, and so is never starved.
  if (priority_ == Priority::kBackground) {
    ::setpriority(PRIO_PROCESS, 0, ::getpriority(PRIO_PROCESS, static_cast<id_t>(::getpid())) + kBackgroundNiceness);
  }
  std::unique_lock lock(mutex_);
  while (wait_for_job(lock)) {
    auto job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    try {
      job();
    } catch (...) {
      log_failed_work();
    }
    job = nullptr;  // What it holds may post when it is released.
    lock.lock();
    --unfinished_;
    if (unfinished_ == 0) is_drained_.notify_all();
  }
}

}  // namespace runboard::host
