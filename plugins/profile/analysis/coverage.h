// Sets of moments, for the question "during how much of this step did that happen?".
#pragma once

#include <vector>

#include "trace/trace.h"

namespace runboard::profile::analysis {

struct Interval {
  [[nodiscard]] Time length() const { return end - start; }

  Time start = 0;
  Time end = 0;
};

using Intervals = std::vector<Interval>;

[[nodiscard]] inline Interval interval_of(const Trace& trace, Index event) {
  return {trace.events.start[event], trace.events.end(event)};
}

// A union of intervals.
class Coverage {
 public:
  Coverage() = default;
  // In any order, and they may overlap.
  explicit Coverage(Intervals intervals);

  // Ascending, with a gap between any two.
  [[nodiscard]] const Intervals& intervals() const { return intervals_; }
  [[nodiscard]] bool empty() const { return intervals_.empty(); }
  // From the first moment to the last.
  [[nodiscard]] Interval extent() const;
  [[nodiscard]] Time length() const { return lengths_.empty() ? 0 : lengths_.back(); }
  // Takes logarithmic time.
  [[nodiscard]] Time length_in(Interval window) const {
    return length_before(window.end) - length_before(window.start);
  }

  [[nodiscard]] Coverage with(const Coverage& other) const;
  [[nodiscard]] Coverage without(const Coverage& other) const;

 private:
  [[nodiscard]] Time length_before(Time time) const;

  Intervals intervals_;
  std::vector<Time> lengths_;  // Of each interval and all before it.
};

}  // namespace runboard::profile::analysis
