// Several runs as one line with a band. At each x where any run has a point, every run that is under way counts: by
// its own point there, or by the straight line between its two around it. So runs may log at different steps, and one
// that has ended or gone NaN leaves the rest to go on.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "runboard/id_ranges.h"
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

  // `among_others`, a loss of 0 that stands for NaN counts as NaN. Alone, a run is drawn as it was logged.
  Member(Placed placed, const ChartView& view, bool among_others);

  std::string_view run;
  bool goes_by_order;
  std::vector<Place> places;
  std::optional<double> last_value;  // In view, and not smoothed.
  std::optional<Point> first_nonfinite;
  double first_nonfinite_x = 0;
  std::vector<std::pair<std::int64_t, double>> restarts;  // The step and the x of each of the last few.
};

[[nodiscard]] std::vector<Member> members_among(const Snapshot& snapshot, std::span<const Series> all,
                                                const IdRanges& runs, const ChartView& view);

struct GroupRow {
  double x;
  double center;  // NaN if no run has a value here.
  double low;
  double high;
  std::size_t count;
};

// Of the members' last values that are finite. Where runs end at different steps, the line ends with the longest alone.
[[nodiscard]] std::optional<double> last_value_of(std::span<const Member> members, Center center);

// The group at each x in view, and the nearest beyond each end, one after another. The members must outlive it.
class GroupRows {
 public:
  // It skips xs evenly if there would be more than `most_evaluations` of a member.
  GroupRows(std::span<const Member> members, const ChartView& view, Center center, Band band,
            std::size_t most_evaluations = SIZE_MAX);

  [[nodiscard]] std::optional<Interval> extent() const;
  [[nodiscard]] std::optional<GroupRow> next();

 private:
  // Reads a member at ascending xs.
  struct Follower {
    double at(double x);

    std::span<const Member::Place> places;
    std::size_t next = 0;
  };

  Center center_;
  Band band_;
  std::vector<double> xs_;
  std::size_t stride_;
  std::size_t next_;
  std::vector<Follower> followers_;
  std::vector<double> values_;
};

// These throw BadRequest.
[[nodiscard]] Center requested_center(const Request& request);
[[nodiscard]] Band requested_band(const Request& request);

// Worked out on all points, and then reduced to what the chart's width can show.
[[nodiscard]] std::vector<GroupRow> group_line(std::span<const Member> members, const ChartView& view, Center center,
                                               Band band);

}  // namespace runboard::scalar_chart
