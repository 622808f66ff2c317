#include "checkup.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "runboard/scalar_routes.h"

namespace runboard::health {
namespace {

constexpr std::size_t kMostRestarts = 200;

struct Nonfinite {
  const Series* series;
  Point point;
  Points role = Points::kCurrent;
  bool has_recovered = false;
};

Point last_point(const Series& series) { return series.at(series.size() - 1); }

std::string_view name_of(Points role) {
  if (role == Points::kCurrent) return "main";
  return role == Points::kRepeated ? "repeated" : "abandoned";
}

// The first and the last among points whose steps do not descend. The store has them ready.
std::vector<Point> nonfinite_among(const Series& series, Selection selection) {
  selection.bucket_steps = std::uint64_t{1} << 63U;
  auto found = series.points(selection);
  std::erase_if(found, [](const Point& point) { return std::isfinite(point.value); });
  return found;
}

// Another rank's NaN, or the one that a job was rolled back for, is not on the main line.
void add_other_nonfinite(const Series& series, std::vector<Nonfinite>& all) {
  const bool ends_finite = series.size() > 0 && std::isfinite(last_point(series).value);
  if (const auto found = nonfinite_among(series, {.points = Points::kRepeated}); !found.empty()) {
    const bool has_passed = found.back().step < last_point(series).step;
    all.push_back({&series, found.front(), Points::kRepeated, ends_finite && has_passed});
  }
  for (const Restart& restart : series.restarts()) {
    const auto found =
        nonfinite_among(series, {.points = Points::kSuperseded, .first = restart.first, .count = restart.count});
    if (!found.empty()) return all.push_back({&series, found.front(), Points::kSuperseded, ends_finite});
  }
}

// Tags count their steps differently, by batch or by epoch, so the clock says which went bad first. One that still
// counts goes before any that a restart has left behind.
Finding first_nonfinite(std::vector<Nonfinite> all) {
  std::ranges::stable_sort(all, {}, [](const Nonfinite& each) {
    const bool is_loss = nature_of(each.series->tag()) == Nature::kLoss;
    const double time = std::isnan(each.point.wall_time) ? 0 : each.point.wall_time;
    return std::tuple(each.role == Points::kSuperseded, time, each.point.step, !is_loss);
  });
  std::set<const Series*> tags;
  for (const Nonfinite& each : all) tags.insert(each.series);
  const auto [series, point, role, has_recovered] = all.front();
  Finding finding{.kind = "nonfinite", .tag = std::string(series->tag()), .step = point.step, .details = {}};
  finding.details.field("wall_time", point.wall_time).field("value", point.value).field("point", name_of(role));
  finding.details.field("recovered", has_recovered).field("later_tags", tags.size() - 1);
  return finding;
}

Finding spike_finding(const Series& series, const Spike& spike) {
  Finding finding{.kind = "spike", .tag = std::string(series.tag()), .step = spike.step, .details = {}};
  finding.details.field("wall_time", spike.wall_time).field("value", spike.value).field("usual", spike.usual);
  return finding;
}

// What the series lost to the restart that is nearest in steps. Its own may lie at its next step after the checkpoint.
std::uint64_t count_abandoned(const Series& series, std::int64_t step) {
  const auto distance = [step](const Restart& restart) {
    return std::abs(static_cast<double>(restart.step) - static_cast<double>(step));
  };
  const auto nearest = std::ranges::min_element(series.restarts(), {}, distance);
  std::uint64_t count = 0;
  for (const Restart& restart : series.restarts()) {
    if (restart.step == nearest->step) count += restart.count;
  }
  return count;
}

// One for each step, however many ranks went back to it, and however often.
void add_restarts(const Snapshot& snapshot, const Attempt& attempt, std::vector<Finding>& findings) {
  const auto resumes = snapshot.resumes(attempt.name);
  std::set<std::int64_t> steps;
  for (const Resume& resume : std::span(resumes).last(std::min(resumes.size(), kMostRestarts))) {
    const auto lead =
        snapshot.series({.plugin = resume.plugin, .run = attempt.name, .tag = resume.tag, .each_attempt = true});
    if (lead.empty() || !lead.front().holds_scalars()) continue;
    const auto abandoned = count_abandoned(lead.front(), resume.step);
    if (abandoned == 0 || !steps.insert(resume.step).second) continue;
    findings.push_back({.kind = "restart", .tag = std::string(resume.tag), .step = resume.step, .details = {}});
    findings.back().details.field("wall_time", resume.wall_time).field("superseded", abandoned);
  }
}

Finding rerun_finding(const Attempt& latest) {
  Finding finding{.kind = "rerun", .tag = {}, .step = {}, .details = {}};
  finding.details.field("wall_time", latest.start_time);
  return finding;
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

Checkup Examiner::examine(const Snapshot& snapshot, const Attempt& attempt) {
  auto all = snapshot.series({.plugin = kScalarType, .run = attempt.name, .each_attempt = true});
  std::ranges::stable_sort(all, std::greater{}, &Series::size);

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
      if (watch.first_nonfinite) {
        nonfinite.push_back(
            {&series, *watch.first_nonfinite, Points::kCurrent, std::isfinite(last_point(series).value)});
      }
      for (const Spike& spike : watch.finder.spikes(nature)) checkup.findings.push_back(spike_finding(series, spike));
    });
    if (series.total_count() > series.size()) add_other_nonfinite(series, nonfinite);
  }
  if (!nonfinite.empty()) checkup.findings.insert(checkup.findings.begin(), first_nonfinite(std::move(nonfinite)));
  add_restarts(snapshot, attempt, checkup.findings);
  if (!attempt.is_latest()) return checkup;
  if (attempt.number > 1) checkup.findings.push_back(rerun_finding(attempt));
  add_damage(snapshot, attempt.run, checkup.findings);
  if (!all.empty() && all.front().size() > 0) checkup.progress = progress_of(all.front());
  return checkup;
}

}  // namespace runboard::health
