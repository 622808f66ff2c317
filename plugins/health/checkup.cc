#include "checkup.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <tuple>

#include "runboard/scalar_routes.h"

namespace runboard::health {
namespace {

constexpr std::size_t kMostRestarts = 200;

struct Nonfinite {
  const Series* series;
  Point point;
};

Point last_point(const Series& series) { return series.at(series.size() - 1); }

// Tags count their steps differently, by batch or by epoch, so the clock says which went bad first.
Finding first_nonfinite(std::vector<Nonfinite> all) {
  std::ranges::stable_sort(all, {}, [](const Nonfinite& each) {
    const bool is_loss = nature_of(each.series->tag()) == Nature::kLoss;
    return std::tuple(std::isnan(each.point.wall_time) ? 0 : each.point.wall_time, each.point.step, !is_loss);
  });
  const auto [series, point] = all.front();
  Finding finding{.kind = "nonfinite", .tag = std::string(series->tag()), .step = point.step, .details = {}};
  finding.details.field("wall_time", point.wall_time).field("value", point.value);
  finding.details.field("recovered", std::isfinite(last_point(*series).value)).field("later_tags", all.size() - 1);
  return finding;
}

Finding spike_finding(const Series& series, const Spike& spike) {
  Finding finding{.kind = "spike", .tag = std::string(series.tag()), .step = spike.step, .details = {}};
  finding.details.field("wall_time", spike.wall_time).field("value", spike.value).field("usual", spike.usual);
  return finding;
}

// Each tag restarts at its own next step. The densest one is nearest to the step that the job resumed from.
void add_restarts(std::span<const Series> densest_first, std::vector<Finding>& findings) {
  const auto is_real = [](const Restart& restart) { return restart.repeats == 0; };
  const auto series = std::ranges::find_if(
      densest_first, [&](const Series& each) { return std::ranges::any_of(each.restarts(), is_real); });
  if (series == densest_first.end()) return;
  std::vector<Restart> restarts;
  std::ranges::copy_if(series->restarts(), std::back_inserter(restarts), is_real);
  for (const Restart& restart : std::span(restarts).last(std::min(restarts.size(), kMostRestarts))) {
    findings.push_back({.kind = "restart", .tag = std::string(series->tag()), .step = restart.step, .details = {}});
    findings.back().details.field("wall_time", restart.wall_time).field("superseded", restart.count);
  }
}

void add_damage(const Snapshot& snapshot, const Run& run, std::vector<Finding>& findings) {
  for (const Damage& damage : snapshot.damage(run.name)) {
    findings.push_back({.kind = "damage", .tag = {}, .step = {}, .details = {}});
    findings.back().details.field("file", damage.file).field("offset", damage.offset);
    findings.back().details.field("length", damage.length).field("reason", damage.reason);
  }
}

Progress progress_of(const Series& series) {
  const Point last = last_point(series);
  const auto gaps = static_cast<double>(std::max<std::uint64_t>(series.size(), 2) - 1);
  return {.tag = std::string(series.tag()),
          .last_step = last.step,
          .seconds_per_point = (last.wall_time - series.at(0).wall_time) / gaps};
}

}  // namespace

Checkup Examiner::examine(const Snapshot& snapshot, const Run& run) {
  auto all = snapshot.series({.plugin = kScalarType, .run = run.name});
  std::erase_if(all, [](const Series& series) { return series.size() == 0; });
  std::ranges::stable_sort(all, {}, [](const Series& series) { return ~series.size(); });

  Checkup checkup;
  std::vector<Nonfinite> nonfinite;
  for (const Series& series : all) {
    const Nature nature = nature_of(series.tag());
    const auto add = [nature](Watch& watch, const Point& point) {
      if (!std::isfinite(point.value)) {
        watch.first_nonfinite = watch.first_nonfinite.value_or(point);
      } else if (nature != Nature::kErratic) {
        watch.finder.add(point.step, point.wall_time, point.value, nature);
      }
    };
    watches_.with(series, add, [&](const Watch& watch) {
      if (watch.first_nonfinite) nonfinite.push_back({&series, *watch.first_nonfinite});
      for (const Spike& spike : watch.finder.spikes(nature)) checkup.findings.push_back(spike_finding(series, spike));
    });
  }
  if (!nonfinite.empty()) checkup.findings.insert(checkup.findings.begin(), first_nonfinite(std::move(nonfinite)));
  add_restarts(all, checkup.findings);
  add_damage(snapshot, run, checkup.findings);
  if (!all.empty()) checkup.progress = progress_of(all.front());
  return checkup;
}

}  // namespace runboard::health
