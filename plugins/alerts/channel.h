// Brings alerts to one receiver, on a thread of its own: each once, in bursts, and again after a failure.
#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "ledger.h"
#include "receiver.h"
#include "runboard/detail/backoff.h"
#include "runboard/detail/durable_file.h"

namespace runboard::alerts {

struct Rules {
  std::vector<std::string> conditions;
  std::string page_url;
  double start_time = 0;  // Of the process.
};

// Any thread may call it.
class Channel {
 public:
  // Each condition has a channel of its own, since processes that share a receiver need not share their conditions.
  // `on_trouble` is called when trouble() may have changed.
  Channel(Host host, Receiver receiver, std::string condition, std::function<void()> on_trouble);

  void offer(const Survey& survey, const Rules& rules);
  [[nodiscard]] bool has_unsent() const;
  // Whether the last few tries have all failed.
  [[nodiscard]] bool keeps_failing() const;
  // A sentence, or nothing.
  [[nodiscard]] std::string trouble() const;

 private:
  using Clock = std::chrono::steady_clock;

  // These four need the lock. The first returns whether this process is the one that alerts the receiver.
  bool take_ledger();
  void save();
  [[nodiscard]] Clock::time_point next_sending() const;
  void note_outcome(const std::optional<Refusal>& refusal, std::size_t count, std::uint64_t dropped);

  void deliver(const std::stop_token& stop);

  Host host_;
  Receiver receiver_;
  std::string condition_;  // Empty in the channel for findings and ends.
  std::function<void()> on_trouble_;

  mutable std::mutex mutex_;
  std::condition_variable_any has_news_;
  std::optional<detail::DurableFile> file_;  // Unless it cannot be used.
  std::optional<Descriptor> lock_;
  bool has_ledger_ = false;
  Ledger ledger_;
  std::string storage_trouble_;
  std::string refusal_;

  Clock::time_point first_news_;  // These two are of the alerts that wait.
  Clock::time_point last_news_;
  Clock::time_point not_before_;
  detail::Backoff backoff_{std::chrono::seconds(1), std::chrono::minutes(5)};
  std::array<std::deque<Clock::time_point>, 2> recent_messages_;  // By whether they had a serious alert.

  std::jthread thread_;
};

}  // namespace runboard::alerts
