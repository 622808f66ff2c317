#include "checkup.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "findings.h"
#include "runboard/detail/archive.h"
#include "runboard/scalar_routes.h"

namespace runboard::health {
namespace {

constexpr std::size_t kMostRestarts = 200;
constexpr std::uint64_t kShortSeriesPoints = 1024;

// What holds for all series of an attempt.
struct Setting {
  explicit Setting(std::span<const Series> all) {
    for (const Series& series : all) {
      is_reinforcement = is_reinforcement || is_episode_return(series.tag());
      has_reward = has_reward || is_reward(series.tag());
      if (tag_kind_of(series.tag()) != TagKind::kLoss || series.size() == 0) continue;
      if (auto name = training_loss_name(series.tag()); !name.empty()) training_losses.insert(std::move(name));
      const double last = series.at(series.size() - 1).value;
      trains = trains || (std::isfinite(last) && last != 0);
    }
  }

  [[nodiscard]] bool is_objective(std::string_view tag) const {
    if (is_reinforcement || has_reward) return false;
    const bool is_only_loss = training_losses.size() == 1 && training_losses.contains(training_loss_name(tag));
    return is_only_loss || loss_kind_of(tag) == LossKind::kTraining;
  }

  // How many times its first value a loss must have become, to have diverged.
  [[nodiscard]] double least_factor(std::string_view tag) const {
    if (is_reinforcement) return 10'000;
    if (is_objective(tag)) return 0.7;
    return loss_kind_of(tag) == LossKind::kHeldOut && !has_reward ? 10 : 1000;
  }

  [[nodiscard]] std::optional<Divergence> verdict(const Series& series, const DivergenceDetector& detectors) const {
    const auto found = detectors.verdict(series, least_factor(series.tag()));
    // A policy's loss may begin at next to nothing.
    return found && has_reward && found->level < 1 ? std::nullopt : found;
  }

