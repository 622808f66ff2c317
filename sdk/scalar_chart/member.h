// One run of a group: its smoothed points by ascending x, and what the chart marks of it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "runboard/detail/id_ranges.h"
#include "view.h"

namespace runboard::scalar_chart {

struct Place {
  double x;
  double y;
};

// Some places in a row, with the one before them and the one after, where there are such.
struct Window {
  [[nodiscard]] std::span<const Place> own() const { return around.subspan(first, count); }
  // By its own point there, or by the straight line between its two around it. NaN outside them.
  [[nodiscard]] double at(double x) const;

  std::span<const Place> around;
  std::size_t first;
  std::size_t count;
};

// Along the steps it reads its points as they are taken. Along other axes they must be sorted, so it holds them all.
class Member {
 public:
  // `among_others`, a loss of 0 that stands for NaN counts as NaN. Alone, a run is drawn as it was logged.
  Member(SeriesOnAxis plotted, const ChartView& view, bool among_others);

  [[nodiscard]] const Series& series() const { return plotted_.series(); }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  // From this point on, its values stand for NaN.
  [[nodiscard]] std::uint64_t first_zeroed() const { return first_zeroed_; }
  [[nodiscard]] double x_at(std::uint64_t index) const;
  // The number of its first places for whose x `holds`.
  [[nodiscard]] std::uint64_t count_while(const auto& holds) const {
    std::uint64_t low = 0;
    for (auto high = size_; low < high;) {
      const auto middle = low + ((high - low) / 2);
      if (holds(x_at(middle))) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  // Call it once, before the two that follow.
  void start_at(std::uint64_t index);
  // Of the first place that has not been taken. Infinite if there is none.
  [[nodiscard]] double next_x() const { return next_ < places_.size() ? places_[next_].x : HUGE_VAL; }
  // The next places, for as long as `holds` for their x. It is valid until the next call.
  [[nodiscard]] Window take_while(const auto& holds) {
    while (unread_ < size_ && holds(places_.back().x)) read_more();
    const auto rest = std::span(places_).subspan(next_);
    const auto count = static_cast<std::size_t>(std::ranges::partition_point(rest, holds, &Place::x) - rest.begin());
    const std::size_t before = next_ > 0 ? 1 : 0;
    const auto around = std::span(places_).subspan(next_ - before, before + std::min(count + 1, rest.size()));
    next_ += count;
    return {.around = around, .first = before, .count = count};
  }

  std::optional<double> last_value;                                // In view, and not smoothed.
  std::optional<std::pair<std::int64_t, double>> first_nonfinite;  // These two have a step and its x.
  std::vector<std::pair<std::int64_t, double>> restarts;           // The last few.

 private:
  void read_all(const ChartView& view);
  void look_along_steps(const ChartView& view);
  void note_nonfinite(Points among);
  void read_more();

  SeriesOnAxis plotted_;
  bool is_along_steps_;
  Smoother smoother_;
  std::uint64_t first_zeroed_ = UINT64_MAX;
  std::uint64_t size_ = 0;
  std::vector<Place> places_;
  std::size_t next_ = 0;      // Among those.
  std::uint64_t unread_ = 0;  // The index of the place that follows them.
};

[[nodiscard]] std::vector<Member> members_among(const Snapshot& snapshot, std::string_view tag, const IdRanges& runs,
                                                const ChartView& view);

}  // namespace runboard::scalar_chart
