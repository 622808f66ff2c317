#include "status/writer_clock.h"

#include <algorithm>

#include "runboard/text.h"

namespace runboard::hparams {
namespace {

constexpr double kLeastSecondsForPace = 2;
// A point is seen some time after it was logged, and that delay varies.
constexpr double kSlackOfPace = 2;
constexpr double kLeastLagSaved = 120;
constexpr double kLongestLagLoaded = 2 * 24 * 3600;
constexpr std::string_view kSavedName = "clock lag";

}  // namespace

void WriterClock::observe(double now, double logged) {
  if (!std::isfinite(logged) || logged == earlier_logged_) return;
  lag_ = std::min(lag_, now - logged);  // Nothing is logged in the future.
  const double passed = now - earlier_now_;
  if (passed < kLeastSecondsForPace) return;
  const double pace = (logged - earlier_logged_) / passed;
  if (pace > 1 / kSlackOfPace && pace < kSlackOfPace) lag_ = std::min(now - logged, earlier_now_ - earlier_logged_);
  earlier_now_ = now;
  earlier_logged_ = logged;
}

bool WriterClock::may_have_been_saved(double age_of_log) {
  return std::abs(age_of_log) > kLeastLagSaved && age_of_log < kLongestLagLoaded;
}

bool WriterClock::has_news() const { return std::abs(lag_ - saved_lag_) > kLeastLagSaved; }

void WriterClock::load(const Host& host, const Series& series) {
  Visitor take([&](std::uint64_t /*count*/, runboard_str saved) {
    lag_ = saved_lag_ = parse_number<double>(view(saved)).value_or(0);
  });
  host.table<runboard_results>(RUNBOARD_RESULTS_ID)
      .load(host.handle(), series.handle(), str(kSavedName), &decltype(take)::call, &take);
}

void WriterClock::save(const Host& host, const Series& series) {
  saved_lag_ = lag_;
  host.table<runboard_results>(RUNBOARD_RESULTS_ID)
      .save(host.handle(), series.handle(), str(kSavedName), 1, str(std::to_string(lag_)));
}

}  // namespace runboard::hparams
