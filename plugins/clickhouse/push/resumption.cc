#include "push/resumption.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <vector>

#include "runboard/text.h"

namespace runboard::clickhouse {
namespace {

// A rerun may begin later than the first run did: it logs less often, after a warm-up, or whenever an episode ends.
// A resume begins at least this many intervals later, and this share of the way to the stored job's last step.
constexpr double kLeastIntervalsDone = 3;
constexpr double kLeastShareDone = 0.1;
// The last points before a crash may never have been pushed, so the logs may begin beyond the stored steps.
constexpr double kMostLeap = 2;
// A resume may change the hyperparameters that have these in their names.
constexpr std::array<std::string_view, 4> kWordsOfProgress{"epoch", "step", "iter", "rank"};

struct Steps {
  [[nodiscard]] double interval() const { return count > 1 ? (last - first) / static_cast<double>(count - 1) : 0; }

  double first;
  double last;
  std::uint64_t count;
};

// A scalar that has several steps in the database, and at least one in the logs.
struct SharedCurve {
  [[nodiscard]] bool begins_later() const { return logged.first > stored.first; }
  [[nodiscard]] bool begins_in_mid_course() const {
    const double interval = std::max(logged.interval(), stored.interval());
    const double least_done = std::max(kLeastIntervalsDone * interval, kLeastShareDone * (stored.last - stored.first));
    return logged.count > 1 && logged.first - stored.first >= least_done &&
           logged.first <= (kMostLeap * stored.last) + interval;
  }

  Steps stored;
  Steps logged;
};

// Of the first logged attempt and the last stored one.
std::vector<SharedCurve> shared_curves(const LoggedJob& logged, const PushedJob& pushed) {
  const auto steps = [](std::int64_t first, std::int64_t last, std::uint64_t count) {
    return Steps{.first = static_cast<double>(first), .last = static_cast<double>(last), .count = count};
  };
  std::vector<SharedCurve> curves;
  for (const Series& series : logged.attempts.front().series) {
    const auto stored = pushed.series.find(series_id_of(pushed.row.job_id, pushed.row.attempts.size(), series));
    if (!series.holds_scalars() || stored == pushed.series.end() || stored->second.row.is_removed) continue;
    const List& line = stored->second.row.lists[kMainList];
    // A push of these logs that was ended may have stored series of its own.
    if (line.count < 2 || line.landmarks.front().wall_time >= logged.run().start_time) continue;
    // Only the first file counts, if it has times. A checkpoint that came to the new disk may hold the whole history.
    const auto count = series.files().front().count;
    const Point first = series.at(0, Points::kWritten);
    if (std::isnan(first.wall_time)) continue;
    curves.push_back({.stored = steps(line.landmarks.front().step, line.landmarks.back().step, line.count),
                      .logged = steps(first.step, series.at(count - 1, Points::kWritten).step, count)});
  }
  return curves;
}

// Only numbers are compared. Texts such as paths and the names of machines differ from one launch to the next.
bool has_other_hparams(const LoggedJob& logged, const JobTable& table, const PushedJob& pushed) {
  const auto& stored = pushed.row.attempts.back().attributes;
  return std::ranges::any_of(
      table.settings(logged.snapshot, logged.attempts.front().about.name), [&](const auto& each) {
        const std::string& name = each.first;
        const auto known = std::ranges::find(stored, RUNBOARD_HPARAM_PREFIX + name, &Attribute::key);
        if (known == stored.end() || known->value == each.second || !parse_number<double>(known->value)) return false;
        return std::ranges::none_of(kWordsOfProgress,
                                    [&](std::string_view word) { return name.find(word) != std::string::npos; });
      });
}

}  // namespace

PushedJob* job_resumed_by(const LoggedJob& logged, const JobTable& table, std::span<PushedJob* const> related) {
  const double start = logged.run().start_time;
  if (!std::isfinite(start)) return nullptr;
  PushedJob* last = nullptr;
  std::vector<SharedCurve> curves;
  for (PushedJob* pushed : related) {
    const JobRow& row = pushed->row;
    if (row.job != logged.name || row.is_removed || row.start_time >= start) continue;
    if (row.last_time >= start) return nullptr;  // Jobs of this name run side by side.
    auto shared = shared_curves(logged, *pushed);
    if (shared.empty() || (last != nullptr && last->row.last_time > row.last_time)) continue;
    last = pushed;
    curves = std::move(shared);
  }
  if (last == nullptr || !std::ranges::all_of(curves, &SharedCurve::begins_later)) return nullptr;
  const auto longest = std::ranges::max(curves, {}, [](const SharedCurve& each) { return each.logged.count; });
  return longest.begins_in_mid_course() && !has_other_hparams(logged, table, *last) ? last : nullptr;
}

}  // namespace runboard::clickhouse
