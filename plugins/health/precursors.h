// Which other tags left their range just before something went wrong.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "runboard/data.h"

namespace runboard::health {

struct Precursor {
  std::string_view tag;
  Point departure{};
  double usual = 0;
  double score = 0;
};

// The few that left it first, in that order. `onset` is a point of `culprit`, which is among `all`.
[[nodiscard]] std::vector<Precursor> find_precursors(std::span<const Series> all, const Series& culprit,
                                                     const Point& onset);

// Tags count their steps differently, by batch or by epoch, so where there is a clock it decides.
[[nodiscard]] bool comes_after(const Point& point, const Point& other);

}  // namespace runboard::health
