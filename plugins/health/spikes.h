// Finds the spikes of one series, a point at a time and in constant time for each. docs/health.md explains the rule.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "tag_names.h"

namespace runboard::health {

struct Spike {
  std::int64_t step;
  double wall_time;
  double value;
  double usual;     // The middle of the range before it.
  double score;     // How far it lies beyond that range, in lengths of the range.
  double steepest;  // The largest move from one point to the next on the way there.
};

class SpikeFinder {
 public:
  // Takes finite values, by ascending step.
  void add(std::int64_t step, double wall_time, double value, TagKind tag_kind);

  // A later point may change the verdict on an earlier one, by showing that the series is wilder than it seemed.
  [[nodiscard]] std::vector<Spike> spikes(TagKind tag_kind) const;

  // For an ArchiveWriter or an ArchiveReader.
  static void visit_fields(auto& self, auto& visit) {
    visit(self.older_, self.newer_, self.previous_, self.latest_, self.steepest_, self.count_, self.near_misses_,
          self.points_away_, self.peak_, self.found_, self.dropped_scores_);
  }

 private:
  struct Stretch {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();
    std::uint16_t count = 0;
    std::uint16_t rises = 0;
    std::uint16_t falls = 0;
  };

  [[nodiscard]] Stretch recent() const;
  [[nodiscard]] bool may_stay_away(TagKind tag_kind) const;
  void take_as_usual(double value);
  void keep(const Spike& spike);

  Stretch older_;  // With newer_, the last 32 to 64 usual points.
  Stretch newer_;
  double previous_ = 0;  // Of the usual points.
  double latest_ = 0;
  double steepest_ = 0;
  std::uint64_t count_ = 0;
  std::uint32_t near_misses_ = 0;
  std::uint32_t points_away_ = 0;
  std::optional<Spike> peak_;           // While the series is outside its range.
  std::vector<Spike> found_;            // Those with the highest scores, by step.
  std::vector<double> dropped_scores_;  // The others still show whether spikes are a habit.
};

}  // namespace runboard::health
