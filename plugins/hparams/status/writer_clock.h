// The clock of the machine that writes a log, which may be hours off ours.
#pragma once

#include <cmath>

#include "runboard/host.h"

namespace runboard::hparams {

// Old times at the end of a log mean that the job has stopped, that its log has just been copied here, or that its
// clock is behind. Only in the last case does the log grow while the age of its end stays about the same.
//
// All times are seconds since 1970. `now` is by our clock, and `logged` is the log's latest time.
class WriterClock {
 public:
  // Call it when the log has changed.
  void observe(double now, double logged);

  // A file that was written where it lies has been observed twice already: when it was created, and when it last
  // changed. Returns false if the attempt's latest file is on no disk of ours.
  bool observe_latest_file(const Host& host, const Snapshot& snapshot, const Attempt& attempt);

  // How far it is behind ours, or if negative, ahead. It is 0 until the log has shown otherwise.
  [[nodiscard]] double lag() const { return lag_; }

  // Looking at the file or into the cache costs an access, which is not spent on logs that are fresh, or ended days
  // ago.
  [[nodiscard]] static bool may_be_behind(double age_of_log);

  // A lag that matters is kept in the cache with one of the job's series, for the next start and for commands.
  [[nodiscard]] bool has_news() const;
  void load(const Host& host, const Series& series);
  void save(const Host& host, const Series& series);

 private:
  double lag_ = 0;
  double saved_lag_ = 0;
  // The observation that the next is compared with.
  double earlier_now_ = NAN;
  double earlier_logged_ = NAN;
};

}  // namespace runboard::hparams
