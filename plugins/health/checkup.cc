#include "checkup.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "precursors.h"
#include "runboard/scalar_routes.h"

namespace runboard::health {
namespace {

constexpr std::size_t kMostRestarts = 200;

// What holds for all series of an attempt.
struct Setting {
  explicit Setting(std::span<const Series> all) {
    for (const Series& series : all) {
      is_reinforcement = is_reinforcement || is_episode_return(series.tag());
      if (nature_of(series.tag()) != Nature::kLoss || series.size() == 0) continue;
      const double last = series.at(series.size() - 1).value;
      trains = trains || (std::isfinite(last) && last != 0);
    }
  }

  // How many times its first value a loss must have become, to have diverged.
  [[nodiscard]] double least_factor(std::string_view tag) const {
    if (is_reinforcement) return 10'000;
    const LossKind kind = loss_kind_of(tag);
    if (kind == LossKind::kTerm) return 1000;
    return kind == LossKind::kHeldOut ? 10 : 0.7;
  }

  bool is_reinforcement = false;
  bool trains = false;
};

struct Diverged {
  const Series* series;
  Divergence divergence;
};

Point last_point(const Series& series) { return series.at(series.size() - 1); }

std::string_view name_of(Points role) {
  if (role == Points::kCurrent) return "main";
  return role == Points::kRepeated ? "repeated" : "abandoned";
}

void add_precursors(Finding& finding, std::span<const Series> all, const Series& culprit, const Point& onset) {
  Json& json = finding.details;
  json.key("moved_first").array([&] {
    for (const Precursor& each : find_precursors(all, culprit, onset)) {
      json.object([&] {
        json.field("tag", each.tag).field("step", each.departure.step).field("value", each.departure.value);
        json.field("usual", each.usual);
      });
    }
  });
}

// One for the first that lasts, and one for the first of the others, unless that is only a later sign of the same.
void add_nonfinite_findings(std::vector<Nonfinite> found, std::span<const Series> all, std::vector<Finding>& findings) {
  sort_by_onset(found);
  const auto lasting = std::ranges::find(found, true, &Nonfinite::is_lasting);
  const auto add = [&](std::span<const Nonfinite> group) {
    std::set<const Series*> tags;
    for (const Nonfinite& each : group) tags.insert(each.series);
    const auto& [series, point, role, has_recovered, is_lasting] = group.front();
    Finding finding{
        .kind = "nonfinite", .is_serious = is_lasting, .tag = std::string(series->tag()), .step = point.step};
    finding.details.field("wall_time", point.wall_time).field("value", point.value).field("point", name_of(role));
    finding.details.field("recovered", has_recovered).field("later_tags", tags.size() - 1);
    if (is_lasting) add_precursors(finding, all, *series, point);
    findings.push_back(std::move(finding));
  };
  if (lasting != found.end()) add({lasting, found.end()});
  if (lasting != found.begin()) add({found.begin(), lasting});
}

Finding divergence_finding(const Diverged& diverged, std::span<const Series> all) {
  const auto& [onset, best, level] = diverged.divergence;
  Finding finding{
      .kind = "divergence", .is_serious = true, .tag = std::string(diverged.series->tag()), .step = onset.step};
  finding.details.field("wall_time", onset.wall_time).field("best", best).field("level", level);
  add_precursors(finding, all, *diverged.series, onset);
  return finding;
}

Finding spike_finding(const Series& series, const Spike& spike) {
  Finding finding{.kind = "spike", .tag = std::string(series.tag()), .step = spike.step};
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
    findings.push_back({.kind = "restart", .tag = std::string(resume.tag), .step = resume.step});
    findings.back().details.field("wall_time", resume.wall_time).field("superseded", abandoned);
  }
}

Finding rerun_finding(const Attempt& latest) {
  Finding finding{.kind = "rerun"};
  finding.details.field("wall_time", latest.start_time);
  return finding;
}

void add_damage(const Snapshot& snapshot, const Run& run, std::vector<Finding>& findings) {
  for (const Damage& damage : snapshot.damage(run.name)) {
    findings.push_back({.kind = "damage"});
    findings.back().details.field("file", damage.file).field("offset", damage.offset);
    findings.back().details.field("length", damage.length).field("reason", damage.reason);
  }
}

// By what its log says, by its declared length, or by the summary that Hugging Face's Trainer writes at the end.
bool has_finished(const Attributes& attributes, std::span<const Series> all, std::int64_t last_step) {
  const auto attribute = [&](std::string_view key) { return attributes.contains(key) ? attributes.at(key) : ""; };
  const auto is_summary = [last_step](const Series& series) {
    return series.tag() == "train/train_runtime" && series.size() > 0 && last_point(series).step >= last_step;
  };
  const auto planned = parse_number<std::int64_t>(attribute(RUNBOARD_PLANNED_STEPS));
  return attribute(RUNBOARD_OUTCOME) == "finished" || (planned && last_step >= *planned) ||
         std::ranges::any_of(all, is_summary);
}

// `all` begins with the series that has the most points.
Progress progress_of(const Attributes& attributes, std::span<const Series> all) {
  const Series& series = all.front();
  const Point last = last_point(series);
  const auto gaps = static_cast<double>(std::max<std::uint64_t>(series.size(), 2) - 1);
  return {.tag = std::string(series.tag()),
          .last_step = last.step,
          .seconds_per_point = (last.wall_time - series.at(0).wall_time) / gaps,
          .has_finished = has_finished(attributes, all, last.step)};
}

}  // namespace

