// Providing runs that come from elsewhere than files.
#ifndef RUNBOARD_ABI_SOURCE_H
#define RUNBOARD_ABI_SOURCE_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include "runboard/abi/data.h"

#define RUNBOARD_SOURCE_ID "runboard.source/1"

// The ids here and below are the source's own, and stay the same from one update to the next.
typedef struct runboard_source_experiment {
  int64_t id;
  runboard_str name;
  double start_time;
} runboard_source_experiment;

typedef struct runboard_source_run {
  int64_t id;
  int64_t experiment_id;  // Need not be that of any experiment.
  runboard_str name;      // In full, such as "EXPERIMENT/RUN".
  double start_time;      // 0 if it is not known.
} runboard_source_run;

// Its plugin is not empty, and no other series of the run has the same plugin and tag.
typedef struct runboard_source_series {
  int64_t id;
  runboard_str tag;
  runboard_str plugin;
  runboard_str plugin_content;
  runboard_str display_name;
  runboard_str description;
  int32_t kind;
  int32_t continues;  // Non-zero: it keeps the points and the metadata that it has. Zero: it starts anew.
} runboard_source_series;

// Takes one update, on the thread that was given it. Experiments come first. A series belongs to the run before it,
// and points to the series before them. Anything but RUNBOARD_OK asks the source to give up.
typedef struct runboard_sink {
  void* self;
  runboard_status (*experiment)(void* self, const runboard_source_experiment* experiment);
  runboard_status (*run)(void* self, const runboard_source_run* run);
  runboard_status (*series)(void* self, const runboard_source_series* series);
  runboard_status (*points)(void* self, const runboard_point* points, size_t count);  // By ascending step.
  runboard_status (*damage)(void* self, const runboard_damage* damage);               // Of the run before it.
} runboard_sink;

// Since ABI 1.1. A runboard_source under this id asks to replace the log directories. All other plugins then see its
// runs in place of theirs, which the providing plugin alone still sees. Those have been read before the first update.
#define RUNBOARD_REPLACING_SOURCE_ID "runboard.replacing_source/1"

// Runs that come from elsewhere than files. They stand beside those of the log directories and of other sources, and
// then their names begin with the last part of `location`.
typedef struct runboard_source {
  void* self;
  runboard_str location;  // For the page's heading.
  // Called now and then, on one thread. Names every experiment, run and series that there is, with the points that
  // are new; or returns RUNBOARD_DECLINED if nothing has changed. After a failure, every series must start anew.
  runboard_status (*update)(void* self, const runboard_sink* sink, runboard_error* error);
  // Gives the tensor of a point, whose `item` is as the source made it. It fails as load() in runboard_data does.
  runboard_status (*load)(void* self, int64_t series_id, const runboard_point* point,
                          runboard_status (*visit)(void* context, const runboard_tensor* tensor), void* context,
                          runboard_error* error);
} runboard_source;
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_SOURCE_H
