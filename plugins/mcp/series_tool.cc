// The tool that gives a curve in a few points.
#include <cmath>
#include <map>

#include "call.h"
#include "runboard/detail/nearest_name.h"
#include "runboard/http.h"
#include "runboard/scalar_routes.h"

namespace runboard::mcp {
namespace {

constexpr std::int64_t kUsualPoints = 50;
constexpr std::int64_t kFewestPoints = 5;
constexpr std::int64_t kMostPoints = 500;
constexpr std::uint64_t kOneBin = std::uint64_t{1} << 63U;

Series series_named(const Snapshot& snapshot, const std::string& job, const std::string& tag) {
  std::vector<std::string> tags;
  for (const Series& series : snapshot.series({.plugin = kScalarType, .run = job, .each_attempt = true})) {
    if (series.tag() == tag) return series;
    tags.emplace_back(series.tag());
  }
  const auto nearest = nearest_name(tag, tags);
  throw std::runtime_error("the job has no scalar " + in_quotes(tag) +
                           (nearest ? "; did you mean " + in_quotes(*nearest) + '?' : "; get_job names its tags"));
}

// The first, the last, the first that is not finite, and the lowest and highest of each of some equal stretches.
std::vector<Point> extremes_of(const Series& series, std::uint64_t first, std::uint64_t count, std::uint64_t most) {
  if (count <= most) return series.points({.first = first, .count = count});
  std::map<std::int64_t, Point> kept;
  const auto keep = [&](const Point& point) { kept.emplace(point.step, point); };
  keep(series.at(first));
  keep(series.at(first + count - 1));
  bool has_nonfinite = false;
  const auto stretches = (most - 3) / 2;
  for (std::uint64_t index = 0; index < stretches; ++index) {
    const auto begin = index * count / stretches;
    const auto end = (index + 1) * count / stretches;
    auto landmarks = series.points({.first = first + begin, .count = end - begin, .bucket_steps = kOneBin});
    const auto is_nonfinite = [](const Point& point) { return !std::isfinite(point.value); };
    if (const auto found = std::ranges::find_if(landmarks, is_nonfinite); found != landmarks.end() && !has_nonfinite) {
      keep(*found);
      has_nonfinite = true;
    }
    std::erase_if(landmarks, is_nonfinite);
    if (landmarks.empty()) continue;
    const auto [lowest, highest] = std::ranges::minmax(landmarks, {}, &Point::value);
    keep(lowest);
    keep(highest);
  }
  const auto points = kept | std::views::values;
  return {points.begin(), points.end()};
}

void get_series(Call& call, Json& json) {
  const auto job = call.job("job");
  const Snapshot snapshot = call.host().snapshot();
  const Series series = series_named(snapshot, job, call.text("tag"));
  const auto to_step = call.integer("to_step").value_or(INT64_MAX);
  const auto first = series.seek(call.integer("from_step").value_or(INT64_MIN));
  const auto end = std::max(first, to_step == INT64_MAX ? series.size() : series.seek(to_step + 1));
  const auto most = std::clamp(call.integer("points").value_or(kUsualPoints), kFewestPoints, kMostPoints);
  const auto points = extremes_of(series, first, end - first, static_cast<std::uint64_t>(most));

  json.field("job", job).field("tag", series.tag()).field("total", end - first).key("points").array([&] {
    for (const Point& point : points) json.array([&] { write_rounded(json.value(point.step), point.value); });
  });
  if (points.size() < end - first) {
    call.leave_out(std::to_string(end - first - points.size()) +
                   " points, which lie between the extremes that are given: narrow from_step and to_step for more.");
  }
  if (const auto others = series.total_count() - series.size(); others > 0)
    call.leave_out(std::to_string(others) + " points that a resume abandoned or that repeat a step.");
}

}  // namespace

Tool series_tool() {
  using Type = Parameter::Type;
  return {.name = "get_series",
          .description =
              "One job's curve of one tag, as [step, value] pairs. A long one is thinned, and keeps its "
              "first and last point, its first NaN, and the lowest and highest value of each stretch.",
          .parameters = {{"job", "Its name.", Type::kText, true},
                         {"tag", "Such as train/loss.", Type::kText, true},
                         {"points", "The most points to give, from 5 to 500. The default is 50.", Type::kInteger},
                         {"from_step", "The first step that is wanted.", Type::kInteger},
                         {"to_step", "The last.", Type::kInteger}},
          .answer = get_series};
}

}  // namespace runboard::mcp
