#include "push/resumption.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace runboard::clickhouse {
namespace {

// A rerun that logs less often, or after a warm-up, may begin this many of its paces later than the first run did.
constexpr double kPacesOfBeginning = 2;
// The last points before a crash may never have been pushed, so the logs may begin beyond the stored steps.
constexpr double kMostLeap = 2;

// A scalar that both sides have, by its steps.
struct SharedCurve {
  [[nodiscard]] bool begins_later() const { return first > stored_first; }
  [[nodiscard]] bool begins_in_mid_course() const {
    return first > stored_first + (kPacesOfBeginning * pace) && first <= (kMostLeap * stored_last) + pace;
  }

  double stored_first;
  double stored_last;
  double first;
  double pace;
  std::uint64_t count;
};

// Of the first logged attempt and the last stored one.
std::vector<SharedCurve> shared_curves(const LoggedJob& logged, const PushedJob& pushed) {
  std::vector<SharedCurve> curves;
  for (const Series& series : logged.attempts.front().series) {
    const auto stored = pushed.series.find(series_id_of(pushed.row.job_id, pushed.row.attempts.size(), series));
    // Only the first file with times counts. A checkpoint that came to the new disk may hold the whole history.
    const auto count = series.files().front().count;
    const Point front = series.at(0, Points::kWritten);
    if (!series.holds_scalars() || count < 2 || std::isnan(front.wall_time) || stored == pushed.series.end()) continue;
    const SeriesRow& row = stored->second.row;
    const auto& landmarks = row.lists[kMainList].landmarks;
    // A push of these logs that was ended may have stored series of its own.
    if (row.is_removed || landmarks.empty() || landmarks.front().wall_time >= logged.run().start_time) continue;
    const auto first = static_cast<double>(front.step);
    const auto last = static_cast<double>(series.at(count - 1, Points::kWritten).step);
    curves.push_back({.stored_first = static_cast<double>(landmarks.front().step),
                      .stored_last = static_cast<double>(landmarks.back().step),
                      .first = first,
                      .pace = (last - first) / static_cast<double>(count - 1),
                      .count = count});
  }
  return curves;
}

}  // namespace

const PushedJob* job_resumed_by(const LoggedJob& logged, std::span<PushedJob* const> related) {
  const double start = logged.run().start_time;
  const PushedJob* last = nullptr;
  for (const PushedJob* pushed : related) {
    const JobRow& row = pushed->row;
    const bool ended_before = std::isfinite(row.start_time) && std::isfinite(start) && row.last_time < start;
    if (row.job != logged.name || row.is_removed || !ended_before) continue;
    if (last == nullptr || last->row.last_time < row.last_time) last = pushed;
  }
  if (last == nullptr) return nullptr;
  const auto curves = shared_curves(logged, *last);
  const bool takes_up = !curves.empty() && std::ranges::all_of(curves, &SharedCurve::begins_later) &&
                        std::ranges::max(curves, {}, &SharedCurve::count).begins_in_mid_course();
  return takes_up ? last : nullptr;
}

}  // namespace runboard::clickhouse
