// Providing jobs whose points stay where they are.
#ifndef RUNBOARD_ABI_ON_DEMAND_SOURCE_H
#define RUNBOARD_ABI_ON_DEMAND_SOURCE_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include "runboard/abi/attempts.h"

#define RUNBOARD_ON_DEMAND_SOURCE_ID "runboard.on_demand_source/1"  // Since ABI 1.1.

// At this revision, a series' current points changed from the one at `first` on.
typedef struct runboard_rewrite {
  uint64_t revision;
  uint64_t first;
} runboard_rewrite;

// Its plugin is not empty, and no other series of the attempt has the same plugin, tag and kind.
typedef struct runboard_on_demand_series {
  uint64_t id;        // The source's own. No other series has it, and it lasts from one start to the next.
  uint64_t revision;  // Grows whenever anything about the series changes.
  runboard_str plugin;
  runboard_str tag;
  runboard_str chart;  // Empty if it is the tag.
  runboard_str plugin_content;
  runboard_str display_name;
  runboard_str description;
  const runboard_str* contents;  // See runboard_attempts.
  size_t content_count;
  const uint64_t* file_counts;  // See files(). Their sum is that of the three roles' counts, and is not 0.
  size_t file_count;
  // Every other change only appends. One may stand for several, by their lowest `first`.
  const runboard_rewrite* rewrites;
  size_t rewrite_count;
  runboard_history history;
  runboard_census census;
  int32_t kind;
} runboard_on_demand_series;

typedef struct runboard_on_demand_attempt {
  double start_time;
  double last_time;
  const runboard_pair* attributes;
  size_t attribute_count;
  const runboard_resume* resumes;
  size_t resume_count;
  const runboard_on_demand_series* series;
  size_t series_count;
} runboard_on_demand_attempt;

typedef struct runboard_on_demand_job {
  runboard_str name;
  const runboard_on_demand_attempt* attempts;  // At least one. The last is the latest.
  size_t attempt_count;
  const runboard_damage* damage;
  size_t damage_count;
} runboard_on_demand_job;

// Takes one update, on the thread that was given it. Anything but RUNBOARD_OK asks the source to give up.
typedef struct runboard_job_sink {
  void* self;
  runboard_status (*put)(void* self, const runboard_on_demand_job* job);  // In place of the one of its name.
  runboard_status (*remove)(void* self, runboard_str name);
} runboard_job_sink;

// Its selection is not empty, and ends within the points that the series had when the source last put it.
typedef struct runboard_on_demand_read {
  uint64_t series_id;
  runboard_selection selection;
  uint64_t file;  // With RUNBOARD_WRITTEN, the selection counts the points of this file alone.
} runboard_on_demand_read;

// For more points than the host could hold. It keeps the catalog, and asks for points whenever a plugin reads some.
// The jobs are named as the runs of a runboard_source are, and no runboard_grouper sees them. All functions may block.
typedef struct runboard_on_demand_source {
  void* self;
  runboard_str location;  // For the page's heading.
  // Called now and then, on one thread. Names the jobs that have changed. What it has put stays, also if it then fails.
  runboard_status (*update)(void* self, const runboard_job_sink* sink, runboard_error* error);
  // As in runboard_data.
  runboard_status (*seek)(void* self, uint64_t series_id, int64_t step, uint64_t* count, runboard_error* error);
  // Answers all of the reads in full, or fails. Each one's points come in order, in chunks of one role. `read` is its
  // place among them.
  runboard_status (*read)(void* self, const runboard_on_demand_read* reads, size_t count,
                          runboard_status (*visit)(void* context, size_t read, const runboard_point* points,
                                                   size_t count, int32_t role),
                          void* context, runboard_error* error);
  // As in runboard_source. RUNBOARD_NOT_FOUND: the point is not one of this series.
  runboard_status (*load)(void* self, uint64_t series_id, const runboard_point* point,
                          runboard_status (*visit)(void* context, const runboard_tensor* tensor), void* context,
                          runboard_error* error);
} runboard_on_demand_source;
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_ON_DEMAND_SOURCE_H
