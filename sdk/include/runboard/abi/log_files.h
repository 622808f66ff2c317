// The files that a job's points come from, and putting back those that are gone.
#ifndef RUNBOARD_ABI_LOG_FILES_H
#define RUNBOARD_ABI_LOG_FILES_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include "runboard/abi/data.h"

#define RUNBOARD_LOG_FILES_ID "runboard.log_files/1"  // Since ABI 1.1.

// Stands for a credential in a hyperparameter's value. Such a value is not compared with others.
#define RUNBOARD_MASK "********"

// The job said that it starts, or starts again, at `step`.
typedef struct runboard_start {
  int64_t step;
  double wall_time;
} runboard_start;

typedef struct runboard_log_file {
  runboard_str path;  // Or its URL. Empty for a source's run.
  runboard_str node;  // The machine that wrote it, if that is known.
  double opened;      // The times of its first and last event, or NaN if it has none.
  double closed;
  const runboard_start* starts;
  size_t start_count;
  uint64_t lost_id;    // 0 unless restore() has put the file back.
  int32_t precedence;  // See runboard_claim.
} runboard_log_file;

// What a lost file had of one tag. The names are those of runboard_series.
typedef struct runboard_lost_series {
  runboard_str plugin;
  runboard_str tag;
  runboard_str plugin_content;
  runboard_str display_name;
  runboard_str description;
  runboard_str chart;            // Empty if it is the tag.
  const runboard_point* points;  // In the order of writing. A tensor keeps its `item`, and cannot be loaded.
  size_t count;
  int32_t kind;
  uint32_t fingerprint;  // See runboard_series_file.
} runboard_lost_series;

// How a lost file finds its attempt. The last two are for files that lack times, or that a better format partly
// covered.
enum {
  RUNBOARD_BY_ITS_POINTS = 0,  // As any file does.
  RUNBOARD_JOINS_ATTEMPT = 1,  // It joins the attempt of this number, and has no say in where that was resumed.
  RUNBOARD_FORMS_ATTEMPT = 2   // The files with this number are an attempt of their own, which gets the number.
};

typedef struct runboard_lost_file {
  runboard_log_file file;  // Its `lost_id` is the caller's own, and not 0.
  const runboard_lost_series* series;
  size_t series_count;
  int32_t placement;
  uint32_t attempt;  // From 1.
} runboard_lost_file;

typedef struct runboard_log_files {
  // Those of an attempt, in the order of writing, with the best format first.
  runboard_status (*list)(const runboard_snapshot* snapshot, runboard_str attempt,
                          runboard_status (*visit)(void* context, const runboard_log_file* file), void* context);
  // For a plugin that keeps a copy of the logs. It opens a snapshot of one job alone, whose attempts and restarts are
  // worked out as if these files still lay among its own. That has versions and epochs that no other snapshot has.
  //
  // `earlier` is NULL, or a snapshot of this job that restore() has given. Its lost files are then put back too, and
  // each series that has only grown keeps its epoch.
  runboard_status (*restore)(const runboard_snapshot* snapshot, runboard_str job, const runboard_lost_file* files,
                             size_t count, const runboard_snapshot* earlier, const runboard_snapshot** restored,
                             runboard_error* error);
} runboard_log_files;
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_LOG_FILES_H
