#include "interactive/goal.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

namespace runboard::debugger {
namespace {

struct Statistic {
  std::string_view name;
  const char* noun;
  double (*measure)(const TensorStats&);
};

constexpr std::array<Statistic, 5> kStatistics{{
    {"min", "minimum", [](const TensorStats& stats) { return stats[TensorStats::kMin]; }},
    {"max", "maximum", [](const TensorStats& stats) { return stats[TensorStats::kMax]; }},
    {"range", "range", [](const TensorStats& stats) { return stats[TensorStats::kMax] - stats[TensorStats::kMin]; }},
    {"mean", "mean", [](const TensorStats& stats) { return stats[TensorStats::kMean]; }},
    {"std", "standard deviation", [](const TensorStats& stats) { return std::sqrt(stats[TensorStats::kVariance]); }},
}};

std::string short_text(double number) { return (std::ostringstream() << number).str(); }

std::string counted(std::uint64_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

}  // namespace

Goal::Goal(const Request& request)
    : runs_(request.number<std::uint64_t>("runs")),
      only_key_(request.param("watch_key").value_or("")),
      looks_everywhere_(request.param("everywhere") == "1") {
  const auto until = request.param("until");
  if (runs_.has_value() == until.has_value()) throw BadRequest(R"(give either the parameter "runs" or "until")");
  if (runs_ == 0U) throw BadRequest(R"(the parameter "runs" must be at least 1)");
  if (!until) return;
  seeks_nan_ = until == "nan" || until == "nan_or_inf";
  seeks_infinity_ = until == "inf" || until == "nan_or_inf";
  if (!seeks_nan_ && !seeks_infinity_) threshold_ = parse_threshold(*until, request);
}

Goal::Threshold Goal::parse_threshold(std::string_view until, const Request& request) {
  const auto* statistic = std::ranges::find(kStatistics, until, &Statistic::name);
  if (statistic == kStatistics.end()) {
    throw BadRequest("there is no condition " + in_quotes(until) +
                     "; there are nan, inf, nan_or_inf, min, max, range, mean and std");
  }
  const auto comparison = request.required("comparison");
  if (comparison != "above" && comparison != "below") throw BadRequest("the comparison must be above or below");
  const auto value = request.number<double>("threshold");
  if (!value) throw BadRequest(R"(the parameter "threshold" is required)");
  return {.noun = statistic->noun, .measure = statistic->measure, .is_above = comparison == "above", .value = *value};
}

std::optional<std::string> Goal::see_run_start() {
  ++runs_seen_;
  if (runs_seen_ != runs_) return std::nullopt;
  return "Stopped after " + counted(runs_seen_, "run") + '.';
}

std::optional<std::string> Goal::see_tensor(const WatchKey& key, const TensorStats& stats) const {
  if (!only_key_.empty() && only_key_ != key.text()) return std::nullopt;
  const auto holds = [&](const std::string& what, double count) {
    return key.tensor_name() + " holds " + what + " in " + std::to_string(std::llround(count)) + " of " +
           counted(static_cast<std::uint64_t>(stats[TensorStats::kCount]), "element") + '.';
  };
  if (seeks_nan_ && stats.has_nan()) return holds("NaN", stats[TensorStats::kNan]);
  if (seeks_infinity_ && stats.has_infinity()) {
    return holds("an infinity", stats[TensorStats::kNegativeInfinity] + stats[TensorStats::kPositiveInfinity]);
  }
  // The statistics cover the finite values, so a tensor with none has none.
  if (!threshold_ || stats[TensorStats::kMin] > stats[TensorStats::kMax]) return std::nullopt;
  const double measured = threshold_->measure(stats);
  if (threshold_->is_above ? measured > threshold_->value : measured < threshold_->value) {
    return "The " + std::string(threshold_->noun) + " of " + key.tensor_name() + " is " + short_text(measured) +
           (threshold_->is_above ? ", above " : ", below ") + short_text(threshold_->value) + '.';
  }
  return std::nullopt;
}

std::string Goal::description() const {
  if (runs_) return "for " + counted(*runs_, "run");
  const auto subject = only_key_.empty() ? "a tensor" : only_key_.substr(0, only_key_.rfind(':'));
  if (threshold_) {
    return "until the " + std::string(threshold_->noun) + " of " + subject +
           (threshold_->is_above ? " is above " : " is below ") + short_text(threshold_->value);
  }
  if (seeks_nan_ && seeks_infinity_) return "until " + subject + " holds NaN or an infinity";
  return "until " + subject + (seeks_nan_ ? " holds NaN" : " holds an infinity");
}

void Goal::write(Json& json) const {
  json.object([&] {
    json.field("description", description());
    json.field("runs_left", runs_ ? std::optional(*runs_ - runs_seen_) : std::nullopt);
  });
}

}  // namespace runboard::debugger
