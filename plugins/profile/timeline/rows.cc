#include "timeline/rows.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace runboard::profile::timeline {
namespace {

// Gives each event its row. They must come by start, and the longer first.
class Dealer {
 public:
  [[nodiscard]] Index deal(Time start, Time end) {
    while (depth_ > 0 && busy_until_[depth_ - 1] <= start) --depth_;
    const bool nests = depth_ == 0 || end <= busy_until_[depth_ - 1];
    return take(nests ? depth_ : first_free(start), end);
  }

  // Before its turn, so that the events that come until then go below it.
  [[nodiscard]] Index deal_early(Time start, Time end) { return take(first_free(start), end); }

 private:
  Index take(Index row, Time end) {
    if (row == busy_until_.size()) {
      busy_until_.push_back(end);
      waking_.emplace(end, row);
    }
    busy_until_[row] = end;
    depth_ = std::max(depth_, row + 1);
    return row;
  }

  // Each row is in one of the two heaps. They are brought up to date only here, so that nesting costs nothing.
  [[nodiscard]] Index first_free(Time now) {
    for (; !waking_.empty() && waking_.top().first <= now; waking_.pop()) perhaps_free_.push(waking_.top().second);
    for (; !perhaps_free_.empty(); perhaps_free_.pop()) {
      const Index row = perhaps_free_.top();
      if (busy_until_[row] <= now) return row;
      waking_.emplace(busy_until_[row], row);
    }
    return depth_;
  }

  std::vector<Time> busy_until_;
  Index depth_ = 0;  // The rows from this one on are free.
  MinHeap<std::pair<Time, Index>> waking_;
  MinHeap<Index> perhaps_free_;
};

// An event that begins within shorter ones and outlasts them, as a PyTorch annotation does the Python call that opens
// it. It belongs above them.
struct Overtaking {
  auto operator<=>(const Overtaking&) const = default;

  Index outermost;
  Index event;
};

std::vector<Overtaking> overtakings_in(const Events& events, Index first_event, Index end_event) {
  std::vector<Overtaking> found;
  std::vector<Index> open;
  for (Index event = first_event; event < end_event; ++event) {
    Index outermost = kNone;
    for (; !open.empty(); open.pop_back()) {
      if (events.end(open.back()) <= events.start[event]) continue;
      if (events.duration[open.back()] >= events.duration[event]) break;
      outermost = open.back();
    }
    if (outermost != kNone) found.push_back({.outermost = outermost, .event = event});
    open.push_back(event);
  }
  std::ranges::sort(found);
  return found;
}

// Each event's row, from `first_event` on.
std::vector<Index> deal_all(const Events& events, Index first_event, Index end_event) {
  Dealer dealer;
  std::vector<Index> rows(end_event - first_event, kNone);
  const auto overtakings = overtakings_in(events, first_event, end_event);
  auto early = overtakings.begin();
  for (Index event = first_event; event < end_event; ++event) {
    for (; early != overtakings.end() && early->outermost == event; ++early) {
      rows[early->event - first_event] = dealer.deal_early(events.start[early->event], events.end(early->event));
    }
    if (Index& row = rows[event - first_event]; row == kNone) row = dealer.deal(events.start[event], events.end(event));
  }
  return rows;
}

}  // namespace

Row touching(const Events& events, Row row, Time from, Time to) {
  const auto first = std::partition_point(row.begin(), row.end(), [&](Index each) { return events.end(each) < from; });
  return {first, std::partition_point(first, row.end(), [&](Index each) { return events.start[each] <= to; })};
}

Rows::Rows(const Events& events, Index first_event, Index end_event)
    : events_(end_event - first_event), row_starts_{0} {
  const auto rows = deal_all(events, first_event, end_event);
  for (const Index row : rows) {
    if (row >= size()) row_starts_.resize(row + 2);
    ++row_starts_[row + 1];
  }
  std::partial_sum(row_starts_.begin(), row_starts_.end(), row_starts_.begin());
  std::vector<Index> next = row_starts_;
  for (Index event = first_event; event < end_event; ++event) events_[next[rows[event - first_event]]++] = event;
}

Row Rows::operator[](Index row) const {
  return row < size() ? all().subspan(row_starts_[row], row_starts_[row + 1] - row_starts_[row]) : Row{};
}

Index Rows::row_of(Index event) const {
  Index row = 0;
  while (row < size() && !std::ranges::binary_search((*this)[row], event)) ++row;
  return row;
}

std::optional<Rows::Place> Rows::at(const Events& events, Time time) const {
  std::optional<Place> ending;
  for (Index row = size(); row-- > 0;) {
    const Row found = touching(events, (*this)[row], time, time);
    if (found.empty()) continue;
    const Place place{.event = found.back(), .row = row};
    if (events.end(place.event) > time) return place;
    if (!ending) ending = place;
  }
  return ending;
}

RowsBelow::RowsBelow(const Events& events, const Rows& rows, Index row) : events_(&events), rows_(&rows) {
  for (Index below = row + 1; below < rows.size(); ++below) waking_.emplace(kMinTime, below);
}

bool RowsBelow::are_busy_at(Time time) {
  while (busy_until_ <= time && !waking_.empty() && waking_.top().first <= time) {
    const Index number = waking_.top().second;
    waking_.pop();
    const Row row = (*rows_)[number];
    const auto next = std::ranges::partition_point(row, [&](Index each) { return events_->start[each] <= time; });
    if (next != row.begin()) busy_until_ = std::max(busy_until_, events_->end(next[-1]));
    if (next != row.end()) waking_.emplace(events_->start[*next], number);
  }
  return busy_until_ > time;
}

}  // namespace runboard::profile::timeline
