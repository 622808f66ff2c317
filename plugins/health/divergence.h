// Tells whether a loss has blown up and stayed up, a point at a time. docs/health.md explains the rule.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>

#include "runboard/data.h"

namespace runboard::health {

struct Divergence {
  Point onset;
  double best;
  double level;  // Where it is now.
};

class DivergenceDetector {
 public:
  // Takes every point of the main line, by ascending step.
  void add(double value);

  // `least_factor` is how many times its first value the loss must be. Below 1, falling back to the start counts.
  [[nodiscard]] std::optional<Divergence> verdict(const Series& series, double least_factor) const;
  // The first of the zeros at its end, if it fell to them in one go, as a loss that is learning does not.
  [[nodiscard]] std::optional<Point> fall_to_zero(const Series& series) const;

 private:
  static constexpr std::size_t kRecent = 5;

  [[nodiscard]] double recent(std::size_t count, std::size_t rank) const;
  [[nodiscard]] double noise() const;

  std::array<double, kRecent> recent_{};
  std::uint64_t points_ = 0;
  std::uint64_t usable_ = 0;
  double first_ = 0;
  double best_ = std::numeric_limits<double>::infinity();
  bool has_fallen_ = false;
  double falls_ = 0;         // The sum of their logarithms.
  double usual_fall_ = 0;    // For each point before the high ones.
  std::uint64_t zeros_ = 0;  // At the end.
  bool has_had_zeros_ = false;
  std::uint64_t dips_ = 0;  // Low points in a row that were passed over.
  std::uint64_t points_high_ = 0;
  std::uint64_t first_high_ = 0;  // Its index in the series.
};

}  // namespace runboard::health
