#include "computation.h"

#include <algorithm>
#include <cmath>

#include "runboard/scalar_routes.h"

namespace runboard::derive {
namespace {

constexpr std::uint64_t kPointsPerBatch = 4096;

std::int64_t last_step_of(const Series& series) { return series.at(series.size() - 1).step; }

// Reads a series at ascending steps: between its points by a straight line, and past its end, for up to one of its
// intervals, by its last value. A validation often comes a few steps after the last point of training.
class Interpolator {
 public:
  explicit Interpolator(const Series& series) : series_(series), size_(series.size()) {}

  std::optional<double> at(std::int64_t step) {
    if (window_.empty() || (step > window_.back().step && first_ + window_.size() < size_)) {
      first_ = std::max<std::uint64_t>(std::min(series_.seek(step), size_ - 1), 1) - 1;
      window_ = series_.points({.first = first_, .count = kPointsPerBatch});
    }
    const auto after = std::ranges::lower_bound(window_, step, {}, &Point::step);
    if (after != window_.end() && after->step == step) return after->value;
    if (after == window_.begin()) return std::nullopt;
    const Point& before = *(after - 1);
    const auto distance = [](std::int64_t from, std::int64_t to) {
      return static_cast<double>(to) - static_cast<double>(from);
    };
    if (after != window_.end())
      return std::lerp(before.value, after->value, distance(before.step, step) / distance(before.step, after->step));
    const bool is_near = window_.size() > 1 && distance(before.step, step) < distance((after - 2)->step, before.step);
    return is_near ? std::optional(before.value) : std::nullopt;
  }

 private:
  Series series_;
  std::uint64_t size_;
  std::uint64_t first_ = 0;
  std::vector<Point> window_;
};

class Evaluator {
 public:
  Evaluator(const Formula& formula, const Operands& operands)
      : formula_(&formula),
        operands_(&operands),
        others_(operands.inputs.begin() + 1, operands.inputs.end()),
        values_(operands.inputs.size()),
        start_time_(operands.inputs.front().at(0).wall_time) {}

  // Over the first input's points from `first` up to `end`. Returns how many results the sink got.
  std::uint64_t run(std::uint64_t first, std::uint64_t end, std::span<Memory> memories, const DerivedSink& sink) {
    std::uint64_t count = 0;
    for (; first < end; first += kPointsPerBatch) {
      std::vector<Point> results;
      operands_->inputs.front().for_each({.first = first, .count = std::min(kPointsPerBatch, end - first)},
                                         [&](Point point) {
                                           const auto value = value_at(point, memories);
                                           point.value = value.value_or(0);
                                           if (value) results.push_back(point);
                                         });
      sink.points(results);
      count += results.size();
    }
    return count;
  }

 private:
  std::optional<double> value_at(const Point& point, std::span<Memory> memories) {
    values_.front() = point.value;
    for (std::size_t index = 0; index < others_.size(); ++index) {
      const auto value = others_[index].at(point.step);
      if (!value) return std::nullopt;
      values_[index + 1] = *value;
    }
    return formula_->evaluate({.step = static_cast<double>(point.step),
                               .seconds = point.wall_time - start_time_,
                               .inputs = values_,
                               .hparams = operands_->hparams},
                              memories);
  }

  const Formula* formula_;
  const Operands* operands_;
  std::vector<Interpolator> others_;
  std::vector<double> values_;
  double start_time_;
};

}  // namespace

std::optional<Series> logged_scalars(const Snapshot& snapshot, std::string_view attempt, std::string_view tag) {
  const auto found = snapshot.series({.plugin = kScalarType, .run = attempt, .tag = tag, .each_attempt = true});
  const bool is_usable =
      !found.empty() && found.front().holds_scalars() && !found.front().is_derived() && found.front().size() > 0;
  return is_usable ? std::optional(found.front()) : std::nullopt;
}

std::optional<Operands> Operands::find(const Formula& formula, const Snapshot& snapshot, const Attempt& attempt,
                                       const std::optional<JobTable>& jobs) {
  Operands operands;
  for (const auto& [tag, job] : formula.inputs) {
    const auto series = logged_scalars(snapshot, job.empty() ? attempt.name : job, tag);
    if (!series) return std::nullopt;
    operands.inputs.push_back(*series);
  }
  if (formula.needs_times() && std::isnan(operands.inputs.front().at(0).wall_time)) return std::nullopt;
  for (const std::string& name : formula.hparams) {
    const auto text = jobs ? jobs->hparam(snapshot, attempt.name, name) : std::nullopt;
    const auto number = parse_number<double>(text.value_or(""));
    if (!number) return std::nullopt;
    operands.hparams.push_back(*number);
  }
  return operands;
}

bool Computation::is_still_settled(const Operands& operands) const {
  if (seen_.size() != operands.inputs.size() || hparams_ != operands.hparams) return false;
  for (std::size_t index = 0; index < seen_.size(); ++index) {
    const Series& input = operands.inputs[index];
    const auto [version, epoch] = seen_[index];
    if (input.epoch() != epoch && input.unchanged_since(version) <= input.seek(settled_.step)) return false;
  }
  return true;
}

void Computation::update(const Formula& formula, const Operands& operands, std::string_view name,
                         std::string_view description, const DerivedSink& sink) {
  decltype(seen_) now;
  for (const Series& input : operands.inputs) now.emplace_back(input.version(), input.epoch());
  if (now == seen_ && hparams_ == operands.hparams) return sink.series(name, description, results_);
  if (!is_still_settled(operands)) settled_ = {.memories = std::vector<Memory>(formula.program.size())};
  seen_ = std::move(now);
  hparams_ = operands.hparams;

  sink.series(name, description, settled_.results);
  const Series& lead = operands.inputs.front();
  settled_.step = std::max(settled_.step, last_step_of(std::ranges::min(operands.inputs, {}, last_step_of)));
  const auto end = lead.seek(settled_.step);
  Evaluator evaluator(formula, operands);
  settled_.results += evaluator.run(settled_.lead_points, end, settled_.memories, sink);
  settled_.lead_points = end;
  auto memories = settled_.memories;
  results_ = settled_.results + evaluator.run(end, lead.size(), memories, sink);
}

}  // namespace runboard::derive
