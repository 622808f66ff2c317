#include "analysis/coverage.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace runboard::profile::analysis {

Coverage::Coverage(Intervals intervals) : intervals_(std::move(intervals)) {
  if (!std::ranges::is_sorted(intervals_, {}, &Interval::start)) std::ranges::sort(intervals_, {}, &Interval::start);
  std::size_t kept = 0;
  for (const Interval next : intervals_) {
    if (next.length() <= 0) continue;
    if (kept > 0 && next.start <= intervals_[kept - 1].end) {
      intervals_[kept - 1].end = std::max(intervals_[kept - 1].end, next.end);
    } else {
      intervals_[kept++] = next;
    }
  }
  intervals_.resize(kept);
  lengths_.reserve(kept);
  for (const Interval& interval : intervals_) lengths_.push_back(length() + interval.length());
}

Interval Coverage::extent() const {
  return empty() ? Interval{} : Interval{intervals_.front().start, intervals_.back().end};
}

Time Coverage::length_before(Time time) const {
  const auto begun =
      static_cast<std::size_t>(std::ranges::upper_bound(intervals_, time, {}, &Interval::start) - intervals_.begin());
  return begun == 0 ? 0 : lengths_[begun - 1] - std::max<Time>(intervals_[begun - 1].end - time, 0);
}

Coverage Coverage::with(const Coverage& other) const {
  Intervals both;
  both.reserve(intervals_.size() + other.intervals_.size());
  std::ranges::merge(intervals_, other.intervals_, std::back_inserter(both), {}, &Interval::start, &Interval::start);
  return Coverage(std::move(both));
}

Coverage Coverage::without(const Coverage& other) const {
  Intervals left;
  for (Interval rest : intervals_) {
    auto hole = std::ranges::upper_bound(other.intervals_, rest.start, {}, &Interval::end);
    for (; hole != other.intervals_.end() && hole->start < rest.end; ++hole) {
      left.push_back({rest.start, hole->start});
      rest.start = hole->end;
    }
    left.push_back(rest);
  }
  return Coverage(std::move(left));
}

}  // namespace runboard::profile::analysis
