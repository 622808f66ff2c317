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

void judge_by_siblings(std::span<const Runner> runners, double now, StandingsById& standings) {
  const auto left_behind = find_left_behind(runners);
  for (const auto& [attempt, course] : runners) {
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

StandingsById Standings::of(const Snapshot& snapshot) {
  const auto attempts = snapshot.attempts();
  const double now = detail::seconds_since_1970();
  const std::scoped_lock lock(mutex_);
  StandingsById standings;
  std::vector<Runner> runners;
  for (const Attempt& attempt : attempts) {
    Known& known = known_[attempt.id];
    if (known.version != attempt.version) {
      known = {.version = attempt.version,
               .course = course_of(snapshot, attempt, *settings_->of(snapshot, attempt)),
               .last_time = attempt.last_time,
               .longest_gap = std::fmax(known.longest_gap, attempt.last_time - known.last_time)};
      if (!std::isfinite(attempt.start_time)) set_watched_pace(known.course, known.longest_gap);
    }
    JobStanding& standing = standings[attempt.id];
    standing = judge(known.course, attempt.is_latest() ? now - attempt.last_time : HUGE_VAL);
    standing.attempt_id = attempt.id;
    const auto lead = scalars_of(snapshot, attempt.name, known.course.lead_tag);
    if (lead) standing.lead_tag = str(lead->tag());
    if (lead && attempt.is_latest()) runners.push_back({&attempt, &known.course});
  }
  judge_by_siblings(runners, now, standings);
  std::erase_if(known_, [&](const auto& each) { return !standings.contains(each.first); });
  return standings;
}

}  // namespace runboard::hparams
