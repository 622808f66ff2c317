// The numbered messages that browsers read. Reading consumes nothing, and only the oldest are ever dropped.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "bounds.h"
#include "runboard/http.h"

namespace runboard::debugger {

class MessageLog {
 public:
  // Which is also the number of the last message.
  [[nodiscard]] std::uint64_t count() const { return count_; }

  void append(std::string message) {
    bytes_ += message.capacity();
    kept_.push_back(std::move(message));
    ++count_;
    for (; bytes_ > kMaxMessageLogBytes && kept_.size() > 1; kept_.pop_front()) bytes_ -= kept_.front().capacity();
  }

  // Nothing if it is still to come. Throws NotFound if it has been dropped.
  [[nodiscard]] std::optional<std::string> at(std::uint64_t position) const {
    if (position > count_) return std::nullopt;
    const auto first = count_ - kept_.size() + 1;
    if (position >= first) return kept_[position - first];
    throw NotFound("message " + std::to_string(position) + " is no longer kept; the oldest is " +
                   std::to_string(first));
  }

 private:
  std::deque<std::string> kept_;
  std::uint64_t count_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace runboard::debugger
