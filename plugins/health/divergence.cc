#include "divergence.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "runboard/detail/zeroed_loss.h"

namespace runboard::health {
namespace {

constexpr double kLeastRise = 3;
constexpr double kFallsOfNoise = 8;
constexpr double kSlackOfSum = 2;
constexpr double kClearlyAboveStart = 2;
constexpr double kFactorWithoutScale = 100;
constexpr std::uint64_t kLeastPointsBackAtStart = 10;
constexpr std::uint64_t kPointsBeforeOnset = 256;
constexpr double kCalmRise = 1.25;
constexpr std::uint64_t kMostDips = 2;

// Goes back from the first high point for as long as the loss was on its way up.
Point onset_before(const Series& series, std::uint64_t first_high) {
  const auto first = first_high - std::min(first_high, kPointsBeforeOnset);
  auto points = series.points({.first = first, .count = first_high - first + 1});
  std::erase_if(points, [](const Point& point) { return !std::isfinite(point.value); });
  for (; points.size() > 2; points.pop_back()) {
    std::vector<double> before;
    for (const Point& point : std::span(points).first(points.size() - 1)) before.push_back(point.value);
    const double previous = before.back();
    const auto middle = before.begin() + (std::ssize(before) / 2);
    std::ranges::nth_element(before, middle);
    if (previous - *middle <= (kCalmRise - 1) * std::abs(*middle)) break;
  }
  return points.back();
}

}  // namespace

// Of the last `count` values, the one with `rank` smaller ones.
double DivergenceDetector::recent(std::size_t count, std::size_t rank) const {
  auto values = recent_;
  std::fill_n(values.begin(), kRecent - count, std::numeric_limits<double>::infinity());
  std::ranges::sort(values);
  return values.at(rank);
}

double DivergenceDetector::noise() const { return std::exp(kFallsOfNoise * usual_fall_); }

std::optional<Point> DivergenceDetector::fall_to_zero(const Series& series) const {
  if (zeros_ < kRecent || usable_ < 2 || has_had_zeros_ || best_ < detail::kLeastLossBeforeZero) return std::nullopt;
  return series.at(points_ - zeros_);
}

void DivergenceDetector::add(double value) {
  ++points_;
  has_had_zeros_ = has_had_zeros_ || (zeros_ > 0 && usable_ > 0 && value != 0);
  zeros_ = value == 0 ? zeros_ + 1 : 0;
  // Transformers logs a NaN as 0, and other scripts a loss that they have not computed yet.
  if (!std::isfinite(value) || value == 0) return;
  // A lucky batch does not undo a divergence.
  const bool is_far_up = points_high_ >= kRecent && recent(kRecent, 0) >= kLeastRise * noise() * std::abs(best_);
  dips_ = is_far_up && value < kLeastRise * std::abs(best_) ? dips_ + 1 : 0;
  if (dips_ > 0 && dips_ <= kMostDips) return;
  const double previous = recent_.back();
  std::shift_left(recent_.begin(), recent_.end(), 1);
  recent_.back() = value;
  ++usable_;
  if (usable_ == 1) first_ = value;
  has_fallen_ = has_fallen_ || (usable_ > 1 && value < previous);
  if (value > 0 && value < previous) falls_ += std::log(previous / value);

  // The first two values stand in for a median only until there is one.
  const auto count = std::min<std::size_t>(usable_, kRecent);
  const double middle = recent(count, (count - 1) / 2);
  best_ = count <= 3 ? middle : std::min(best_, middle);
  if (value < kLeastRise * std::abs(best_)) {
    points_high_ = 0;
    return;
  }
  ++points_high_;
  if (points_high_ == 1) {
    first_high_ = points_ - 1;
    usual_fall_ = falls_ / static_cast<double>(usable_);
  }
}

std::optional<Divergence> DivergenceDetector::verdict(const Series& series, double least_factor) const {
  const auto lasting = std::clamp<std::uint64_t>(usable_ / 4, 2, kRecent);
  if (points_high_ < lasting) return std::nullopt;
  const double level = recent(lasting, 0);
  // A sum of losses that is never reset only rises, and no faster than its count.
  if (!has_fallen_ && level < kSlackOfSum * first_ * static_cast<double>(usable_)) return std::nullopt;
  // A loss that can be negative has no natural scale.
  const double magnitude = std::max(-best_, std::abs(first_));
  if (best_ < 0 && level < std::max(kFactorWithoutScale, least_factor) * magnitude) return std::nullopt;
  if (level < kLeastRise * noise() * best_ || level < least_factor * first_) return std::nullopt;
  // A new stage, or the next split of a cross-validation, also begins high, but soon falls.
  const bool may_be_new_start = level < kClearlyAboveStart * first_;
  if (may_be_new_start && points_high_ < std::max(kLeastPointsBackAtStart, usable_ / 10)) return std::nullopt;
  return Divergence{.onset = onset_before(series, first_high_), .best = best_, .level = level};
}

}  // namespace runboard::health
