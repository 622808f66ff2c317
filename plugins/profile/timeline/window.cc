#include "timeline/window.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace runboard::profile::timeline {
namespace {

// More arrows than this would hide the events, so then there are none.
constexpr std::size_t kMaxFlows = 300;
constexpr std::size_t kMaxNameBytes = 200;

// The names in one answer, each once.
class Names {
 public:
  [[nodiscard]] std::size_t place_of(std::string_view name) {
    const auto [entry, is_new] = places_.try_emplace(shortened(name), all_.size());
    if (is_new) all_.push_back(entry->first);
    return entry->second;
  }

  [[nodiscard]] const std::vector<std::string_view>& all() const { return all_; }

 private:
  static std::string_view shortened(std::string_view name) {
    if (name.size() <= kMaxNameBytes) return name;
    std::size_t length = kMaxNameBytes;
    while (length > 0 && utf8_character_length(name.substr(length)) == 0) --length;
    return name.substr(0, length);
  }

  std::unordered_map<std::string_view, std::size_t> places_;
  std::vector<std::string_view> all_;
};

class WindowWriter {
 public:
  WindowWriter(Json& json, const Layout& layout, const Window& window, const Matches* matches)
      : json_(json), layout_(layout), trace_(layout.trace), window_(window), matches_(matches) {}

  void write(std::span<const LaneRows> lanes) {
    json_.key("lanes").array([&] {
      for (const LaneRows& lane : lanes) json_.object([&] { write_lane(lane); });
    });
    json_.field("names", names_.all());
    write_flows();
  }

 private:
  void write_lane(const LaneRows& asked) {
    json_.field("id", asked.lane).field("first_row", asked.first_row);
    json_.key("rows").array([&] {
      for (Index offset = 0; offset < asked.row_count; ++offset) {
        json_.array([&] { write_row(asked.lane, asked.first_row + offset); });
      }
    });
  }

  void write_row(Index lane, Index row) {
    if (lane < layout_.step_lane()) {
      const auto lit = matches_ != nullptr ? matches_->of_track(lane) : std::span<const Index>();
      write_pieces(pieces_of(trace_.events, layout_.tracks[lane], row, window_, lit),
                   [&](Index event) -> std::string_view { return trace_.kind_of(event).name; });
    } else if (lane == layout_.step_lane()) {
      write_pieces(pieces_of(layout_.steps, layout_.step_rows, row, window_, {}),
                   [&](Index step) -> std::string_view { return trace_.steps[layout_.steps.kind[step]].name; });
    } else if (row == 0) {
      write_samples(layout_.gauges[lane - layout_.first_gauge_lane()]);
    }
  }

  void write_pieces(const std::vector<Piece>& pieces, const auto& name_of) {
    Time previous_end = trace_.begin;
    for (const Piece& piece : pieces) {
      json_.value(piece.start - previous_end).value(piece.end - piece.start).value(piece.event).value(piece.count);
      json_.value(names_.place_of(name_of(piece.event))).value(piece.is_lit ? 1 : 0);
      previous_end = piece.end;
    }
  }

  // It begins with the last sample before the window, whose value still holds.
  void write_samples(const Gauge& gauge) {
    const auto& times = gauge.counter().times;
    const auto end = std::ranges::upper_bound(times, window_.to);
    auto first = std::lower_bound(times.begin(), end, window_.from);
    if (first != times.begin()) --first;
    for (Time previous = trace_.begin; first != end;) {
      const Time edge = window_.end_of_pixel(std::max(*first, window_.origin));
      const auto last = gallop(first, end, [&](Time time) { return time < edge; });
      const auto end_index = static_cast<std::size_t>(last - times.begin());
      const Extremes extremes = gauge.extremes(static_cast<std::size_t>(first - times.begin()), end_index);
      json_.value(*first - previous).value(extremes.low).value(extremes.high);
      json_.value(gauge.counter().values[end_index - 1]);
      previous = *first;
      first = last;
    }
  }

  // Those with an end in the window.
  void write_flows() {
    const auto within = [&](const auto& sorted, const auto& time_of) {
      return std::span(std::ranges::lower_bound(sorted, window_.from, {}, time_of),
                       std::ranges::upper_bound(sorted, window_.to, {}, time_of));
    };
    const auto leaving = within(trace_.flows, [](const Flow& flow) { return flow.from.time; });
    const auto arriving = within(layout_.flows_by_arrival, [&](Index flow) { return trace_.flows[flow].to.time; });
    const bool are_too_many = std::max(leaving.size(), arriving.size()) > kMaxFlows;
    json_.field("too_many_flows", are_too_many).key("flows").array([&] {
      if (are_too_many) return;
      for (const Flow& flow : leaving) write_flow(flow);
      for (const Index index : arriving) {
        const Flow& flow = trace_.flows[index];
        if (flow.from.time < window_.from || flow.from.time > window_.to) write_flow(flow);
      }
    });
  }

  void write_flow(const Flow& flow) {
    json_.array([&] {
      for (const Moment& moment : {flow.from, flow.to}) {
        const auto place = layout_.tracks[moment.track].at(trace_.events, moment.time);
        json_.array([&] { json_.value(moment.time - trace_.begin).value(moment.track).value(place ? place->row : 0); });
      }
    });
  }

  Json& json_;
  const Layout& layout_;
  const Trace& trace_;
  Window window_;
  const Matches* matches_;
  Names names_;
};

}  // namespace

Json window_json(const Layout& layout, const Window& window, std::span<const LaneRows> lanes, const Matches* matches) {
  Json json;
  json.object([&] { WindowWriter(json, layout, window, matches).write(lanes); });
  return json;
}

}  // namespace runboard::profile::timeline
