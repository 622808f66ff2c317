#include "timeline/event.h"

#include <algorithm>
#include <ranges>
#include <string_view>
#include <vector>

#include "trace/arguments.h"

namespace runboard::profile::timeline {
namespace {

constexpr std::size_t kMaxListedFlows = 100;

class EventWriter {
 public:
  EventWriter(const Layout& layout, Index event)
      : layout_(layout),
        events_(layout.trace.events),
        event_(event),
        track_(layout.trace.track_of(event)),
        row_(rows().row_of(event)),
        start_(events_.start[event]),
        end_(events_.end(event)) {}

  void write(Json& json) const {
    const Trace& trace = layout_.trace;
    const Kind& kind = trace.kind_of(event_);
    write_place(json, layout_, event_);
    json.field("long_name", kind.long_name).field("self", self_time());
    json.field("category", kind.category.empty() && kind.op != kNone ? trace.ops[kind.op].category : kind.category);
    if (kind.hlo_module != kNone) {
      json.key("hlo").object([&] {
        json.field("module", trace.hlo_modules[kind.hlo_module].name).field("instruction", kind.hlo_instruction);
      });
    }
    write_relatives(json);
    write_totals_by_name(json.key("same_name"));
    write_flows(json.key("flows_in"), layout_.flows_by_arrival, &Flow::to, &Flow::from);
    write_flows(json.key("flows_out"), std::views::iota(Index{0}, static_cast<Index>(trace.flows.size())), &Flow::from,
                &Flow::to);
    Arguments(trace, event_).write(json.key("args"));
  }

 private:
  [[nodiscard]] const Rows& rows() const { return layout_.tracks[track_]; }

  [[nodiscard]] bool contains(Index outer, Index inner) const {
    return events_.start[outer] <= events_.start[inner] && events_.end(inner) <= events_.end(outer);
  }

  [[nodiscard]] auto children() const {
    return std::views::filter(touching(events_, rows()[row_ + 1], start_, end_),
                              [this](Index below) { return contains(event_, below); });
  }

  [[nodiscard]] Time self_time() const {
    Time self = end_ - start_;
    for (const Index child : children()) self -= events_.duration[child];
    return self;
  }

  void write_other(Json& json, std::string_view key, Index other) const {
    json.key(key).object([&] { write_place(json, layout_, other); });
  }

  void write_relatives(Json& json) const {
    const Row above = row_ == 0 ? Row{} : touching(events_, rows()[row_ - 1], start_, start_);
    if (!above.empty() && contains(above.back(), event_)) write_other(json, "parent", above.back());
    if (auto below = children(); !below.empty()) write_other(json, "child", below.front());
    const Row row = rows()[row_];
    const auto place = std::ranges::lower_bound(row, event_);
    if (place != row.begin()) write_other(json, "previous", place[-1]);
    if (place + 1 != row.end()) write_other(json, "next", place[1]);
  }

  void write_totals_by_name(Json& json) const {
    const TotalsByName::Group& group = layout_.totals_by_name.of(layout_.trace, layout_.trace.tracks[track_], event_);
    json.object([&] {
      json.field("count", group.count).field("total", group.total);
      write_other(json, "longest", group.longest);
    });
  }

  // The far ends of the flows whose near end is in this event. `order` has all flows by the time of the near end.
  void write_flows(Json& json, const auto& order, Moment Flow::* near, Moment Flow::* far) const {
    const auto& flows = layout_.trace.flows;
    const auto time_of = [&](Index flow) { return (flows[flow].*near).time; };
    const auto last = std::ranges::upper_bound(order, end_, {}, time_of);
    RowsBelow below(events_, rows(), row_);
    const auto at_end = rows().at(events_, end_);
    const auto holds = [&](const Moment& moment) {
      if (moment.track != track_) return false;
      return moment.time < end_ ? !below.are_busy_at(moment.time) : at_end && at_end->event == event_;
    };
    std::vector<Moment> ends;
    std::size_t count = 0;
    for (auto flow = std::ranges::lower_bound(order, start_, {}, time_of); flow != last; ++flow) {
      if (!holds(flows[*flow].*near)) continue;
      ++count;
      if (count <= kMaxListedFlows) ends.push_back(flows[*flow].*far);
    }
    write_ends(json, ends, count - ends.size());
  }

  // Finding an end's event takes a search of every row, so those that are not listed are only counted.
  void write_ends(Json& json, const std::vector<Moment>& ends, std::size_t unlisted) const {
    std::size_t count = unlisted;
    json.object([&] {
      json.key("ends").array([&] {
        for (const Moment& moment : ends) {
          const auto other = layout_.tracks[moment.track].at(events_, moment.time);
          if (!other) continue;
          ++count;
          json.object([&] { write_place(json, layout_, other->event); });
        }
      });
      json.field("count", count);
    });
  }

  const Layout& layout_;
  const Events& events_;
  Index event_;
  Index track_;
  Index row_;
  Time start_;
  Time end_;
};

}  // namespace

void write_place(Json& json, const Layout& layout, Index event) {
  const Trace& trace = layout.trace;
  const Index track = trace.track_of(event);
  json.field("id", event).field("name", trace.kind_of(event).name);
  json.field("lane", track).field("row", layout.tracks[track].row_of(event));
  json.field("start", trace.events.start[event] - trace.begin).field("duration", trace.events.duration[event]);
}

Json event_json(const Layout& layout, Index event) {
  Json json;
  json.object([&] { EventWriter(layout, event).write(json); });
  return json;
}

}  // namespace runboard::profile::timeline
