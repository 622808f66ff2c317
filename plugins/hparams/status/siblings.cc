#include "status/siblings.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <tuple>

#include "runboard/run_parent.h"

namespace runboard::hparams {
namespace {

constexpr double kLeastSilentSeconds = 30;
constexpr double kSilentPoints = 20;
constexpr double kSecondsBetweenTurns = 300;
// Agents log at the ends of episodes, so equally long jobs end at somewhat different steps.
constexpr double kSlackOfLength = 0.03;

// What siblings have in common: a place, a depth below it, a lead tag, and the settings that decide their length.
using SiblingKey = std::tuple<std::string, std::ptrdiff_t, std::string_view, std::string_view>;

SiblingKey sibling_key(std::string place, const Candidate& candidate) {
  return {std::move(place), std::ranges::count(candidate.attempt->name, '/'), candidate.progress->lead_tag,
          candidate.progress->length_settings};
}

using JobCounts = std::map<std::string_view, int>;

JobCounts count_jobs_below_folders(std::span<const Candidate> candidates) {
  JobCounts counts;
  for (const Candidate& candidate : candidates) {
    for (auto folder = parent_of(candidate.attempt->name); folder; folder = parent_of(*folder)) ++counts[*folder];
  }
  return counts;
}

// The nearest folder above the job that holds another job too, such as "sweep" for "sweep/lr1/logs/version_0".
std::string nearest_shared_folder(std::string_view job, const JobCounts& counts) {
  auto folder = parent_of(job);
  while (folder && counts.at(*folder) == 1) folder = parent_of(*folder);
  return std::string(folder.value_or("."));
}

std::string without_digits(std::string_view job) {
  std::string rest(job);
  std::erase_if(rest, [](char letter) { return letter >= '0' && letter <= '9'; });
  return rest;
}

// A running median, to which steps can be added and from which they can be removed. Of two, it is the lower.
class Median {
 public:
  [[nodiscard]] bool is_empty() const { return lower_.empty(); }
  [[nodiscard]] std::int64_t value() const { return *lower_.rbegin(); }

  void add(std::int64_t step) {
    half_of(step).insert(step);
    balance();
  }

  void remove(std::int64_t step) {
    auto& half = half_of(step);
    half.erase(half.find(step));
    balance();
  }

 private:
  std::multiset<std::int64_t>& half_of(std::int64_t step) { return is_empty() || step <= value() ? lower_ : upper_; }

  void balance() {
    if (lower_.size() > upper_.size() + 1) upper_.insert(lower_.extract(std::prev(lower_.end())));
    if (lower_.size() < upper_.size()) lower_.insert(upper_.extract(upper_.begin()));
  }

  std::multiset<std::int64_t> lower_;
  std::multiset<std::int64_t> upper_;
};

struct Moment {
  enum class Kind : std::uint8_t { kBegan, kEnded, kOverdue };  // The order of those at one time.

