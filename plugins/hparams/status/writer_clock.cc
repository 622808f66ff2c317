#include "status/writer_clock.h"

#include <algorithm>

#include "runboard/text.h"

namespace runboard::hparams {
namespace {

constexpr double kLeastSecondsForPace = 2;
constexpr double kLongestDelay = 150;  // From logging a point to seeing it. Writers flush every two minutes.
constexpr double kLeastLagSaved = 120;
constexpr double kLongestLagLoaded = 2 * 24 * 3600;
constexpr std::string_view kSavedName = "clock lag";

}  // namespace

void WriterClock::observe(double now, double logged) {
  if (!std::isfinite(logged)) return;
  const double age = now - logged;
  // Nothing is logged in the future, so a negative age shows a clock that is ahead.
  lag_ = age < 0 ? age : std::clamp(lag_, 0.0, age);

  const double passed = now - earlier_now_;
  if (logged == earlier_logged_ || passed < kLeastSecondsForPace) return;
  const double earlier_age = earlier_now_ - earlier_logged_;
  if (std::abs(age - earlier_age) < std::min(passed / 2, kLongestDelay)) lag_ = std::min(age, earlier_age);
  earlier_now_ = now;
  earlier_logged_ = logged;
}

bool WriterClock::may_have_been_saved(double age_of_log) {
  return age_of_log > kLeastLagSaved && age_of_log < kLongestLagLoaded;
}

bool WriterClock::has_news() const { return std::abs(std::max(lag_, 0.0) - saved_lag_) > kLeastLagSaved; }

void WriterClock::load(const Host& host, const Series& series) {
  Visitor take([&](std::uint64_t /*count*/, runboard_str saved) {
    lag_ = saved_lag_ = parse_number<double>(view(saved)).value_or(0);
  });
  host.table<runboard_results>(RUNBOARD_RESULTS_ID)
      .load(host.handle(), series.handle(), str(kSavedName), &decltype(take)::call, &take);
}

void WriterClock::save(const Host& host, const Series& series) {
  saved_lag_ = std::max(lag_, 0.0);
  host.table<runboard_results>(RUNBOARD_RESULTS_ID)
      .save(host.handle(), series.handle(), str(kSavedName), 1, str(std::to_string(saved_lag_)));
}

}  // namespace runboard::hparams
