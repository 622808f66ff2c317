#include "stalls.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace runboard::health {
namespace {

constexpr double kLeastSilentSeconds = 30;
constexpr double kSilentPoints = 20;
// Writers flush every two minutes, so a run's last points may not be on disk yet.
constexpr double kSecondsUnflushed = 300;

std::pair<std::string_view, std::string_view> split_last(std::string_view path) {
  const auto slash = path.rfind('/');
  return {path.substr(0, slash == std::string_view::npos ? 0 : slash), path.substr(slash + 1)};
}

// Siblings lie in one folder and are led by one tag. Keras puts each job's "train" and "validation" one level deeper.
auto family_of(const Runner& runner) {
  const auto [folder, name] = split_last(runner.run->name);
  const bool is_part = name == "train" || name == "validation";
  return std::tuple(is_part ? split_last(folder).first : folder, is_part ? name : "",
                    std::string_view(runner.progress->tag));
}

std::optional<Finding> stall_of(const Runner& runner, std::span<const Runner> family) {
  const double silent_since = runner.run->last_time;
  const double overdue =
      silent_since + std::max(kLeastSilentSeconds, kSilentPoints * runner.progress->seconds_per_point);
  std::vector<std::int64_t> steps;
  double latest = overdue;
  for (const auto& [sibling, progress] : family) {
    // One that began later is another experiment, and says nothing about how long this one was meant to be.
    if (sibling->start_time > overdue || !(sibling->last_time > overdue)) continue;
    steps.push_back(progress->last_step);
    latest = std::max(latest, sibling->last_time);
  }
  if (steps.empty()) return std::nullopt;
  const auto middle = steps.begin() + ((std::ssize(steps) - 1) / 2);
  std::ranges::nth_element(steps, middle);
  if (*middle <= runner.progress->last_step) return std::nullopt;
  Finding finding{.kind = "stall", .tag = runner.progress->tag, .step = runner.progress->last_step, .details = {}};
  finding.details.field("wall_time", silent_since).field("siblings_step", *middle);
  finding.details.field("silent_seconds", latest - silent_since);
  return finding;
}

}  // namespace

std::vector<std::pair<const Run*, Finding>> find_stalls(std::span<const Runner> runners, double now) {
  std::map<decltype(family_of(runners.front())), std::vector<Runner>> families;
  for (const Runner& runner : runners) families[family_of(runner)].push_back(runner);

  std::vector<std::pair<const Run*, Finding>> stalls;
  const auto step_of = [](const Runner& runner) { return runner.progress->last_step; };
  for (const auto& [key, family] : families) {
    const auto furthest = step_of(std::ranges::max(family, {}, step_of));
    for (const Runner& runner : family) {
      if (step_of(runner) == furthest || now - runner.run->last_time < kSecondsUnflushed) continue;
      if (auto stall = stall_of(runner, family)) stalls.emplace_back(runner.run, *std::move(stall));
    }
  }
  return stalls;
}

}  // namespace runboard::health
