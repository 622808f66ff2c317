// How long background work pauses: after a failure, and between rounds that succeed.
#pragma once

#include <algorithm>
#include <chrono>

namespace runboard::detail {

// Keeps repeated work to a share of the time: the pause after a round is `factor` times as long as the round took.
struct Throttle {
  using Duration = std::chrono::steady_clock::duration;

  [[nodiscard]] Duration pause_after(Duration work) const { return std::clamp(factor * work, shortest, longest); }

  int factor;
  Duration shortest{};
  Duration longest = Duration::max();
};

// Each pause after a failure is twice the one before, up to a limit.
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
