// One track's events, dealt into rows in which none overlaps another, so that a row can be searched by time.
#pragma once

#include <functional>
#include <optional>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "trace/trace.h"

namespace runboard::profile::timeline {

// Both the starts and the ends of its events ascend, and so do their indices.
using Row = std::span<const Index>;

// The part of a row that touches the times from `from` to `to`.
[[nodiscard]] Row touching(const Events& events, Row row, Time from, Time to);

template <typename Value>
using MinHeap = std::priority_queue<Value, std::vector<Value>, std::greater<>>;

class Rows {
 public:
  struct Place {
    Index event;
    Index row;
  };

  // An event goes below those that it lies within. Of two that cross, the longer goes above.
  Rows(const Events& events, Index first_event, Index end_event);

  [[nodiscard]] Index size() const { return static_cast<Index>(row_starts_.size() - 1); }
  // Empty below the last row.
  [[nodiscard]] Row operator[](Index row) const;
  // One row after another.
  [[nodiscard]] std::span<const Index> all() const { return events_; }

  // `event` must be one of these.
  [[nodiscard]] Index row_of(Index event) const;
  // The deepest event that is under way at `time`, or else one that ends then.
  [[nodiscard]] std::optional<Place> at(const Events& events, Time time) const;

 private:
  std::vector<Index> events_;
  std::vector<Index> row_starts_;
};

// The rows below one, for many questions in the order of time. A row is searched again only once it has a new event.
class RowsBelow {
 public:
  RowsBelow(const Events& events, const Rows& rows, Index row);

  // Whether any of their events is under way. The times must ascend.
  [[nodiscard]] bool are_busy_at(Time time);

 private:
  const Events* events_;
  const Rows* rows_;
  Time busy_until_ = kMinTime;
  MinHeap<std::pair<Time, Index>> waking_;  // Each row, by the start of its next event.
};

}  // namespace runboard::profile::timeline
