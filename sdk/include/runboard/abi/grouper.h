// Joining runs into jobs.
#ifndef RUNBOARD_ABI_GROUPER_H
#define RUNBOARD_ABI_GROUPER_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include "runboard/abi/data.h"

#define RUNBOARD_GROUPER_ID "runboard.grouper/1"  // Since ABI 1.1.

typedef struct runboard_run_facts {
  runboard_run run;
  uint64_t attempt_count;
  int32_t precedence;     // Of its best format.
  runboard_str file;      // The name of one of its files in that format.
  runboard_str job_name;  // These two are its attributes, or empty.
  runboard_str job_id;
} runboard_run_facts;

typedef struct runboard_renaming {
  runboard_str tag;
  runboard_str new_tag;
  int32_t keeps_chart;  // Non-zero: it is drawn on the chart of its old name.
} runboard_renaming;

// A job's files are read as if they lay in one folder. A run that has the job's name belongs to it too.
typedef struct runboard_membership {
  runboard_str run;
  runboard_str job;
  const runboard_renaming* renamings;
  size_t renaming_count;
} runboard_membership;

typedef struct runboard_grouper {
  void* self;
  // Called on one thread, when runs or tags have come or gone, and now and then as they grow. `runs` are all, by name.
  // A query of runboard_data for one of them, with no tag, gives that run's own series. The first grouper that names a
  // run decides, and a run that none names is a job of its own.
  runboard_status (*group)(void* self, const runboard_run_facts* runs, size_t count,
                           runboard_status (*visit)(void* context, const runboard_membership* membership),
                           void* context, runboard_error* error);
} runboard_grouper;
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_GROUPER_H
