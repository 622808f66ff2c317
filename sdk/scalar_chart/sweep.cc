#include "sweep.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "median_search.h"
#include "runboard/detail/landmarks.h"

namespace runboard::scalar_chart {
namespace {

// A run's value as `level + slope * t`, or no value.
struct Term {
  [[nodiscard]] bool counts() const { return std::isfinite(level) && std::isfinite(slope); }

  double level = NAN;
  double slope = 0;
};

// Of the runs' values and their squares.
class Sums {
 public:
  explicit Sums(std::size_t runs) : terms_(runs) {}

  void set(std::size_t run, const Term& term) {
    add(std::exchange(terms_[run], term), -1);
    add(term, 1);
  }

  // The mean, and the band's two edges.
  [[nodiscard]] std::array<double, 3> at(double t, Band band) const {
    if (count_ < 1) return {NAN, NAN, NAN};
    const double sum = levels_ + (slopes_ * t);
    const double mean = sum / count_;
    const double squares = level_squares_ + (t * ((2 * products_) + (t * slope_squares_)));
    const double divisor = std::max(count_ - 1, 1.0) * (band == Band::kStandardError ? count_ : 1);
    const double reach = std::sqrt(std::max(squares - (sum * mean), 0.0) / divisor);
    return {mean, mean - reach, mean + reach};
  }

 private:
  void add(const Term& term, double sign) {
    if (!term.counts()) return;
    count_ += sign;
    levels_ += sign * term.level;
    slopes_ += sign * term.slope;
    level_squares_ += sign * term.level * term.level;
    products_ += sign * term.level * term.slope;
    slope_squares_ += sign * term.slope * term.slope;
  }

  std::vector<Term> terms_;
  double count_ = 0;
  double levels_ = 0;
  double slopes_ = 0;
  double level_squares_ = 0;
  double products_ = 0;
  double slope_squares_ = 0;
};

struct Event {
  double x;
  std::uint32_t run;
  std::uint32_t index;  // Among the places around its window.
};

// By x. Of a run's places at one x, only the last counts.
std::vector<Event> events_in(std::span<const Window> windows) {
  std::vector<Event> events;
  for (std::uint32_t run = 0; run < windows.size(); ++run) {
    const auto& [around, first, count] = windows[run];
    for (auto index = first; index < first + count; ++index) {
      const bool is_replaced = index + 1 < around.size() && around[index + 1].x == around[index].x;
      if (!is_replaced) events.push_back({around[index].x, run, static_cast<std::uint32_t>(index)});
    }
  }
  std::ranges::sort(events, {}, &Event::x);
  return events;
}

}  // namespace

std::vector<double> telling_xs(std::span<const Window> windows, Center center, Band band) {
  const auto events = events_in(windows);
  // Numbers near zero round least.
  const Place first = windows[events.front().run].around[events.front().index];
  const Place origin{.x = first.x, .y = std::isfinite(first.y) ? first.y : 0};
  const auto line_from = [&](const Window& window, std::size_t index) {
    if (index + 1 == window.around.size()) return Term();
    const auto [from, to] = std::pair(window.around[index], window.around[index + 1]);
    const double slope = (to.y - from.y) / (to.x - from.x);
    return Term{.level = (from.y - origin.y) - (slope * (from.x - origin.x)), .slope = slope};
  };
  Sums sums(windows.size());
  for (std::size_t run = 0; run < windows.size(); ++run) {
    if (windows[run].first > 0) sums.set(run, line_from(windows[run], 0));
  }

  std::array<Landmarks, 3> landmarks;  // Of the line, and of the band's edges.
  const auto y_of = [&](const Event& event) { return windows[event.run].around[event.index].y; };
  for (std::size_t begin = 0, end = 0; begin < events.size(); begin = end) {
    for (; end < events.size() && events[end].x == events[begin].x; ++end) {
      const double y = y_of(events[end]);
      sums.set(events[end].run, {.level = y - origin.y});
      // A range is widest at some run's own point.
      if (band == Band::kRange && std::isfinite(y)) landmarks[1].add(end, y);
    }
    const auto values = sums.at(events[begin].x - origin.x, band);
    for (std::size_t each = 0; each < (band == Band::kRange ? 1 : values.size()); ++each)
      landmarks.at(each).add(begin, values.at(each));
    for (const Event& event : std::span(events).subspan(begin, end - begin))
      sums.set(event.run, line_from(windows[event.run], event.index));
  }

  std::vector<double> xs;
  for (Landmarks& each : landmarks) each.drain([&](std::uint64_t index) { xs.push_back(events[index].x); });
  if (center == Center::kMedian) {
    std::vector<double> all(events.size());
    std::ranges::transform(events, all.begin(), &Event::x);
    all.erase(std::ranges::unique(all).begin(), all.end());
    std::ranges::copy(xs_of_extreme_medians(windows, all), std::back_inserter(xs));
  }
  std::ranges::sort(xs);
  xs.erase(std::ranges::unique(xs).begin(), xs.end());
  return xs;
}

}  // namespace runboard::scalar_chart
