// Findings and marks: giving them, and reading those of all plugins.
#ifndef RUNBOARD_ABI_ANNOTATIONS_H
#define RUNBOARD_ABI_ANNOTATIONS_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include "runboard/abi/data.h"

#define RUNBOARD_ANNOTATOR_ID "runboard.annotator/1"  // Since ABI 1.1.

enum {
  RUNBOARD_MARK = 0,  // Nothing is wrong. The other two are findings.
  RUNBOARD_NOTICE = 1,
  RUNBOARD_SERIOUS = 2  // The job's results cannot be used as they are. Of an earlier attempt, it counts as a notice.
};

typedef struct runboard_annotation {
  runboard_str kind;  // A word, such as "divergence".
  runboard_str text;  // A plain sentence with the evidence.
  runboard_str tag;   // Of a scalar. Its data is NULL if there is none.
  int64_t step;
  int32_t has_step;
  int32_t severity;
  double wall_time;      // May be NaN.
  runboard_str details;  // Empty, or further members for its JSON object, without the braces.
} runboard_annotation;

// Takes one call's results, on the thread that was given it.
typedef struct runboard_annotation_sink {
  void* self;
  // These replace all that this annotator has given for the attempt.
  runboard_status (*replace)(void* self, runboard_str attempt, const runboard_annotation* annotations, size_t count);
} runboard_annotation_sink;

typedef struct runboard_annotator {
  void* self;
  // Called on one thread at a time, when annotations are wanted and the data has changed or a second has passed. It
  // names only the attempts that have news. `since` is the version of the snapshot in its last successful call, or 0.
  runboard_status (*annotate)(void* self, const runboard_snapshot* snapshot, uint64_t since,
                              const runboard_annotation_sink* sink, runboard_error* error);
} runboard_annotator;

#define RUNBOARD_ANNOTATIONS_ID "runboard.annotations/1"  // Since ABI 1.1.

typedef struct runboard_job_annotation {
  runboard_str source;  // The name of the plugin that made it.
  runboard_str job;
  runboard_str attempt;
  uint64_t attempt_id;
  uint64_t attempt_number;
  runboard_annotation annotation;
} runboard_job_annotation;

typedef struct runboard_annotations {
  // Asks the annotators for news, waits for them up to `wait_ms`, and then visits what all have given, by job.
  // RUNBOARD_TIMEOUT: one is still at work. RUNBOARD_FAILED: one has failed. An annotator must not call it.
  runboard_status (*read)(const runboard_host* host, uint32_t wait_ms,
                          runboard_status (*visit)(void* context, const runboard_job_annotation* annotation),
                          void* context, runboard_error* error);
} runboard_annotations;
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_ANNOTATIONS_H
