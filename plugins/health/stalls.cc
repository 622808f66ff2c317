#include "stalls.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <tuple>

#include "runboard/run_parent.h"

namespace runboard::health {
namespace {

constexpr double kLeastSilentSeconds = 30;
constexpr double kSilentPoints = 20;
// Writers flush every two minutes, so a run's last points may not be on disk yet.
constexpr double kSecondsUnflushed = 300;

// Siblings lie in one folder and are led by one tag. Keras puts each job's "train" and "validation" one level deeper.
auto family_of(const Runner& runner) {
  const std::string_view run = runner.attempt->name;
  const auto folder = parent_of(run).value_or(".");
  const auto name = run.substr(run.rfind('/') + 1);
  const bool is_part = name == "train" || name == "validation";
  return std::tuple(is_part ? parent_of(folder).value_or(".") : folder, is_part ? name : "",
                    std::string_view(runner.progress->tag));
}

// The lower median of steps that come and go.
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
  std::size_t runner;
};

std::vector<Moment> moments_of(std::span<const Runner> family) {
  std::vector<Moment> moments;
  for (std::size_t index = 0; index < family.size(); ++index) {
    const auto& [attempt, progress] = family[index];
    const double began = std::isnan(attempt->start_time) ? std::numeric_limits<double>::lowest() : attempt->start_time;
    if (began < attempt->last_time) {
      moments.push_back({.time = began, .kind = Moment::Kind::kBegan, .runner = index});
      moments.push_back({.time = attempt->last_time, .kind = Moment::Kind::kEnded, .runner = index});
    }
    const double overdue =
        attempt->last_time + std::max(kLeastSilentSeconds, kSilentPoints * progress->seconds_per_point);
    if (!std::isnan(overdue)) moments.push_back({.time = overdue, .kind = Moment::Kind::kOverdue, .runner = index});
  }
  std::ranges::sort(moments, {}, [](const Moment& moment) { return std::pair(moment.time, moment.kind); });
  return moments;
}

// The siblings that were at work when a run became overdue. One that began later is another experiment, and says
// nothing about how long this one was meant to be.
struct WentOn {
  std::int64_t median_step;
  double last_time;
};

// For each of the family, in one pass through time.
std::vector<std::optional<WentOn>> siblings_that_went_on(std::span<const Runner> family) {
  std::vector<std::optional<WentOn>> found(family.size());
  Median steps;
  double latest = std::numeric_limits<double>::lowest();
  for (const Moment& moment : moments_of(family)) {
    const auto& [attempt, progress] = family[moment.runner];
    if (moment.kind == Moment::Kind::kBegan) {
      steps.add(progress->last_step);
      latest = std::max(latest, attempt->last_time);
    } else if (moment.kind == Moment::Kind::kEnded) {
      steps.remove(progress->last_step);
    } else if (!steps.is_empty()) {
      found[moment.runner] = WentOn{.median_step = steps.value(), .last_time = latest};
    }
  }
  return found;
}

Finding stall_of(const Runner& runner, const WentOn& siblings) {
  Finding finding{.kind = "stall", .is_serious = true, .tag = runner.progress->tag, .step = runner.progress->last_step};
  finding.details.field("wall_time", runner.attempt->last_time).field("siblings_step", siblings.median_step);
  finding.details.field("silent_seconds", siblings.last_time - runner.attempt->last_time);
  return finding;
}

}  // namespace

std::vector<std::pair<const Attempt*, Finding>> find_stalls(std::span<const Runner> runners, double now) {
  std::map<decltype(family_of(runners.front())), std::vector<Runner>> families;
  for (const Runner& runner : runners) families[family_of(runner)].push_back(runner);

  std::vector<std::pair<const Attempt*, Finding>> stalls;
  for (const auto& [key, family] : families) {
    for (std::size_t index = 0; const auto& siblings : siblings_that_went_on(family)) {
      const Runner& runner = family[index++];
      if (runner.progress->has_finished || !siblings || siblings->median_step <= runner.progress->last_step) continue;
      if (now - runner.attempt->last_time >= kSecondsUnflushed)
        stalls.emplace_back(runner.attempt, stall_of(runner, *siblings));
    }
  }
  return stalls;
}

}  // namespace runboard::health
