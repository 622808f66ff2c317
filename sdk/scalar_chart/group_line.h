// Several runs as one line with a band. At each x where any run has a point, every run that is under way counts: by
// its own point there, or by the straight line between its two around it. So runs may log at different steps, and one
// that has ended or gone NaN leaves the rest to go on.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "member.h"

namespace runboard::scalar_chart {

enum class Center : std::uint8_t { kMean, kMedian };
enum class Band : std::uint8_t { kDeviation, kStandardError, kRange };

struct GroupRow {
  double x;
  double center;  // NaN if no run has a value here.
  double low;
  double high;
  std::size_t count;
};

// Of the members' last values that are finite. Where runs end at different steps, the line ends with the longest alone.
[[nodiscard]] std::optional<double> last_value_of(std::span<const Member> members, Center center);

// The group at each x in view, and the nearest beyond each end, a bin at a time. It takes the members' places.
class GroupWalk {
 public:
  GroupWalk(std::span<Member> members, const ChartView& view, Center center, Band band);

  [[nodiscard]] double bin_width() const { return bin_width_; }
  [[nodiscard]] double bin_of(double x) const { return std::floor(view_.place_of(x) / bin_width_); }

  // Call it once, first. It leaves out the bins before that one.
  void start_at(double bin = -HUGE_VAL);
  // Returns false after the last.
  [[nodiscard]] bool next_bin();
  [[nodiscard]] std::vector<GroupRow> all_rows();
  // Those in which the line or an edge of the band is at an extreme.
  [[nodiscard]] std::vector<GroupRow> landmark_rows();

 private:
  [[nodiscard]] std::vector<double> distinct_xs(std::size_t most_listed) const;
  [[nodiscard]] std::vector<GroupRow> rows_at(std::span<const double> xs);

  std::span<Member> members_;
  ChartView view_;
  Center center_;
  Band band_;
  Interval extent_;  // Reversed if there are no places.
  double bin_width_ = 1;
  std::vector<Window> windows_;
  std::vector<double> values_;
};

// These throw BadRequest.
[[nodiscard]] Center requested_center(const Request& request);
[[nodiscard]] Band requested_band(const Request& request);

// Worked out on all points, and then reduced to what the chart's width can show. Along the steps, a group that was
// asked for lately under the same `name` costs only the bins that have changed.
[[nodiscard]] std::vector<GroupRow> group_line(const std::string& name, std::span<Member> members,
                                               const ChartView& view, Center center, Band band);

}  // namespace runboard::scalar_chart
