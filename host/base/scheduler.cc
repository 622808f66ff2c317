#include "host/base/scheduler.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace runboard::host {

Scheduler::Scheduler() : clock_([this](const std::stop_token& stop) { keep_time(stop); }) {}

void Scheduler::after(std::chrono::milliseconds delay, Callback callback) {
  constexpr auto kNoVersion = std::numeric_limits<std::uint64_t>::max();
  add(delay, {.seen = kNoVersion, .at_deadline = Wake::kReady, .callback = std::move(callback)});
}

void Scheduler::on_change(std::uint64_t seen, std::chrono::milliseconds timeout, Callback callback) {
  add(timeout, {.seen = seen, .at_deadline = Wake::kTimeout, .callback = std::move(callback)});
}

void Scheduler::announce(std::uint64_t version) {
  const std::scoped_lock lock(mutex_);
  version_ = std::max(version_, version);
  for (auto entry = waiters_.begin(); entry != waiters_.end();) {
    if (entry->second.seen < version_) {
      release(entry->second, Wake::kReady);
      entry = waiters_.erase(entry);
    } else {
      ++entry;
    }
  }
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
  deadline_moved_.notify_one();
}

void Scheduler::release(Waiter& waiter, Wake why) {
  pool_.post([callback = std::move(waiter.callback), why] { callback(why); });
}

void Scheduler::keep_time(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (deadline_moved_.wait(lock, stop, [this] { return !waiters_.empty(); }) && !stop.stop_requested()) {
    const auto first = waiters_.begin();
    if (const auto deadline = first->first; deadline > Clock::now()) {
      deadline_moved_.wait_until(lock, stop, deadline,
                                 [&] { return waiters_.empty() || waiters_.begin()->first != deadline; });
    } else {
      release(first->second, first->second.at_deadline);
      waiters_.erase(first);
    }
  }
}

}  // namespace runboard::host