void Examiner::Watch::add(const Point& point, Nature nature) {
  nonfinite.add(point);
  if (nature == Nature::kLoss) divergence.add(point.value);
  if (nature != Nature::kErratic && std::isfinite(point.value))
    spikes.add(point.step, point.wall_time, point.value, nature);
}

std::vector<Finding> Examiner::examine_values(std::span<const Series> all) {
  const Setting setting(all);
  std::vector<Nonfinite> nonfinite;
  std::optional<Diverged> diverged;
  std::vector<std::pair<const Series*, Spike>> spikes;
  for (const Series& series : all) {
    const Nature nature = nature_of(series.tag());
    const auto add = [nature](Watch& watch, const Point& point) { watch.add(point, nature); };
    const Watch watch = watches_.with(series, add, std::identity());
    add_nonfinite(series, watch.nonfinite, setting.trains, nonfinite);
    for (const Spike& spike : watch.spikes.spikes(nature)) spikes.emplace_back(&series, spike);
    const auto found =
        nature == Nature::kLoss ? watch.divergence.verdict(series, setting.least_factor(series.tag())) : std::nullopt;
    if (found && (!diverged || comes_after(diverged->divergence.onset, found->onset))) diverged = {&series, *found};
  }

  std::vector<Finding> findings;
  add_nonfinite_findings(std::move(nonfinite), all, findings);
  if (diverged) findings.push_back(divergence_finding(*diverged, all));
  for (const auto& [series, spike] : spikes) {
    Point peak{};
    peak.step = spike.step;
    peak.wall_time = spike.wall_time;
    const bool is_part_of_divergence = diverged && !comes_after(diverged->divergence.onset, peak);
    if (!setting.is_reinforcement && !is_part_of_divergence) findings.push_back(spike_finding(*series, spike));
  }
  return findings;
}

Checkup Examiner::examine(const Snapshot& snapshot, const Attempt& attempt) {
  auto all = snapshot.series({.plugin = kScalarType, .run = attempt.name, .each_attempt = true});
  std::ranges::stable_sort(all, std::greater{}, &Series::size);
  Checkup checkup{.findings = examine_values(all), .progress = {}};
  add_restarts(snapshot, attempt, checkup.findings);
  if (!attempt.is_latest()) return checkup;
  if (attempt.number > 1) checkup.findings.push_back(rerun_finding(attempt));
  add_damage(snapshot, attempt.run, checkup.findings);
  if (!all.empty() && all.front().size() > 0) checkup.progress = progress_of(snapshot.attributes(attempt.name), all);
  return checkup;
}

}  // namespace runboard::health
