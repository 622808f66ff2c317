// Joins runs in different folders that hold one training in different formats, as their first points show.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <set>

#include "rules.h"
#include "runboard/text.h"

namespace runboard::jobs {
namespace {

constexpr std::size_t kOpeningPoints = 3;
constexpr std::size_t kMostCurves = 6;
// Two formats of one training are last written within this time of each other.
constexpr double kSecondsApart = 600;

// Steps, and values as the floats that event files hold.
using Opening = std::array<std::pair<std::int64_t, std::uint32_t>, kOpeningPoints>;

std::uint32_t as_float(double value) {
  return std::abs(value) < 1e38 ? std::bit_cast<std::uint32_t>(static_cast<float>(value)) : UINT32_MAX;
}

// Schedules and counters are equal in many trainings.
bool tells_trainings_apart(const Series& series) {
  const auto tag = lower_case(series.tag());
  const auto has = [&](std::string_view part) { return tag.find(part) != std::string::npos; };
  return (has("loss") || has("rew") || has("return") || has("acc")) && !has("scale") && !has("weight");
}

std::optional<Opening> opening_of(const Series& series) {
  const auto points = series.points({.points = Points::kWritten, .count = kOpeningPoints});
  if (points.size() < kOpeningPoints) return std::nullopt;
  Opening opening;
  std::ranges::transform(points, opening.begin(),
                         [](const Point& point) { return std::pair(point.step, as_float(point.value)); });
  return opening[0].second != opening[1].second || opening[1].second != opening[2].second ? std::optional(opening)
                                                                                          : std::nullopt;
}

struct Curve {
  const Facts* run;
  Series series;
};

// Trainings with one seed begin alike, and may part later.
bool end_alike(const Series& one, const Series& other) {
  const auto step = std::min(one.at(one.size() - 1).step, other.at(other.size() - 1).step);
  const auto left = one.at_step(step);
  const auto right = other.at_step(step);
  return !left || !right || as_float(left->value) == as_float(right->value);
}

bool lies_below(std::string_view name, std::string_view folder) { return name.starts_with(std::string(folder) + '/'); }

// The same script with the same seed gives the same numbers on another day.
bool ran_together(const Facts& one, const Facts& other) {
  if (std::isfinite(one.run.start_time) && std::isfinite(other.run.start_time)) {
    return one.run.start_time <= other.run.last_time && other.run.start_time <= one.run.last_time;
  }
  return std::abs(one.run.last_time - other.run.last_time) < kSecondsApart ||
         lies_below(name_of(one), name_of(other)) || lies_below(name_of(other), name_of(one));
}

class OriginalFinder {
 public:
  explicit OriginalFinder(Plan& plan) : plan_(&plan) {
    for (const Facts& run : plan.runs()) formats_[plan.job_of(name_of(run))].insert(run.precedence);
  }

  // Runs come with the best formats first.
  void add(const Facts& run) {
    const Facts* original = nullptr;
    std::size_t curves = 0;
    for (const Series& series : plan_->series_of(run, "scalars")) {
      const auto opening = curves < kMostCurves && tells_trainings_apart(series) ? opening_of(series) : std::nullopt;
      if (!opening) continue;
      ++curves;
      auto& alike = curves_[*opening];
      for (const Curve& other : alike) {
        if (is_copy(run, series, other) &&
            (original == nullptr || distance(run, *other.run) < distance(run, *original)))
          original = other.run;
      }
      alike.push_back({&run, series});
    }
    if (original != nullptr) join(run, *original);
  }

 private:
  static double distance(const Facts& one, const Facts& other) {
    return std::abs(one.run.last_time - other.run.last_time);
  }

  bool is_copy(const Facts& run, const Series& series, const Curve& other) {
    if (other.run->precedence >= run.precedence || !ran_together(run, *other.run)) return false;
    // A job has each format once, unless that was resumed into a further run.
    const auto job = plan_->job_of(name_of(*other.run));
    const bool has_better_format = *formats_[plan_->job_of(name_of(run))].begin() < run.precedence;
    const bool is_taken = taken_.contains({other.run, run.precedence}) ||
                          (!std::isfinite(run.run.start_time) && formats_[job].contains(run.precedence));
    return !has_better_format && !is_taken && end_alike(series, other.series);
  }

  // The job keeps the name of the better format's, unless the other's folder holds both.
  void join(const Facts& run, const Facts& original) {
    taken_.emplace(&original, run.precedence);
    auto from = plan_->job_of(name_of(run));
    auto to = plan_->job_of(name_of(original));
    if (lies_below(to, from)) std::swap(from, to);
    plan_->join(from, to);
    formats_[to].merge(formats_[from]);
  }

  Plan* plan_;
  std::map<std::string, std::set<std::int32_t>> formats_;  // By job.
  std::map<Opening, std::vector<Curve>> curves_;
  std::set<std::pair<const Facts*, std::int32_t>> taken_;
};

}  // namespace

void join_format_copies(Plan& plan) {
  std::vector<const Facts*> runs;
  for (const Facts& run : plan.runs()) runs.push_back(&run);
  std::ranges::stable_sort(runs, {}, &Facts::precedence);
  if (runs.empty() || runs.front()->precedence == runs.back()->precedence) return;
  OriginalFinder finder(plan);
  for (const Facts* run : runs) finder.add(*run);
}

}  // namespace runboard::jobs
