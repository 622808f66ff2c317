#include "updates.h"

#include <utility>

namespace runboard::debugger {

using namespace std::chrono_literals;

void Updates::publish() {
  ++version_;
  const std::scoped_lock lock(mutex_);
  try_waiting_after(0ms, is_wake_scheduled_);
}

void Updates::await(Exchange& exchange, Attempt attempt) {
  std::list<Poll> polls;
  polls.push_back({.exchange = std::move(exchange), .attempt = std::move(attempt)});
  try_all(std::move(polls));
}

void Updates::stop() {
  const std::scoped_lock lock(mutex_);
  is_stopped_ = true;
  for (Poll& poll : waiting_) poll.exchange.fail(503, "runboard is stopping");
  waiting_.clear();
}

void Updates::try_all(std::list<Poll> polls) {
  const auto seen = version();
  for (Poll& poll : polls) {
    poll.exchange.guard([&] {
      if (const auto answer = poll.attempt()) poll.exchange.respond(*answer);
    });
  }
  polls.remove_if([](const Poll& poll) { return poll.exchange.is_cancelled(); });

  const std::scoped_lock lock(mutex_);
  if (is_stopped_) return;
  waiting_.splice(waiting_.end(), polls);
  // A change while they were being tried did not find them waiting.
  if (version() != seen) try_waiting_after(0ms, is_wake_scheduled_);
  try_waiting_after(1s, is_tick_scheduled_);
}

void Updates::try_waiting_after(std::chrono::milliseconds delay, bool& is_scheduled) {
  if (waiting_.empty() || is_scheduled) return;
  is_scheduled = true;
  host_.post(delay, [this, &is_scheduled](Wake why) {
    if (why == Wake::kStopping) return;
    std::unique_lock lock(mutex_);
    is_scheduled = false;
    auto polls = std::exchange(waiting_, {});
    lock.unlock();
    try_all(std::move(polls));
  });
}

}  // namespace runboard::debugger
