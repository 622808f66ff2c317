#include "timeline/routes.h"

#include <algorithm>
#include <string>
#include <vector>

#include "runboard/detail/id_ranges.h"
#include "timeline/event.h"
#include "timeline/outline.h"
#include "timeline/search.h"
#include "timeline/totals.h"
#include "timeline/window.h"

namespace runboard::profile::timeline {
namespace {

constexpr Time kMaxPixels = 16384;
constexpr std::size_t kMaxRows = 512;

// On the trace's own clock, and at most a nanosecond outside of it.
Time time_of(const Request& request, std::string_view name, const Trace& trace) {
  (void)request.required(name);
  return trace.begin + std::clamp(request.number<Time>(name).value_or(0), Time{-1}, trace.end - trace.begin + 1);
}

std::pair<Time, Time> span_of(const Request& request, const Trace& trace) {
  const std::pair span{time_of(request, "from", trace), time_of(request, "to", trace)};
  if (span.first > span.second) throw BadRequest(R"("from" must not be after "to")");
  return span;
}

Window window_of(const Request& request, const Trace& trace) {
  const auto [from, to] = span_of(request, trace);
  const Time pixel = request.number<Time>("pixel").value_or(0);
  if (pixel < 1 || (to - from) / pixel > kMaxPixels) {
    throw BadRequest(R"("pixel" must be the nanoseconds in a pixel, of which a window has at most )" +
                     std::to_string(kMaxPixels));
  }
  return {.origin = trace.begin, .from = from, .to = to, .pixel = std::min(pixel, trace.end - trace.begin + 1)};
}

LaneRows parse_lane(std::string_view text, const Layout& layout) {
  std::vector<Index> numbers;
  for (const auto part : split(text, ':')) numbers.push_back(parse_number<Index>(part).value_or(kNone));
  if (numbers.size() != 3 || numbers[1] >= kNone - kMaxRows || numbers[2] == kNone) {
    throw BadRequest(R"(each of "lanes" must be ID:FIRST_ROW:ROW_COUNT, not )" + in_quotes(text));
  }
  if (numbers[0] >= layout.lane_count()) throw NotFound("this trace has no lane " + in_quotes(text));
  return {.lane = numbers[0], .first_row = numbers[1], .row_count = numbers[2]};
}

std::vector<LaneRows> lanes_of(const Request& request, const Layout& layout) {
  std::vector<LaneRows> lanes;
  std::size_t rows = 0;
  for (const auto text : split(request.required("lanes"), ',')) {
    rows += lanes.emplace_back(parse_lane(text, layout)).row_count;
    if (rows > kMaxRows) throw BadRequest("a window has at most " + std::to_string(kMaxRows) + " rows");
  }
  return lanes;
}

Query query_of(const Request& request) {
  const auto text = [&](std::string_view name) { return std::string(request.param(name).value_or("")); };
  return {.pattern = text("search"), .op = text("op"), .op_category = text("op_category"), .kernel = text("kernel")};
}

Json outline(const Profile& profile, const Request& /*request*/) { return profile.derived<Outline>().json; }

Json window(const Profile& profile, const Request& request) {
  const auto& layout = profile.derived<Layout>();
  const Query query = query_of(request);
  const auto matches = query == Query{} ? nullptr : profile.derived<Searches>().find(query);
  return window_json(layout, window_of(request, layout.trace), lanes_of(request, layout), matches.get());
}

Json search(const Profile& profile, const Request& request) {
  const Cursor cursor{time_of(request, "at", profile.trace()), request.number<std::int64_t>("event").value_or(-1)};
  return matches_json(profile.derived<Layout>(), *profile.derived<Searches>().find(query_of(request)), cursor);
}

Json event(const Profile& profile, const Request& request) {
  const auto id = request.required("id");
  const Index event = request.number<Index>("id").value_or(kNone);
  if (event >= profile.trace().events.size()) throw NotFound("this trace has no event " + std::string(id));
  return event_json(profile.derived<Layout>(), event);
}

Json totals(const Profile& profile, const Request& request) {
  const auto& layout = profile.derived<Layout>();
  const auto ranges = IdRanges::parse(request.required("lanes"));
  if (!ranges) throw BadRequest(R"("lanes" must be ids and ranges, such as 0-5,8)");
  std::vector<Index> tracks;
  for (Index track = 0; track < layout.tracks.size(); ++track) {
    if (ranges->contains(track)) tracks.push_back(track);
  }
  const auto [from, to] = span_of(request, layout.trace);
  return totals_json(layout, tracks, from, to);
}

using Route = Json (*)(const Profile&, const Request&);

Route route_of(std::string_view path) {
  const auto name = path.substr(path.rfind('/') + 1);
  if (name == "outline") return outline;
  if (name == "window") return window;
  if (name == "search") return search;
  if (name == "event") return event;
  if (name == "totals") return totals;
  throw NotFound("the timeline has no route " + in_quotes(name));
}

}  // namespace

Response answer(Profiles& profiles, const Request& request) {
  const Route route = route_of(request.path());
  return route(*profiles.ready(request.required("run"), request.required("host")), request);
}

}  // namespace runboard::profile::timeline
