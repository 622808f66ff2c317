#include "timeline/totals.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace runboard::profile::timeline {
namespace {

constexpr std::size_t kMaxNames = 2000;

// In doubles, since a sum of times can overflow.
struct Total {
  void add(const Total& other) {
    count += other.count;
    time += other.time;
    self += other.self;
  }

  std::size_t count = 0;
  double time = 0;
  double self = 0;
};

void add_track(std::vector<Total>& by_kind, const Events& events, const Rows& rows, Time from, Time to) {
  const auto time_inside = [&](Index event) {
    return static_cast<double>(std::min(events.end(event), to) - std::max(events.start[event], from));
  };
  for (Index row = 0; row < rows.size(); ++row) {
    Row below = touching(events, rows[row + 1], from, to);
    for (const Index event : touching(events, rows[row], from, to)) {
      Total total{.count = 1, .time = time_inside(event), .self = time_inside(event)};
      if (total.time == 0 && events.duration[event] > 0) continue;
      for (; !below.empty() && events.end(below.front()) <= events.end(event); below = below.subspan(1)) {
        if (events.start[below.front()] >= events.start[event]) total.self -= time_inside(below.front());
      }
      by_kind[events.kind[event]].add(total);
    }
  }
}

}  // namespace

Json totals_json(const Layout& layout, std::span<const Index> tracks, Time from, Time to) {
  const Trace& trace = layout.trace;
  std::vector<Total> by_kind(trace.kinds.size());
  for (const Index track : tracks) add_track(by_kind, trace.events, layout.tracks[track], from, to);

  std::map<std::string_view, Total> by_name;
  std::size_t count = 0;
  for (Index kind = 0; kind < by_kind.size(); ++kind) {
    if (by_kind[kind].count > 0) by_name[trace.kinds[kind].name].add(by_kind[kind]);
    count += by_kind[kind].count;
  }
  std::vector<std::pair<std::string_view, Total>> rows(by_name.begin(), by_name.end());
  std::ranges::stable_sort(rows, {}, [](const auto& row) { return -row.second.self; });
  rows.resize(std::min(rows.size(), kMaxNames));

  Json json;
  json.object([&] {
    json.field("count", count).field("omitted_names", by_name.size() - rows.size());
    json.key("rows").array([&] {
      for (const auto& row : rows) {
        json.object([&] {
          json.field("name", row.first).field("count", row.second.count);
          json.field("total", row.second.time).field("self", row.second.self);
        });
      }
    });
  });
  return json;
}

}  // namespace runboard::profile::timeline
