// Several runs as one line with a band. At each x where any run has a point, every run that is under way counts: by
// its own point there, or by the straight line between its two around it. So runs may log at different steps, and one
// that has ended or gone NaN leaves the rest to go on.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "view.h"

namespace runboard::scalar_chart {

enum class Center : std::uint8_t { kMean, kMedian };
enum class Band : std::uint8_t { kDeviation, kStandardError, kRange };

// One run's smoothed points, by ascending x.
struct Member {
  struct Place {
    double x;
    double y;
  };

  Member(Placed placed, const ChartView& view);

  std::string_view run;
  bool goes_by_order;
  std::vector<Place> places;
  std::optional<double> last_value;  // In view, and not smoothed.
  std::optional<Point> first_nonfinite;
  double first_nonfinite_x = 0;
};

struct GroupRow {
  double x;
  double center;  // NaN if no run has a value here.
  double low;
  double high;
  std::size_t count;
};

// Of the members' last values that are finite. Where runs end at different steps, the line ends with the longest alone.
[[nodiscard]] std::optional<double> last_value_of(std::span<const Member> members, Center center);

// Worked out on all points, and then reduced to what the chart's width can show.
[[nodiscard]] std::vector<GroupRow> group_line(std::span<const Member> members, const ChartView& view, Center center,
                                               Band band);

}  // namespace runboard::scalar_chart
