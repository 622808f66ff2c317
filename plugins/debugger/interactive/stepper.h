// Holds each stream at its latest message until a browser lets it go on. Any thread may call it.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "interactive/gates.h"
#include "interactive/goal.h"
#include "interactive/message_log.h"
#include "stream/event_stream.h"
#include "tensors/tensor_store.h"
#include "updates.h"

namespace runboard::debugger {

// A run's start or a tensor, at which a stream stops.
struct Stop {
  std::string message;  // For the log.
  RunKey run_key;
  // Of a tensor.
  std::optional<WatchKey> key{};
  std::string device{};
  TensorStore::Entry value{};
  bool is_breakpoint = false;
};

class Stepper {
 public:
  Stepper(TensorStore& tensors, Updates& updates) : tensors_(&tensors), updates_(&updates) {}

  // Stores the stop's tensor, logs its message, and blocks until it is acknowledged or close() is called.
  // Throws StreamError if the program goes away first.
  void hold(Stop stop, const std::function<bool()>& is_gone);

  // Lets the stream that has waited longest go on; if a position is given, only from that message.
  // With none waiting it does nothing, so that a surplus cannot release a later stop.
  void acknowledge(std::optional<std::uint64_t> position);
  // Acknowledges everything until the goal is reached. Without one, that ends.
  void pursue(std::optional<Goal> goal);
  // Ends a Continue that was meant for the old program. One that no program has met yet is meant for this one.
  void meet_new_program();
  void give_up(std::string reason);
  [[nodiscard]] bool looks_everywhere() const;

  // Releases every stream, now and later.
  void close();
  [[nodiscard]] bool is_closed() const;

  [[nodiscard]] std::optional<std::string> message_at(std::uint64_t position) const;
  void write_status(Json& json) const;

 private:
  struct Held {
    const Stop* stop = nullptr;
    const std::function<bool()>* is_gone = nullptr;
    std::uint64_t position = 0;
    bool is_released = false;
  };

  struct Outcome {
    std::string text;
    std::optional<std::string> watch_key;
  };

  // Ends the Continue if the stop is its goal.
  void check_goal(const Stop& stop);
  static void write_stop(Json& json, const Held& held);

  TensorStore* tensors_;
  Updates* updates_;
  mutable std::mutex mutex_;
  std::condition_variable released_;
  MessageLog log_;
  std::list<Held*> waiting_;  // The longest first. Each lies on the stack of its stream's thread.
  std::optional<Goal> goal_;
  bool has_goal_met_program_ = false;
  std::optional<Outcome> outcome_;
  bool is_closed_ = false;
};

}  // namespace runboard::debugger