  std::set<std::string> training_losses;
  bool has_reward = false;
  bool is_reinforcement = false;
  bool trains = false;
};

struct Diverged {
  const Series* series;
  Divergence divergence;
};

// One for the first that lasts, and one for the first of the others, unless that is only a later sign of the same.
void add_nonfinite_findings(std::vector<Nonfinite> found, std::span<const Series> all,
                            std::vector<Annotation>& findings) {
  sort_by_onset(found);
  const auto lasting = std::ranges::find(found, true, &Nonfinite::is_lasting);
  const auto add = [&](std::span<const Nonfinite> group) {
    std::set<const Series*> tags;
    for (const Nonfinite& each : group) tags.insert(each.series);
    const Nonfinite& first = group.front();
    const auto moved_first =
        first.is_lasting ? find_precursors(all, *first.series, first.point) : std::vector<Precursor>();
    findings.push_back(nonfinite_finding(first, tags.size() - 1, moved_first));
  };
  if (lasting != found.end()) add({lasting, found.end()});
  if (lasting != found.begin()) add({found.begin(), lasting});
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
void add_restarts(const Snapshot& snapshot, const Attempt& attempt, std::span<const Series> all,
                  std::vector<Annotation>& findings) {
  const auto resumes = snapshot.resumes(attempt.name);
  std::set<std::int64_t> steps;
  for (const Resume& resume : std::span(resumes).last(std::min(resumes.size(), kMostRestarts))) {
    const auto lead =
        snapshot.series({.plugin = resume.plugin, .run = attempt.name, .tag = resume.tag, .each_attempt = true});
    if (lead.empty() || !lead.front().holds_scalars()) continue;
    const auto abandoned = count_abandoned(lead.front(), resume.step);
    if (abandoned == 0 || steps.contains(resume.step)) continue;
    steps.insert(resume.step);
    // A loss is the chart that people would look at.
    const auto loss = std::ranges::find_if(all, [&](const Series& series) {
      return tag_kind_of(series.tag()) == TagKind::kLoss &&
             std::ranges::count(series.restarts(), resume.step, &Restart::step) != 0;
    });
    const Series& shown = tag_kind_of(resume.tag) == TagKind::kLoss || loss == all.end() ? lead.front() : *loss;
    findings.push_back(restart_finding(shown, resume, count_abandoned(shown, resume.step)));
  }
}

// The longest first.
std::vector<Series> logged_scalars(const Snapshot& snapshot, const Attempt& attempt) {
  auto all = snapshot.series({.plugin = kScalarType, .run = attempt.name, .each_attempt = true});
  std::erase_if(all, [](const Series& series) { return series.is_derived(); });
  std::ranges::stable_sort(all, std::greater{}, &Series::size);
  return all;
}

Annotation stall_of(const Attempt& attempt, const JobStanding& standing, std::span<const Series> all) {
  const auto lead = std::ranges::find(all, view(standing.lead_tag), &Series::tag);
  if (lead == all.end()) return stall_finding(attempt, standing, {});
  return stall_finding(attempt, standing, find_precursors(all, *lead, lead->at(lead->size() - 1)));
}

// What its finding says.
auto death_of(std::uint64_t id, const std::map<std::uint64_t, JobStanding>& dead) {
  const JobStanding standing = dead.contains(id) ? dead.at(id) : JobStanding();
  return std::tuple(standing.death, standing.expected, standing.silent_seconds);
}

}  // namespace

void Examiner::Detectors::add(const Point& point, TagKind tag_kind) {
  nonfinite.add(point);
  if (tag_kind == TagKind::kLoss) divergence.add(point.value);
  if (tag_kind != TagKind::kErratic && std::isfinite(point.value))
    spikes.add(point.step, point.wall_time, point.value, tag_kind);
}

std::string Examiner::Detectors::saved() const {
  std::string bytes;
  detail::ArchiveWriter writer([&](std::string_view part) { bytes += part; });
  writer(nonfinite, divergence);
  SpikeFinder::visit_fields(spikes, writer);
  writer.flush();
  return bytes;
}

bool Examiner::Detectors::restore(std::string_view bytes) try {
  detail::ArchiveReader reader([&] { return std::exchange(bytes, {}); });
  reader(nonfinite, divergence);
  SpikeFinder::visit_fields(spikes, reader);
  return true;
} catch (const std::runtime_error&) {
  return false;
}

// Most jobs of a sweep never change, and the state of a short series is larger than its points.
Examiner::Detectors Examiner::detectors_of(const Series& series, TagKind tag_kind) {
  const auto add = [tag_kind](Detectors& detectors, const Point& point) { detectors.add(point, tag_kind); };
  if (series.size() > kShortSeriesPoints || examined_.contains(series.run_id()))
    return detectors_.with(series, add, std::identity());
  Detectors detectors;
  series.for_each({}, [&](const Point& point) { add(detectors, point); });
  return detectors;
}

std::vector<Annotation> Examiner::examine_values(std::span<const Series> all) {
  const Setting setting(all);
  std::vector<Nonfinite> nonfinite;
  std::optional<Diverged> diverged;
  std::optional<std::pair<const Series*, Point>> zeroed;
  std::vector<std::pair<const Series*, Spike>> spikes;
  for (const Series& series : all) {
    const TagKind tag_kind = tag_kind_of(series.tag());
    const Detectors detectors = detectors_of(series, tag_kind);
    add_nonfinite(series, detectors.nonfinite, setting.trains, nonfinite);
    for (const Spike& spike : detectors.spikes.spikes(tag_kind)) spikes.emplace_back(&series, spike);
    if (tag_kind != TagKind::kLoss) continue;
    if (const auto zero = detectors.divergence.fall_to_zero(series); zero && setting.is_objective(series.tag()))
      zeroed = zeroed.value_or(std::pair(&series, *zero));
    const auto found = setting.verdict(series, detectors.divergence);
    if (found && (!diverged || comes_after(diverged->divergence.onset, found->onset))) diverged = {&series, *found};
  }

  std::vector<Annotation> findings;
  if (zeroed && std::ranges::none_of(nonfinite, &Nonfinite::is_lasting)) {
    const auto& [series, point] = *zeroed;
    findings.push_back(zero_loss_finding(*series, point, find_precursors(all, *series, point)));
  }
  add_nonfinite_findings(std::move(nonfinite), all, findings);
  if (diverged) {
    const auto& [series, divergence] = *diverged;
    findings.push_back(divergence_finding(*series, divergence, find_precursors(all, *series, divergence.onset)));
  }
  for (const auto& [series, spike] : spikes) {
    Point peak{};
    peak.step = spike.step;
    peak.wall_time = spike.wall_time;
    const bool is_part_of_divergence = diverged && !comes_after(diverged->divergence.onset, peak);
    if (!setting.is_reinforcement && !is_part_of_divergence) findings.push_back(spike_finding(*series, spike));
  }
  return findings;
}

std::vector<Annotation> Examiner::annotate(const Snapshot& snapshot, const Attempt& attempt) {
  const auto all = logged_scalars(snapshot, attempt);
  auto findings = examine_values(all);
  examined_.insert(attempt.id);
  add_restarts(snapshot, attempt, all, findings);
  if (!attempt.is_latest()) return findings;
  if (attempt.number > 1) findings.push_back(rerun_finding(attempt));
  for (const Damage& damage : snapshot.damage(attempt.run.name)) findings.push_back(damage_finding(damage));
  if (const auto dead = dead_.find(attempt.id); dead != dead_.end())
    findings.push_back(stall_of(attempt, dead->second, all));
  return findings;
}

// A job dies with no change to its logs.
void Examiner::update(const Snapshot& snapshot, std::uint64_t since, const AnnotationSink& sink) {
  const auto dead_before = std::exchange(dead_, {});
  if (const auto jobs = JobTable::find(host())) {
    for (const JobStanding& standing : jobs->standings(snapshot, JobTable::Among::kDead)) {
      if (standing.status == JobStatus::kDied) dead_.emplace(standing.attempt_id, standing);
    }
  }
  std::map<std::uint64_t, Attempt> with_news;
  for (const Attempt& attempt : snapshot.attempts_changed_since(since)) with_news.emplace(attempt.id, attempt);
  for (const auto* some : {&std::as_const(dead_), &dead_before}) {
    for (const auto& [id, standing] : *some) {
      if (death_of(id, dead_) == death_of(id, dead_before)) continue;
      if (const auto attempt = snapshot.attempt_with_id(id)) with_news.emplace(id, *attempt);
    }
  }
  for (const auto& [id, attempt] : with_news) sink.replace(attempt.name, annotate(snapshot, attempt));
  if (snapshot.catalog_version() > since) detectors_.drop_removed(snapshot);
}

}  // namespace runboard::health
