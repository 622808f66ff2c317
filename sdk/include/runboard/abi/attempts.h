// Reading every attempt of a job, and the points that are off its main line.
#ifndef RUNBOARD_ABI_ATTEMPTS_H
#define RUNBOARD_ABI_ATTEMPTS_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include "runboard/abi/data.h"

#define RUNBOARD_ATTEMPTS_ID "runboard.attempts/1"  // Since ABI 1.1.

// This table speaks of jobs, where runboard_data speaks of runs. A job is what a person would call one training. Most
// are one run, and have its name and id. A runboard_grouper joins several.

// A job from its beginning. A script that is run again into the same folder starts another. Each has a name and an id
// like a run's, and the latest has those of its job. A query of either table finds an attempt by its name.
typedef struct runboard_attempt {
  runboard_str name;  // Such as "train (attempt 1)".
  uint64_t id;
  runboard_run run;  // The job.
  uint64_t number;   // From 1.
  uint64_t count;    // Of the job's attempts.
  uint64_t version;
  double start_time;
  double last_time;
} runboard_attempt;

// The job went back to `step`, and did again what it had done from there.
typedef struct runboard_resume {
  runboard_str plugin;  // These two name the series that shows it best.
  runboard_str tag;
  int64_t step;
  double wall_time;
} runboard_resume;

// The points that share a step with a current one and were not abandoned: repeats of the step, and other ranks' values.
// By step, and then in the order of writing. Every point is current, repeated or superseded.
enum { RUNBOARD_REPEATED = 3 };

// Of one attempt's series.
typedef struct runboard_census {
  uint64_t repeated_count;
  uint64_t superseded_count;
  int32_t goes_by_order;  // Non-zero if its steps mostly repeat or cycle, so that the order of writing says more.
} runboard_census;

// What one file adds to a series.
typedef struct runboard_series_file {
  uint64_t count;
  int32_t precedence;    // Of its format, as in runboard_claim. Event files have 0, and lesser formats more.
  uint32_t file;         // Its place among the attempt's, as runboard_log_files lists them.
  uint32_t fingerprint;  // A checksum of the first tensor, by which a rerun may be told from a resume.
} runboard_series_file;

// It takes the snapshots and series of runboard_data, and that takes these series. Visitors work as they do there.
typedef struct runboard_attempts {
  // By job, then number. Unless its data is NULL, `only` names the one job, run or earlier attempt that is wanted.
  runboard_status (*attempts)(const runboard_snapshot* snapshot, runboard_str only,
                              runboard_status (*visit)(void* context, const runboard_attempt* attempt), void* context);
  runboard_status (*resumes)(const runboard_snapshot* snapshot, runboard_str attempt,
                             runboard_status (*visit)(void* context, const runboard_resume* resume), void* context);
  // The series of each attempt, by attempt, then plugin, then tag. A series' `run` and `run_id`, and the query's `run`,
  // are the attempt's name and id.
  runboard_status (*series)(const runboard_snapshot* snapshot, const runboard_query* query,
                            runboard_status (*visit)(void* context, const runboard_series* series), void* context);
  runboard_status (*census)(const runboard_series_handle* series, runboard_census* census);
  // As read() in runboard_data. It also takes RUNBOARD_REPEATED, and bins of those or of one restart's points.
  runboard_status (*read)(const runboard_series_handle* series, const runboard_selection* selection,
                          runboard_status (*visit)(void* context, const runboard_point* points, size_t count),
                          void* context);
  // One attempt's points in the order of writing, in chunks of one role: RUNBOARD_CURRENT, _REPEATED or _SUPERSEDED.
  // `count` may reach past the end.
  runboard_status (*read_roles)(const runboard_series_handle* series, uint64_t first, uint64_t count,
                                runboard_status (*visit)(void* context, const runboard_point* points, size_t count,
                                                         int32_t role),
                                void* context);
  // The plugin_content of the tag's first event in each of the attempt's files, where it differs from the one before.
  // Of hyperparameters, which are logged as metadata, also that of later events.
  runboard_status (*contents)(const runboard_series_handle* series,
                              runboard_status (*visit)(void* context, const runboard_str* content), void* context);
  // How many of the first current points are sure to be those that the series had at its `version`. Where ranks write
  // side by side the epoch moves all the time, but only the last points change.
  runboard_status (*unchanged_since)(const runboard_series_handle* series, uint64_t version, uint64_t* count);
  // What readers have found out about an attempt, by key. See runboard_output.
  runboard_status (*attributes)(const runboard_snapshot* snapshot, runboard_str attempt,
                                runboard_status (*visit)(void* context, const runboard_pair* attribute), void* context);
  // The runs that a job consists of.
  runboard_status (*parts)(const runboard_snapshot* snapshot, runboard_str job,
                           runboard_status (*visit)(void* context, const runboard_run* run), void* context);
  // The name of the chart that the series belongs on. It is the tag, unless the job has renamed that.
  runboard_str (*chart)(const runboard_series_handle* series);
  // Non-zero if a runboard_deriver has computed the series, and the job never logged it.
  int32_t (*is_derived)(const runboard_series_handle* series);
  // As attempts(), but only those of the jobs that have changed since that version. Its cost does not grow with the
  // others.
  runboard_status (*changed)(const runboard_snapshot* snapshot, uint64_t since,
                             runboard_status (*visit)(void* context, const runboard_attempt* attempt), void* context);
  // RUNBOARD_NOT_FOUND: no job has an attempt of this id.
  runboard_status (*with_id)(const runboard_snapshot* snapshot, uint64_t id,
                             runboard_status (*visit)(void* context, const runboard_attempt* attempt), void* context);
  // The version at which jobs, attempts, tags or attributes last came or went.
  uint64_t (*catalog_version)(const runboard_snapshot* snapshot);
  // Why this thread's last call of either table gave RUNBOARD_FAILED. The points may be in reach at another try.
  runboard_str (*failure)(void);
  // Of one attempt's series. In the order of writing, the points come file after file.
  runboard_status (*files)(const runboard_series_handle* series,
                           runboard_status (*visit)(void* context, const runboard_series_file* file), void* context);
  // Non-zero if a runboard_on_demand_source has its points, so that each read may cost a query.
  int32_t (*is_on_demand)(const runboard_series_handle* series);
  // Fetches selection i of the current points of series i, all in one go, and then calls `then`. Until that returns,
  // this thread's reads of those selections cost no query.
  runboard_status (*prefetch)(const runboard_series_handle* const* series, const runboard_selection* selections,
                              size_t count, runboard_status (*then)(void* context), void* context);
} runboard_attempts;
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_ATTEMPTS_H
