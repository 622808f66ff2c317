// Finding the series and steps that a request names, and the two routes behind the page's step cursor.
// These routes write a step as a string, because JavaScript's numbers do not hold every int64.
#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/data.h"
#include "runboard/detail/id_ranges.h"
#include "runboard/entries.h"
#include "runboard/http.h"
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

// The series of the attempts whose ids are in the parameter `runs`, narrowed by `tag` if that is given.
[[nodiscard]] inline std::vector<Series> series_of_runs(const Snapshot& snapshot, std::string_view plugin,
                                                        const Request& request) {
  const auto ids = requested_runs(request);
  // Several of `tag` ask for any of them, and each `not_tag` leaves one out.
  const auto tags = request.params("tag");
  const auto unwanted = request.params("not_tag");
  auto found = snapshot.series(
      {.plugin = plugin, .tag = tags.size() == 1 ? std::optional(tags.front()) : std::nullopt, .each_attempt = true});
  std::erase_if(found, [&](const Series& series) {
    const bool is_asked = tags.empty() || std::ranges::count(tags, series.tag()) != 0;
    return !ids.contains(series.run_id()) || !is_asked || std::ranges::count(unwanted, series.tag()) != 0;
  });
  return found;
}

// The point at exactly the parameter `step`. Among several, `entry` may choose, from 0. Throws BadRequest or NotFound.
[[nodiscard]] inline Point requested_point(const Series& series, const Request& request) {
  const auto step = request.number<std::int64_t>("step");
  if (!step) throw BadRequest("the parameter \"step\" is required");
  const auto entry = request.number<std::size_t>("entry");
  if (const auto current = entry ? std::nullopt : series.at_step(*step)) return *current;
  const auto entries = entries_at(series, *step);
  if (!entries.empty() && entry.value_or(0) < entries.size())
    return entries[entry.value_or(usual_entry(entries))].point;
  throw NotFound("the tag " + in_quotes(series.tag()) + " has " + (entries.empty() ? "nothing" : "no such entry") +
                 " at step " + std::to_string(*step));
}

// Which current point a cursor at `step` shows: the last up to there, or else the first. No cursor shows the newest.
// The series must have one.
[[nodiscard]] inline std::uint64_t index_at_cursor(const Series& series, std::optional<std::int64_t> step) {
  const auto last = series.size() - 1;
  const auto next = step ? std::min(series.seek(*step), last) : last;
  return step && next > 0 && series.at(next).step > *step ? next - 1 : next;
}

// The step that a cursor shows, which may be one that only abandoned points have.
[[nodiscard]] inline std::int64_t step_at_cursor(const Series& series, std::optional<std::int64_t> cursor) {
  std::optional<std::int64_t> shown;
  if (series.size() > 0) shown = series.at(index_at_cursor(series, cursor)).step;
  if (shown && !cursor) return *shown;
  const auto limit = cursor.value_or(INT64_MAX);
  series.for_each({.points = Points::kSuperseded}, [&](const Point& point) {
    const auto known = shown.value_or(point.step);
    const bool is_reached = known <= limit;
    shown = is_reached ? (point.step <= limit ? std::max(known, point.step) : known) : std::min(known, point.step);
  });
  return shown.value_or(0);
}

// The parameters `entry`, each of which is RUN:STEP:ENTRY with the run as an id. Throws BadRequest.
[[nodiscard]] inline auto chosen_entries(const Request& request) {
  std::map<std::pair<std::uint64_t, std::int64_t>, std::size_t> chosen;
  for (const auto text : request.params("entry")) {
    auto parts = split(text, ':');
    parts.resize(3);
    const auto run = parse_number<std::uint64_t>(parts[0]);
    const auto step = parse_number<std::int64_t>(parts[1]);
    const auto entry = parse_number<std::size_t>(parts[2]);
    if (!run || !step || !entry) throw BadRequest(in_quotes(text) + " is not RUN:STEP:ENTRY");
    chosen[{*run, *step}] = *entry;
  }
  return chosen;
}

// The route `at?tag&runs[&step][&entry]`: [{"run", "step", "wall_time", "index", "count", "entry", "entries",
// "abandoned", "value" or "error"}], one for each series. `write_value(json, series, point)` writes one value; what it
// throws spoils only that run's.
[[nodiscard]] Json at_cursor(const std::vector<Series>& all, const Request& request, const auto& write_value) {
  const auto cursor = request.number<std::int64_t>("step");
  const auto chosen = chosen_entries(request);
  Json json;
  const auto write_run = [&](const Series& series) {
    const auto step = step_at_cursor(series, cursor);
    const auto entries = entries_at(series, step);
    const auto choice = chosen.find({series.run_id(), step});
    const auto entry =
        choice != chosen.end() && choice->second < entries.size() ? choice->second : usual_entry(entries);
    const Point point = entries[entry].point;
    json.field("run", series.run()).field("step", std::to_string(step)).field("wall_time", point.wall_time);
    json.field("index", series.size() > 0 ? index_at_cursor(series, step) : 0).field("count", series.size());
    json.field("entry", entry).field("entries", entries.size());
    json.field("abandoned", entries[entry].role == Points::kSuperseded);
    try {
      Json value;
      write_value(value, series, point);
      json.key("value").raw(value.text());
    } catch (const std::exception& fault) {
      json.field("error", std::string_view(fault.what()));
    }
  };
  json.array([&] {
    for (const Series& series : all) json.object([&] { write_run(series); });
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
    series.for_each({.points = Points::kSuperseded}, [&](const Point& point) { united.push_back(point.step); });
    if (united.size() > 2 * settled) settle();
  }
  settle();
  return united;
}

// The route `steps?runs[&tag]`: the steps of those series, as evenly spaced stretches of [first, stride, count]. Those
// beyond the end of every main line, which restarts abandoned, have `true` as a fourth item.
[[nodiscard]] inline Json step_stretches(const std::vector<Series>& all) {
  Json json;
  const auto write_stretches = [&](std::span<const std::int64_t> steps, bool are_abandoned) {
    // Unsigned, since two steps may be further apart than an int64 holds.
    const auto gap_after = [&](std::size_t at) {
      return static_cast<std::uint64_t>(steps[at + 1]) - static_cast<std::uint64_t>(steps[at]);
    };
    for (std::size_t first = 0, last = 0; first < steps.size(); first = ++last) {
      const std::uint64_t stride = first + 1 < steps.size() ? gap_after(first) : 1;
      while (last + 1 < steps.size() && gap_after(last) == stride) ++last;
      json.array([&] {
        json.value(std::to_string(steps[first])).value(std::to_string(stride)).value(last - first + 1);
        if (are_abandoned) json.value(true);
      });
    }
  };
  auto newest = INT64_MIN;
  for (const Series& series : all) newest = std::max(newest, step_at_cursor(series, std::nullopt));
  const auto steps = united_steps(all);
  const auto beyond = std::ranges::upper_bound(steps, newest);
  return json.array([&] {
    write_stretches({steps.begin(), beyond}, false);
    write_stretches({beyond, steps.end()}, true);
  });
}

}  // namespace runboard
