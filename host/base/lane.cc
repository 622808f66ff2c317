#include "host/base/lane.h"

#include <utility>

#include "host/base/threads.h"

namespace runboard::host {

void Lane::run(Job job) {
  if (enter(job)) work_from(std::move(job));
}

void Lane::post(Job job) {
  if (enter(job)) pool_->post([this, job = std::move(job)]() mutable { work_from(std::move(job)); });
}

std::size_t Lane::waiting_count() {
  const std::scoped_lock lock(mutex_);
  return waiting_.size();
}

bool Lane::enter(Job& job) {
  const std::scoped_lock lock(mutex_);
  if (running_ == width_) {
    waiting_.push_back(std::move(job));
    return false;
  }
  ++running_;
  return true;
}

void Lane::work_from(Job job) {
  while (job) {
    try {
      std::exchange(job, nullptr)();
    } catch (...) {
      log_failed_work();
    }
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty()) {
      --running_;
    } else {
      job = std::move(waiting_.front());
      waiting_.pop_front();
    }
  }
}

}  // namespace runboard::host
