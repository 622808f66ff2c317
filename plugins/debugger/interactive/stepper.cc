#include "interactive/stepper.h"

#include <chrono>
#include <utility>

#include "stream/stream_error.h"

namespace runboard::debugger {

void Stepper::hold(Stop stop, const std::function<bool()>& is_gone) {
  std::unique_lock lock(mutex_);
  Held held{.stop = &stop, .is_gone = &is_gone, .position = log_.count() + 1};
  if (stop.key) tensors_->add(*stop.key, stop.device, held.position, stop.value);
  log_.append(std::move(stop.message));
  has_goal_met_program_ = true;
  check_goal(stop);
  updates_->publish();
  if (goal_ || is_closed_) return;

  waiting_.push_back(&held);
  // gRPC's blocking API tells of a cancellation only when asked.
  constexpr std::chrono::milliseconds kCheckInterval{100};
  while (!held.is_released && !is_gone()) released_.wait_for(lock, kCheckInterval);
  if (held.is_released) return;
  waiting_.remove(&held);
  throw StreamError(rpc::Code::kCancelled, "the program went away while it was held at " +
                                               (stop.key ? stop.key->tensor_name() : "the start of a run"));
}

void Stepper::check_goal(const Stop& stop) {
  if (!goal_) return;
  std::optional<std::string> reason;
  if (!stop.key) {
    reason = goal_->see_run_start();
  } else if (const auto& stats = stop.value->stats) {
    reason = goal_->see_tensor(*stop.key, *stats);
  }
  if (!reason) return;
  outcome_ = {.text = *reason, .watch_key = stop.key ? std::optional(stop.key->text()) : std::nullopt};
  goal_.reset();
}

void Stepper::acknowledge(std::optional<std::uint64_t> position) {
  const std::scoped_lock lock(mutex_);
  // A program that has just died must not take the turn of one that lives.
  waiting_.remove_if([](const Held* held) { return (*held->is_gone)(); });
  if (waiting_.empty() || (position && position != waiting_.front()->position)) return;
  waiting_.front()->is_released = true;
  waiting_.pop_front();
  outcome_.reset();
  released_.notify_all();
  updates_->publish();
}

void Stepper::pursue(std::optional<Goal> goal) {
  const std::scoped_lock lock(mutex_);
  goal_ = std::move(goal);
  if (goal_) {
    outcome_.reset();
    has_goal_met_program_ = !waiting_.empty();
    for (Held* held : std::exchange(waiting_, {})) held->is_released = true;
    released_.notify_all();
  }
  updates_->publish();
}

void Stepper::meet_new_program() {
  const std::scoped_lock lock(mutex_);
  if (goal_ && !has_goal_met_program_) return;
  goal_.reset();
  outcome_ = {.text = "A new program has started.", .watch_key = std::nullopt};
}

void Stepper::give_up(std::string reason) {
  const std::scoped_lock lock(mutex_);
  goal_.reset();
  outcome_ = {.text = std::move(reason), .watch_key = std::nullopt};
}

bool Stepper::looks_everywhere() const {
  const std::scoped_lock lock(mutex_);
  return goal_ && goal_->looks_everywhere();
}

void Stepper::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  for (Held* held : std::exchange(waiting_, {})) held->is_released = true;
  released_.notify_all();
}

bool Stepper::is_closed() const {
  const std::scoped_lock lock(mutex_);
  return is_closed_;
}

std::optional<std::string> Stepper::message_at(std::uint64_t position) const {
  const std::scoped_lock lock(mutex_);
  return log_.at(position);
}

void Stepper::write_stop(Json& json, const Held& held) {
  const Stop& stop = *held.stop;
  const char* tensor_kind = stop.is_breakpoint ? "breakpoint" : "watch";
  json.object([&] {
    json.field("pos", held.position).field("kind", stop.key ? tensor_kind : "run").field("run_key", stop.run_key);
    if (!stop.key) return;
    stop.key->write_fields(json.field("device_name", stop.device).field("watch_key", stop.key->text()));
  });
}

void Stepper::write_status(Json& json) const {
  const std::scoped_lock lock(mutex_);
  json.field("message_count", log_.count()).field("waiting", waiting_.size());
  if (waiting_.empty()) {
    json.field("stop", nullptr);
  } else {
    write_stop(json.key("stop"), *waiting_.front());
  }
  if (goal_) {
    goal_->write(json.key("continuing"));
  } else {
    json.field("continuing", nullptr);
  }
  if (outcome_) {
    json.key("outcome").object([&] { json.field("text", outcome_->text).field("watch_key", outcome_->watch_key); });
  } else {
    json.field("outcome", nullptr);
  }
}

}  // namespace runboard::debugger
