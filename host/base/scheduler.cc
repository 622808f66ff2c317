#include "host/base/scheduler.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "host/base/threads.h"

namespace runboard::host {

Scheduler::Scheduler() : clock_(start_thread([this](const std::stop_token& stop) { keep_time(stop); })) {}

void Scheduler::after(std::chrono::milliseconds delay, Callback callback) {
  constexpr auto kNoVersion = std::numeric_limits<std::uint64_t>::max();
  add(delay, {.seen = kNoVersion, .at_deadline = Wake::kReady, .callback = std::move(callback)});
}

void Scheduler::on_change(std::uint64_t seen, std::chrono::milliseconds timeout, Callback callback) {
  add(timeout, {.seen = seen, .at_deadline = Wake::kTimeout, .callback = std::move(callback)});
}

// The clock's thread does the releasing: a handler's thread that a reader started would keep the reader's low priority.
void Scheduler::announce(std::uint64_t version) {
  const std::scoped_lock lock(mutex_);
  version_ = std::max(version_, version);
  const auto is_due = [this](const auto& entry) { return entry.second.seen < version_; };
  if (std::ranges::any_of(waiters_, is_due)) has_news_.notify_one();
}

void Scheduler::stop() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
    for (auto& [deadline, waiter] : waiters_) release(waiter, Wake::kStopping);
    waiters_.clear();
  }
  pool_.drain();
}

void Scheduler::add(std::chrono::milliseconds time, Waiter waiter) {
  const std::scoped_lock lock(mutex_);
  if (is_stopping_) return release(waiter, Wake::kStopping);
  if (waiter.seen < version_) return release(waiter, Wake::kReady);
  waiters_.emplace(Clock::now() + time, std::move(waiter));
  has_news_.notify_one();
}

void Scheduler::release(Waiter& waiter, Wake why) {
  pool_.post([callback = waiter.callback, why] { callback(why); });
}

void Scheduler::keep_time(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto first_deadline = [this] { return waiters_.empty() ? Clock::time_point::max() : waiters_.begin()->first; };
  while (!stop.stop_requested()) {
    const auto now = Clock::now();
    for (auto entry = waiters_.begin(); entry != waiters_.end();) {
      auto& [deadline, waiter] = *entry;
      const bool is_due = waiter.seen < version_ || deadline <= now;
      if (is_due) release(waiter, waiter.seen < version_ ? Wake::kReady : waiter.at_deadline);
      entry = is_due ? waiters_.erase(entry) : std::next(entry);
    }
    const auto has_news = [&, version = version_, deadline = first_deadline()] {
      return version_ != version || first_deadline() != deadline;
    };
    has_news_.wait_until(lock, stop, std::min(first_deadline(), now + std::chrono::hours(1)), has_news);
  }
}

}  // namespace runboard::host
