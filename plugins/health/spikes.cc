#include "spikes.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace runboard::health {
namespace {

constexpr std::uint16_t kStretchPoints = 32;
constexpr std::uint16_t kLeastUsualPoints = 16;
constexpr std::uint32_t kMostPointsAway = 50;
constexpr double kLeavingScore = 0.5;
constexpr double kSpikeScore = 3;
constexpr double kLeastRelativeJump = 0.02;    // Below that, a jump is rounding, however calm the series.
constexpr double kLeastShareOfOneRise = 0.25;  // With less, it is a ramp.
constexpr double kLeastRangeOfLevel = 0.001;
constexpr std::size_t kMostSpikes = 200;
constexpr std::size_t kFewSpikes = 5;
constexpr std::uint64_t kPointsPerHabitualSpike = 200;

bool is_rounding(const Spike& spike) {
  return std::abs(spike.value - spike.usual) < kLeastRelativeJump * std::abs(spike.usual);
}

bool is_ramp(const Spike& spike) { return spike.steepest < kLeastShareOfOneRise * std::abs(spike.value - spike.usual); }

// Returns its score.
double drop_weakest(std::vector<Spike>& spikes) {
  const auto weakest = std::ranges::min_element(spikes, {}, &Spike::score);
  const double score = weakest->score;
  spikes.erase(weakest);
  return score;
}

}  // namespace

SpikeFinder::Stretch SpikeFinder::recent() const {
  return {.low = std::min(older_.low, newer_.low),
          .high = std::max(older_.high, newer_.high),
          .count = static_cast<std::uint16_t>(older_.count + newer_.count),
          .rises = static_cast<std::uint16_t>(older_.rises + newer_.rises),
          .falls = static_cast<std::uint16_t>(older_.falls + newer_.falls)};
}

// A schedule that is named like a loss has no noise, so it only ever moved one way.
bool SpikeFinder::may_stay_away(TagKind tag_kind) const {
  return tag_kind == TagKind::kLoss && recent().rises > 0 && recent().falls > 0;
}

void SpikeFinder::take_as_usual(double value) {
  if (newer_.count == kStretchPoints) older_ = std::exchange(newer_, {});
  newer_.low = std::min(newer_.low, value);
  newer_.high = std::max(newer_.high, value);
  if (older_.count + newer_.count > 0 && value != previous_) {
    auto& moves = value > previous_ ? newer_.rises : newer_.falls;
    ++moves;
  }
  ++newer_.count;
  previous_ = value;
}

void SpikeFinder::keep(const Spike& spike) {
  if (spike.score < kSpikeScore) {
    ++near_misses_;
  } else if (!is_rounding(spike) && !is_ramp(spike)) {
    found_.push_back(spike);
    if (found_.size() > kMostSpikes) dropped_scores_.push_back(drop_weakest(found_));
  }
}

void SpikeFinder::add(std::int64_t step, double wall_time, double value, TagKind tag_kind) {
  ++count_;
  const Stretch usual = recent();
  // A series that mostly stands still, such as a boolean or a sparse count, has no range to measure by. A loss that has
  // settled away from 0 has its level.
  const bool has_level = tag_kind == TagKind::kLoss && (usual.low > 0 || usual.high < 0);
  const bool is_lively =
      usual.count >= kLeastUsualPoints && (has_level || 2 * (usual.rises + usual.falls) >= usual.count);
  const double range = std::max(usual.high - usual.low, has_level ? kLeastRangeOfLevel * std::abs(usual.high) : 0);
  const double beyond = std::max(value - usual.high, tag_kind == TagKind::kLoss ? 0 : usual.low - value);
  const double move = std::abs(value - std::exchange(latest_, value));
  if (!is_lively || beyond <= kLeavingScore * range) {
    if (peak_) keep(*peak_);
    peak_.reset();
    points_away_ = 0;
    return take_as_usual(value);
  }
  steepest_ = peak_ ? std::max(steepest_, move) : move;
  if (!peak_ || beyond / range > peak_->score) {
    peak_ = {.step = step,
             .wall_time = wall_time,
             .value = value,
             .usual = usual.low + (range / 2),
             .score = beyond / range,
             .steepest = steepest_};
  }
  ++points_away_;
  if (points_away_ <= kMostPointsAway) return;
  // It has moved to another level, which is usual from now on.
  if (may_stay_away(tag_kind) && peak_->score >= kSpikeScore) keep(*peak_);
  peak_.reset();
  older_ = newer_ = {};
  points_away_ = 0;
}

std::vector<Spike> SpikeFinder::spikes(TagKind tag_kind) const {
  auto spikes = found_;
  if (peak_ && may_stay_away(tag_kind)) spikes.push_back(*peak_);
  // Heavy tails give many near misses, and then it takes more to stand out. A loss gets the benefit of the doubt.
  const double per_thousand = 1000.0 * near_misses_ / static_cast<double>(std::max<std::uint64_t>(count_, 1));
  const double least_score = kSpikeScore * (1 + (per_thousand * (tag_kind == TagKind::kLoss ? 0.25 : 2)));
  std::erase_if(spikes,
                [&](const Spike& spike) { return spike.score < least_score || is_rounding(spike) || is_ramp(spike); });
  const auto dropped = std::ranges::count_if(dropped_scores_, [&](double score) { return score >= least_score; });
  const auto total = spikes.size() + static_cast<std::size_t>(dropped);
  if (total > kFewSpikes && total * kPointsPerHabitualSpike > count_) return {};
  if (spikes.size() > kMostSpikes) drop_weakest(spikes);
  return spikes;
}

}  // namespace runboard::health
