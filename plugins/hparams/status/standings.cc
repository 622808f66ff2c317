#include "status/standings.h"

#include <algorithm>
#include <cmath>

#include "runboard/detail/format.h"
#include "settings/logged.h"

namespace runboard::hparams {
namespace {

// Writers flush every two minutes. A job that logs rarely is given as long as some of its points take.
constexpr double kLeastSecondsLive = 300;
constexpr double kPointsOfPatience = 10;
constexpr double kPausesOfPatience = 2;
constexpr double kLongestPause = 3600;  // A longer one was rather a wait for a resume.
// The first evaluation or checkpoint may take a while.
constexpr double kLeastSecondsToDie = 1800;
constexpr double kLeastSecondsBetweenWrites = 1;  // Changes that are closer together are parts of one write.
constexpr double kSecondsOfBeginning = 5;
constexpr std::size_t kFewAttempts = 256;
constexpr std::chrono::seconds kBetweenJudgingAll{30};

double patience_with(const JobProgress& progress) {
  const double for_pauses = kPausesOfPatience * std::fmin(progress.longest_pause, kLongestPause);
  return std::fmax(std::fmax(kLeastSecondsLive, for_pauses), kPointsOfPatience * progress.seconds_per_point);
}

// Logs without times show their pace only to someone who sees two writes. Until then, an epoch may be of any length.
void set_watched_pace(JobProgress& progress, double longest_gap) {
  progress.longest_pause = longest_gap;
  if (longest_gap < kLeastSecondsBetweenWrites)
    progress.quiet_seconds = std::max(progress.quiet_seconds, kPausesOfPatience * kLongestPause);
}

// By its own logs alone.
JobStanding judge(const JobProgress& progress, double silence, bool has_just_begun) {
  JobStanding standing{
      .has_step = progress.step ? 1 : 0, .step = progress.step.value_or(0), .lead_step = progress.lead_step};
  if (progress.outcome) {
    standing.status = *progress.outcome;
    if (standing.status == JobStatus::kDied) standing.death = Death::kLogged;
  } else if (silence < patience_with(progress)) {
    standing.status = JobStatus::kLive;
  } else if (has_just_begun) {
    standing.is_undecided = 1;
  } else if (progress.shortfall && silence > std::max(kLeastSecondsToDie, progress.quiet_seconds)) {
    standing.status = JobStatus::kDied;
    standing.death = progress.shortfall->unit;
    standing.reached = progress.shortfall->reached;
    standing.expected = progress.shortfall->expected;
  } else {
    standing.is_undecided = progress.shortfall || silence < progress.quiet_seconds ? 1 : 0;
  }
  return standing;
}

// A log of a few seconds may have been written just now, whatever its times say. Its next points will show.
double seconds_to_show_clock(const Attempt& attempt, const JobProgress& progress) {
  const bool has_just_begun =
      std::isfinite(attempt.start_time) && attempt.last_time - attempt.start_time < kSecondsOfBeginning;
  if (!has_just_begun) return 0;
  if (progress.lead_points < 2) return kLeastSecondsLive;
  return std::fmax(kSecondsOfBeginning, kPointsOfPatience * progress.seconds_per_point);
}

}  // namespace

void Standings::take_change(const Snapshot& snapshot, const Attempt& attempt, double now, Known& known) {
  known.progress = progress_of(snapshot, attempt, *settings_->of(snapshot, attempt));
  known.longest_gap = std::fmax(known.longest_gap, attempt.last_time - known.last_time);
  if (!std::isfinite(attempt.start_time)) set_watched_pace(known.progress, known.longest_gap);

  const auto find_lead = [&] { return scalars_of(snapshot, attempt.name, known.progress.lead_tag); };
  if (known.version == 0 && WriterClock::may_be_behind(now - attempt.last_time)) {
    const bool has_local_file = known.clock.observe_latest_file(host_, snapshot, attempt);
    // Only its next points can tell whether a job that appears in a bucket or a database is still running.
    if (!has_local_file && std::isfinite(attempt.start_time) && has_seen_all_loaded_)
      known.next_points_due = now + patience_with(known.progress);
    if (const auto lead = find_lead()) known.clock.load(host_, *lead);
  }
  known.clock.observe(now, attempt.last_time);
  if (known.clock.has_news()) {
    if (const auto lead = find_lead()) known.clock.save(host_, *lead);
  }

  const bool looks_old = now - attempt.last_time > kLeastSecondsLive;
  if (has_seen_all_loaded_ && looks_old)
    known.undecided_until = std::max(known.next_points_due, now + seconds_to_show_clock(attempt, known.progress));
  known.last_time = attempt.last_time;
  known.version = attempt.version;
}

const Standings::Known& Standings::judge_alone(const Snapshot& snapshot, const Attempt& attempt, double now) {
  Known& known = known_[attempt.id];
  if (known.version != attempt.version) take_change(snapshot, attempt, now, known);
  JobStanding& standing = standings_[attempt.id];
  standing = judge(known.progress, attempt.is_latest() ? known.silence(now) : HUGE_VAL,
                   attempt.is_latest() && now < known.undecided_until);
  standing.attempt_id = attempt.id;
  return known;
}

void Standings::judge_by_siblings(std::span<const Candidate> candidates, double now) {
  const auto left_behind = find_left_behind(candidates);
  for (const auto& [attempt, progress] : candidates) {
    const auto siblings = left_behind.find(attempt->id);
    if (siblings == left_behind.end()) continue;
    JobStanding& standing = standings_.at(attempt->id);
    standing.silent_seconds = std::max(0.0, siblings->second.last_time - attempt->last_time);
    const Known& known = known_.at(attempt->id);
    const bool may_go_on = known.silence(now) < progress->quiet_seconds || now < known.undecided_until;
    if (standing.status != JobStatus::kSilent || progress->may_end_early || may_go_on) continue;
    standing.status = JobStatus::kDied;
    standing.death = Death::kShortOfSiblings;
    standing.is_undecided = 0;
    standing.reached = static_cast<double>(progress->lead_step);
    standing.expected = static_cast<double>(siblings->second.median_step);
  }
}

void Standings::judge_all(const Snapshot& snapshot, double now) {
  const auto attempts = snapshot.attempts();
  catalog_version_ = 0;  // In case this throws.
  standings_.clear();
  std::vector<Candidate> candidates;
  for (const Attempt& attempt : attempts) {
    const JobProgress& progress = judge_alone(snapshot, attempt, now).progress;
    if (!progress.lead_tag.empty() && attempt.is_latest()) candidates.push_back({&attempt, &progress});
  }
  judge_by_siblings(candidates, now);
  std::erase_if(known_, [&](const auto& each) { return !standings_.contains(each.first); });
  dead_.clear();
  for (const auto& [id, standing] : standings_) {
    if (standing.status == JobStatus::kDied) dead_.insert(id);
  }
  catalog_version_ = snapshot.catalog_version();
  if (host_.load_state(snapshot) != LoadState::kLoading) has_seen_all_loaded_ = true;
  all_due_ = std::chrono::steady_clock::now() + kBetweenJudgingAll;
}

// Among many jobs, one that changes is judged at once. What time and siblings say about the others changes slowly.
void Standings::bring_up_to_date(const Snapshot& snapshot) {
  const double now = detail::seconds_since_1970();
  const bool may_keep_others = standings_.size() > kFewAttempts && snapshot.catalog_version() == catalog_version_ &&
                               std::chrono::steady_clock::now() < all_due_;
  if (!may_keep_others) {
    judge_all(snapshot, now);
    version_ = snapshot.version();
    return;
  }
  for (const Attempt& attempt : snapshot.attempts_changed_since(version_)) {
    judge_alone(snapshot, attempt, now);
    dead_.erase(attempt.id);
    if (standings_.at(attempt.id).status == JobStatus::kDied) dead_.insert(attempt.id);
  }
  version_ = std::max(version_, snapshot.version());
}

StandingsById Standings::of(const Snapshot& snapshot, std::span<const Attempt> attempts) {
  const std::scoped_lock lock(mutex_);
  bring_up_to_date(snapshot);
  StandingsById found;
  for (const Attempt& attempt : attempts) {
    JobStanding& standing = found[attempt.id] = standings_.at(attempt.id);
    if (const auto lead = scalars_of(snapshot, attempt.name, known_.at(attempt.id).progress.lead_tag))
      standing.lead_tag = str(lead->tag());
  }
  return found;
}

std::vector<Attempt> Standings::dead(const Snapshot& snapshot) {
  const std::scoped_lock lock(mutex_);
  bring_up_to_date(snapshot);
  std::vector<Attempt> attempts;
  for (const auto id : dead_) {
    if (const auto attempt = snapshot.attempt_with_id(id)) attempts.push_back(*attempt);
  }
  return attempts;
}

}  // namespace runboard::hparams
