// Reduces a line to what a chart of some width can show, without losing an extreme.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

namespace runboard {

// The bin of a step, where bins are `width` steps wide and start at multiples of that.
[[nodiscard]] constexpr std::int64_t bin_of_step(std::int64_t step, std::uint64_t width) {
  // Complementing rounds negative steps down, and cannot overflow.
  const auto quotient = static_cast<std::int64_t>(static_cast<std::uint64_t>(step < 0 ? ~step : step) / width);
  return step < 0 ? ~quotient : quotient;
}

// Finds the positions that decide how a stretch of values is drawn: the first, lowest, highest and last finite value,
// and the first and last non-finite one. The landmarks of two stretches together are among those of each, so a
// summarised stretch never has to be read again.
class Landmarks {
 public:
  static constexpr std::size_t kMost = 6;

  // Positions must ascend.
  void add(std::uint64_t position, double value) {
    if (!std::isfinite(value)) [[unlikely]] {
      positions_[kFirstOdd] = std::min(positions_[kFirstOdd], position);
      positions_[kLastOdd] = position;
      return;
    }
    positions_[kFirst] = std::min(positions_[kFirst], position);
    positions_[kLast] = position;
    if (value < lowest_) {
      lowest_ = value;
      positions_[kLowest] = position;
    }
    if (value > highest_) {
      highest_ = value;
      positions_[kHighest] = position;
    }
  }

  // Calls `visit(position)` for each landmark once, in ascending order, and starts afresh.
  void drain(const auto& visit) {
    auto sorted = std::exchange(*this, {}).positions_;
    std::ranges::sort(sorted);
    std::uint64_t previous = kNone;
    for (const auto position : sorted) {
      if (position != kNone && position != previous) visit(position);
      previous = position;
    }
  }

 private:
  enum Role : std::uint8_t { kFirst, kLowest, kHighest, kLast, kFirstOdd, kLastOdd };
  static constexpr auto kNone = std::numeric_limits<std::uint64_t>::max();

  std::array<std::uint64_t, kMost> positions_{kNone, kNone, kNone, kNone, kNone, kNone};
  double lowest_ = std::numeric_limits<double>::infinity();
  double highest_ = -std::numeric_limits<double>::infinity();
};

}  // namespace runboard
