// The pauses between tries of something that keeps failing. Each is twice the one before, up to a limit.
#pragma once

#include <algorithm>
#include <chrono>

namespace runboard::detail {

class Backoff {
 public:
  using Duration = std::chrono::milliseconds;

  Backoff(Duration first, Duration longest) : first_(first), longest_(longest) {}

  // After a failure. The other side may have asked for a pause of `at_least`.
  [[nodiscard]] Duration next(Duration at_least = {}) {
    last_ = std::clamp(std::max(2 * last_, at_least), first_, longest_);
    return last_;
  }

  // After a success.
  void reset() { last_ = {}; }

  // Zero until the first failure.
  [[nodiscard]] Duration last() const { return last_; }

 private:
  Duration first_;
  Duration longest_;
  Duration last_{};
};

}  // namespace runboard::detail