  double time;
  Kind kind;
  std::size_t candidate;
};

std::vector<Moment> moments_of(std::span<const Candidate> group) {
  std::vector<Moment> moments;
  for (std::size_t index = 0; index < group.size(); ++index) {
    const auto& [attempt, progress] = group[index];
    // A log without times has an infinite start, so nothing says that it ran beside another.
    if (attempt->start_time < attempt->last_time) {
      moments.push_back({.time = attempt->start_time, .kind = Moment::Kind::kBegan, .candidate = index});
      moments.push_back({.time = attempt->last_time, .kind = Moment::Kind::kEnded, .candidate = index});
    }
    const double overdue =
        attempt->last_time + std::max(kLeastSilentSeconds, kSilentPoints * progress->seconds_per_point);
    if (!std::isnan(overdue)) moments.push_back({.time = overdue, .kind = Moment::Kind::kOverdue, .candidate = index});
  }
  std::ranges::sort(moments, {}, [](const Moment& moment) { return std::pair(moment.time, moment.kind); });
  return moments;
}

// For each job of the group, in one pass through time.
std::vector<std::optional<WentOn>> siblings_that_went_on(std::span<const Candidate> group) {
  std::vector<std::optional<WentOn>> found(group.size());
  Median steps;
  double latest = std::numeric_limits<double>::lowest();
  for (const Moment& moment : moments_of(group)) {
    const auto& [attempt, progress] = group[moment.candidate];
    if (moment.kind == Moment::Kind::kBegan) {
      steps.add(progress->lead_step);
      latest = std::max(latest, attempt->last_time);
    } else if (moment.kind == Moment::Kind::kEnded) {
      steps.remove(progress->lead_step);
    } else if (!steps.is_empty()) {
      found[moment.candidate] = WentOn{.median_step = steps.value(), .last_time = latest};
    }
  }
  return found;
}

// Whether a script seems to have launched it right before or after a sibling.
bool ran_in_turn(const Attempt& job, const std::set<double>& starts, const std::set<double>& ends) {
  const auto has_one_within = [](const std::set<double>& times, double from) {
    const auto next = times.upper_bound(from);
    return next != times.end() && *next <= from + kSecondsBetweenTurns;
  };
  return has_one_within(starts, job.last_time) || has_one_within(ends, job.start_time - kSecondsBetweenTurns);
}

// Jobs that ran one after another are measured against the step at which most of them ended.
void compare_in_turn(std::span<const Candidate> group, const std::map<std::int64_t, int>& ended_at, const auto& judge) {
  const auto [usual_step, count] =
      *std::ranges::max_element(ended_at, {}, [](const auto& each) { return each.second; });
  if (count < 2 || 2 * count <= std::ssize(group)) return;
  std::set<double> starts;
  std::set<double> ends;
  for (const auto& [attempt, progress] : group) {
    if (progress->lead_step != usual_step || !std::isfinite(attempt->start_time)) continue;
    starts.insert(attempt->start_time);
    ends.insert(attempt->last_time);
  }
  for (const Candidate& candidate : group) {
    if (!candidate.progress->ends_with_validation && !ends.empty() && ran_in_turn(*candidate.attempt, starts, ends))
      judge(candidate, WentOn{.median_step = usual_step, .last_time = *ends.rbegin()});
  }
}

// Calls `judge(candidate, siblings)` for each candidate that has some, where `place_of(name)` makes the groups.
void compare_within(std::span<const Candidate> candidates, const auto& place_of, const auto& judge) {
  std::map<SiblingKey, std::vector<Candidate>> groups;
  for (const Candidate& candidate : candidates)
    groups[sibling_key(place_of(candidate.attempt->name), candidate)].push_back(candidate);
  for (const auto& [key, group] : groups) {
    std::map<std::int64_t, int> ended_at;
    for (const Candidate& candidate : group) ++ended_at[candidate.progress->lead_step];
    const auto went_on = siblings_that_went_on(group);
    for (std::size_t index = 0; index < group.size(); ++index) {
      const auto step = group[index].progress->lead_step;
      // Two jobs that end at the very same step were meant to.
      if (ended_at[step] > 1) judge(group[index], WentOn{.median_step = step, .last_time = 0});
      if (const auto& siblings = went_on[index]) judge(group[index], *siblings);
    }
    compare_in_turn(group, ended_at, judge);
  }
}

}  // namespace

std::map<std::uint64_t, WentOn> find_left_behind(std::span<const Candidate> candidates) {
  std::map<std::uint64_t, WentOn> found;
  std::set<std::uint64_t> judged;
  const auto judge = [&](const Candidate& candidate, const WentOn& siblings) {
    const bool is_first_verdict = judged.insert(candidate.attempt->id).second;
    const auto goal = static_cast<double>(siblings.median_step);
    const bool is_short = static_cast<double>(candidate.progress->lead_step) < goal - (kSlackOfLength * std::abs(goal));
    if (is_first_verdict && is_short) found.emplace(candidate.attempt->id, siblings);
  };
  const JobCounts counts = count_jobs_below_folders(candidates);
  compare_within(candidates, [&](std::string_view job) { return nearest_shared_folder(job, counts); }, judge);
  compare_within(candidates, without_digits, judge);
  return found;
}

}  // namespace runboard::hparams
