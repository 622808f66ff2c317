// Computing series from those that a job has logged.
#ifndef RUNBOARD_ABI_DERIVER_H
#define RUNBOARD_ABI_DERIVER_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include "runboard/abi/data.h"

#define RUNBOARD_DERIVER_ID "runboard.deriver/1"  // Since ABI 1.1.

// Takes one call's results, on the thread that was given it. A series belongs to the attempt before it, and points to
// the series before them.
typedef struct runboard_derived_sink {
  void* self;
  // The series that follow replace all that this deriver has given for the attempt.
  runboard_status (*attempt)(void* self, runboard_str name);
  // Scalars. They begin with the first `kept` points that the tag had. A tag that the attempt has logged stays as
  // logged.
  runboard_status (*series)(void* self, runboard_str tag, runboard_str description, uint64_t kept);
  runboard_status (*points)(void* self, const runboard_point* points, size_t count);  // By ascending step.
} runboard_derived_sink;

typedef struct runboard_deriver {
  void* self;
  // Called on one thread after each change, which includes its own results. It names only the attempts that have news.
  // `since` is the version of the snapshot in its last call. If that is 0, it must give all its series anew.
  runboard_status (*derive)(void* self, const runboard_snapshot* snapshot, uint64_t since,
                            const runboard_derived_sink* sink, runboard_error* error);
} runboard_deriver;
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_DERIVER_H
