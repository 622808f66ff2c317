#include "standings.h"

#include <algorithm>
#include <cmath>

#include "logged.h"
#include "runboard/detail/format.h"
#include "siblings.h"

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
constexpr std::size_t kFewAttempts = 256;
constexpr std::chrono::seconds kBetweenJudgingAll{30};

double patience_with(const Course& course) {
  const double for_pauses = kPausesOfPatience * std::fmin(course.longest_pause, kLongestPause);
  return std::fmax(std::fmax(kLeastSecondsLive, for_pauses), kPointsOfPatience * course.seconds_per_point);
}

// Logs without times show their pace only to someone who sees two writes. Until then, an epoch may be of any length.
void set_watched_pace(Course& course, double longest_gap) {
  course.longest_pause = longest_gap;
  if (longest_gap < kLeastSecondsBetweenWrites)
    course.quiet_seconds = std::max(course.quiet_seconds, kPausesOfPatience * kLongestPause);
}

// By its own logs alone.
JobStanding judge(const Course& course, double silence) {
  JobStanding standing{.has_step = course.step ? 1 : 0, .step = course.step.value_or(0), .lead_step = course.lead_step};
  if (course.outcome) {
    standing.status = *course.outcome;
    if (standing.status == JobStatus::kDied) standing.death = Death::kLogged;
  } else if (silence < patience_with(course)) {
    standing.status = JobStatus::kLive;
  } else if (course.shortfall && silence > std::max(kLeastSecondsToDie, course.quiet_seconds)) {
    standing.status = JobStatus::kDied;
    standing.death = course.shortfall->unit;
    standing.reached = course.shortfall->reached;
    standing.expected = course.shortfall->expected;
  } else {
    standing.is_undecided = course.shortfall || silence < course.quiet_seconds ? 1 : 0;
  }
  return standing;
}

void judge_by_siblings(std::span<const Candidate> candidates, double now, StandingsById& standings) {
  const auto left_behind = find_left_behind(candidates);
  for (const auto& [attempt, course] : candidates) {
    const auto siblings = left_behind.find(attempt->id);
    if (siblings == left_behind.end()) continue;
    JobStanding& standing = standings.at(attempt->id);
    standing.silent_seconds = std::max(0.0, siblings->second.last_time - attempt->last_time);
    const bool may_hold_points_back = now - attempt->last_time < course->quiet_seconds;
    if (standing.status != JobStatus::kSilent || course->may_end_early || may_hold_points_back) continue;
    standing.status = JobStatus::kDied;
    standing.death = Death::kShortOfSiblings;
    standing.is_undecided = 0;
    standing.reached = static_cast<double>(course->lead_step);
    standing.expected = static_cast<double>(siblings->second.median_step);
  }
}

}  // namespace

const Standings::Known& Standings::judge_alone(const Snapshot& snapshot, const Attempt& attempt, double now) {
  Known& known = known_[attempt.id];
  if (known.version != attempt.version) {
    known = {.version = attempt.version,
             .course = course_of(snapshot, attempt, *settings_->of(snapshot, attempt)),
             .last_time = attempt.last_time,
             .longest_gap = std::fmax(known.longest_gap, attempt.last_time - known.last_time)};
    if (!std::isfinite(attempt.start_time)) set_watched_pace(known.course, known.longest_gap);
  }
  JobStanding& standing = standings_[attempt.id];
  standing = judge(known.course, attempt.is_latest() ? now - attempt.last_time : HUGE_VAL);
  standing.attempt_id = attempt.id;
  return known;
}

void Standings::judge_all(const Snapshot& snapshot, double now) {
  const auto attempts = snapshot.attempts();
  catalog_version_ = 0;  // In case this throws.
  standings_.clear();
  std::vector<Candidate> candidates;
  for (const Attempt& attempt : attempts) {
    const Course& course = judge_alone(snapshot, attempt, now).course;
    if (!course.lead_tag.empty() && attempt.is_latest()) candidates.push_back({&attempt, &course});
  }
  judge_by_siblings(candidates, now, standings_);
  std::erase_if(known_, [&](const auto& each) { return !standings_.contains(each.first); });
  dead_.clear();
  for (const auto& [id, standing] : standings_) {
    if (standing.status == JobStatus::kDied) dead_.insert(id);
  }
  catalog_version_ = snapshot.catalog_version();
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
    if (const auto lead = scalars_of(snapshot, attempt.name, known_.at(attempt.id).course.lead_tag))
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
