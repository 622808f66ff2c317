#include "status/writer_clock.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <optional>
#include <string>

#include "runboard/text.h"

namespace runboard::hparams {
namespace {

constexpr double kLeastSecondsForPace = 2;
constexpr double kLongestDelay = 150;  // From logging a point to seeing it. Writers flush every two minutes.
constexpr double kLeastLagSaved = 120;
constexpr double kLongestLag = 2 * 24 * 3600;
constexpr std::string_view kSavedName = "clock lag";

struct FileTimes {
  double created;
  double modified;
};

double seconds_of(const statx_timestamp& time) { return static_cast<double>(time.tv_sec) + (time.tv_nsec / 1e9); }

std::optional<FileTimes> times_of(const Path& file) {
  struct statx own{};
  if (statx(AT_FDCWD, file.text().c_str(), 0, STATX_BTIME | STATX_MTIME, &own) != 0) return std::nullopt;
  if ((own.stx_mask & STATX_BTIME) != 0) return FileTimes{seconds_of(own.stx_btime), seconds_of(own.stx_mtime)};
  // NFS gives no time of birth. But a folder changes when it gains a file, and the log is often its newest.
  struct statx folder{};
  if (statx(AT_FDCWD, file.parent().text().c_str(), 0, STATX_MTIME, &folder) != 0) return std::nullopt;
  return FileTimes{seconds_of(folder.stx_mtime), seconds_of(own.stx_mtime)};
}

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

bool WriterClock::observe_latest_file(const Host& host, const Snapshot& snapshot, const Attempt& attempt) {
  runboard_log_file latest{};
  Visitor take([&](const runboard_log_file* file) {
    if (file->closed > latest.closed) latest = *file;
  });
  host.table<runboard_log_files>(RUNBOARD_LOG_FILES_ID)
      .list(snapshot.handle(), str(attempt.name), &decltype(take)::call, &take);
  take.rethrow();
  const std::string path(view(latest.path));
  const auto times = path.empty() || is_url(path) ? std::nullopt : times_of(Path(path));
  if (!times) return false;
  // The two are compared only with each other. A copy was created just now, and has not grown since.
  WriterClock by_file;
  by_file.observe(times->created, latest.opened);
  by_file.observe(times->modified, latest.closed);
  lag_ = by_file.lag_;
  return true;
}

bool WriterClock::may_be_behind(double age_of_log) { return age_of_log > kLeastLagSaved && age_of_log < kLongestLag; }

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
