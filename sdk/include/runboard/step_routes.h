// Finding the series and steps that a request names, and the two routes behind the page's step cursor.
// These routes write a step as a string, because JavaScript's numbers do not hold every int64.
#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/data.h"
#include "runboard/http.h"
#include "runboard/id_ranges.h"
#include "runboard/json.h"

namespace runboard {

// The series that the parameters `run` and `tag` name. Throws BadRequest or NotFound.
[[nodiscard]] inline Series requested_series(const Snapshot& snapshot, std::string_view plugin,
                                             const Request& request) {
  const auto run = request.required("run");
  const auto tag = request.required("tag");
  if (const auto series = snapshot.find(plugin, run, tag)) return *series;
  throw NotFound("the run " + in_quotes(run) + " has no " + std::string(plugin) + " with the tag " + in_quotes(tag));
}

// Throws BadRequest.
[[nodiscard]] inline IdRanges parse_run_ids(std::string_view text) {
  if (auto ids = IdRanges::parse(text)) return *std::move(ids);
  throw BadRequest("the runs must be ids and ranges of ids, such as 0-57,59");
}

[[nodiscard]] inline IdRanges requested_runs(const Request& request) { return parse_run_ids(request.required("runs")); }

// The series of the runs whose ids are in the parameter `runs`, narrowed by `tag` if that is given.
[[nodiscard]] inline std::vector<Series> series_of_runs(const Snapshot& snapshot, std::string_view plugin,
                                                        const Request& request) {
  const auto ids = requested_runs(request);
  auto found = snapshot.series({.plugin = plugin, .tag = request.param("tag")});
  std::erase_if(found, [&](const Series& series) { return !ids.contains(series.run_id()); });
  return found;
}

// The point at exactly the parameter `step`. Throws BadRequest or NotFound.
[[nodiscard]] inline Point requested_point(const Series& series, const Request& request) {
  const auto step = request.number<std::int64_t>("step");
  if (!step) throw BadRequest("the parameter \"step\" is required");
  if (const auto found = series.at_step(*step)) return *found;
  throw NotFound("the tag " + in_quotes(series.tag()) + " has nothing at step " + std::to_string(*step));
}

// Which point a cursor at `step` shows: the last up to there, or else the first. No cursor shows the newest.
// The series must have a point.
[[nodiscard]] inline std::uint64_t index_at_cursor(const Series& series, std::optional<std::int64_t> step) {
  const auto last = series.size() - 1;
  const auto next = step ? std::min(series.seek(*step), last) : last;
  return step && next > 0 && series.at(next).step > *step ? next - 1 : next;
}

// The route `at?tag&runs[&step]`: [{"run", "step", "wall_time", "index", "count", "value" or "error"}], one for each
// run that has a point. `write_value(json, series, point)` writes one value; what it throws spoils only that run's.
[[nodiscard]] Json at_cursor(const std::vector<Series>& all, const Request& request, const auto& write_value) {
  const auto step = request.number<std::int64_t>("step");
  Json json;
  const auto write_run = [&](const Series& series) {
    const auto index = index_at_cursor(series, step);
    const Point point = series.at(index);
    json.field("run", series.run()).field("step", std::to_string(point.step)).field("wall_time", point.wall_time);
    json.field("index", index).field("count", series.size());
    try {
      Json value;
      write_value(value, series, point);
      json.key("value").raw(value.text());
    } catch (const std::exception& fault) {
      json.field("error", std::string_view(fault.what()));
    }
  };
  json.array([&] {
    for (const Series& series : all) {
      if (series.size() > 0) json.object([&] { write_run(series); });
    }
  });
  return json;
}

// Every step that any of the series has, ascending.
[[nodiscard]] inline std::vector<std::int64_t> united_steps(const std::vector<Series>& all) {
  std::vector<std::int64_t> united;
  std::size_t settled = 0;  // So many are sorted and distinct.
  const auto settle = [&] {
    std::ranges::sort(united);
    united.erase(std::ranges::unique(united).begin(), united.end());
    settled = united.size();
  };
  for (const Series& series : all) {
    // Series mostly share their steps, so the one that comes next is nearly always the one that is looked for.
    std::size_t next = 0;
    series.for_each({}, [&](const Point& point) {
      if (next < settled && united[next] < point.step) {
        const auto known = std::span(united).first(settled);
        next = static_cast<std::size_t>(std::ranges::lower_bound(known, point.step) - known.begin());
      }
      if (next < settled && united[next] == point.step) {
        ++next;
      } else {
        united.push_back(point.step);
      }
    });
    if (united.size() > 2 * settled) settle();
  }
  settle();
  return united;
}

// The route `steps?runs[&tag]`: the steps of those series, as evenly spaced stretches of [first, stride, count].
[[nodiscard]] inline Json step_stretches(const std::vector<Series>& all) {
  const auto steps = united_steps(all);
  // Unsigned, since two steps may be further apart than an int64 holds.
  const auto gap_after = [&](std::size_t at) {
    return static_cast<std::uint64_t>(steps[at + 1]) - static_cast<std::uint64_t>(steps[at]);
  };
  Json json;
  json.array([&] {
    for (std::size_t first = 0, last = 0; first < steps.size(); first = ++last) {
      const std::uint64_t stride = first + 1 < steps.size() ? gap_after(first) : 1;
      while (last + 1 < steps.size() && gap_after(last) == stride) ++last;
      json.array(
          [&] { json.value(std::to_string(steps[first])).value(std::to_string(stride)).value(last - first + 1); });
    }
  });
  return json;
}

}  // namespace runboard
