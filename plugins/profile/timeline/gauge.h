// A counter whose least and greatest value in any span are found without visiting the samples in it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <vector>

#include "trace/trace.h"

namespace runboard::profile::timeline {

struct Extremes {
  void add(const Extremes& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }

  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
};

class Gauge {
 public:
  // `counter` must outlast it.
  explicit Gauge(const Counter& counter) : counter_(&counter) {
    for (std::size_t count = counter.values.size() / kFanOut; count > 0; count /= kFanOut) {
      std::vector<Extremes> blocks(count);
      for (std::size_t part = 0; part < count * kFanOut; ++part) blocks[part / kFanOut].add(at(levels_.size(), part));
      levels_.push_back(std::move(blocks));
    }
  }

  [[nodiscard]] const Counter& counter() const { return *counter_; }

  // Of the samples from `first` up to `end`.
  [[nodiscard]] Extremes extremes(std::size_t first, std::size_t end) const {
    Extremes found;
    for (std::size_t level = 0; first < end; ++level, first /= kFanOut, end /= kFanOut) {
      while (first < end && first % kFanOut != 0) found.add(at(level, first++));
      while (first < end && end % kFanOut != 0) found.add(at(level, --end));
    }
    return found;
  }

 private:
  static constexpr std::size_t kFanOut = 8;

  // Level 0 is the samples, and each further one sums up whole blocks of the one before.
  [[nodiscard]] Extremes at(std::size_t level, std::size_t index) const {
    return level == 0 ? Extremes{counter_->values[index], counter_->values[index]} : levels_[level - 1][index];
  }

  const Counter* counter_;
  std::vector<std::vector<Extremes>> levels_;
};

}  // namespace runboard::profile::timeline
