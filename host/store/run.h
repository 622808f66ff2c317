// A run at one moment: its attempts, and their series. Once the store has published one, it never changes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/store/file_contents.h"
#include "host/store/resumes.h"
#include "host/store/series.h"

namespace runboard::host {

// A job from its beginning.
struct StoredAttempt {
  // Of a key that several files have, the value is that of the best format, and there of the latest file.
  [[nodiscard]] std::map<std::string_view, std::string_view> attributes() const;

  std::uint64_t version = 0;
  double start_time = kAfterAllTime;  // These two stay infinite while it has no sound event.
  double last_time = kBeforeAllTime;
  std::vector<FileRef> files;  // In the order of writing.
  std::shared_ptr<const Resumes> resumes;
  SeriesList series;
};

// The series that plugins have computed for an attempt.
struct Derived {
  std::uint64_t version = 0;
  SeriesList own;
  SeriesList with_logged{};
};

// What routes and the page call an attempt. The latest has the run's own name and id.
struct NamedAttempt {
  [[nodiscard]] const SeriesList& series() const { return derived ? derived->with_logged : stored->series; }
  [[nodiscard]] std::uint64_t version() const { return std::max(stored->version, derived ? derived->version : 0); }

  std::string name;
  std::uint64_t id = 0;
  std::shared_ptr<const StoredAttempt> stored;
  std::shared_ptr<const Derived> derived{};  // Null for most.
};

// For tags that some file gives without a plugin's name: the metadata of a file that names it.
using Labels = std::map<std::pair<std::string, Kind>, MetadataRef>;

struct StoredRun;
using RunRef = std::shared_ptr<const StoredRun>;

// A folder of logs, or a job that joins several.
struct StoredRun {
  // Each tag as the latest attempt that has it logged it.
  [[nodiscard]] const SeriesList& series() const { return attempts.size() > 1 ? joined : attempts.front().series(); }

  // Gives an attempt these derived series, beside those that it has logged.
  void set_derived(NamedAttempt& attempt, SeriesList own, std::uint64_t as_of);

  std::string name;
  std::string directory;
  std::uint64_t id = 0;
  std::uint64_t version = 0;
  double start_time = kAfterAllTime;  // These two stay infinite while the run has no sound event.
  double last_time = kBeforeAllTime;
  std::vector<NamedAttempt> attempts{};  // At least one. The last is the latest.
  std::vector<DamagedStretch> damage{};
  std::uint64_t damage_count = 0;

  std::vector<FileRef> files{};  // In name order, as they were read.
  std::int32_t precedence = 0;   // Of its best format.
  bool is_alias = false;         // A link leads to a folder that is a run already. It is no further job.
  bool is_on_demand = false;     // It came as a whole job, and is never joined with others.
  std::vector<RunRef> parts{};   // Only of a job that joins runs.

  Labels labels{};
  SeriesList joined{};                          // These two only with several attempts.
  std::shared_ptr<const SeriesList> earlier{};  // As `joined`, without the latest attempt.
};

// Lists the series of a run that has several attempts. `previous` is its last state, and may be null.
void join_attempts(StoredRun& run, const StoredRun* previous);

// As plugins see it. It points into the run.
[[nodiscard]] runboard_run describe(const StoredRun& run);

// A run that awaits its ids, its attempts' names and its version.
struct RunDraft {
  StoredRun run;
  std::vector<StoredAttempt*> changed_attempts{};
  std::vector<StoredSeries*> changed_series{};
  bool has_other_tags = false;
};

// `files` are in name order. What has not changed is shared with `previous`, which may be null. Beyond a glance at each
// file and each tag, it costs only the tracks that have changed.
[[nodiscard]] RunDraft assemble_run(std::string name, std::string directory, std::span<const FileRef> files,
                                    const StoredRun* previous);

}  // namespace runboard::host
