// Reading a format of logs.
#ifndef RUNBOARD_ABI_READER_H
#define RUNBOARD_ABI_READER_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include "runboard/abi/data.h"

#define RUNBOARD_READER_ID "runboard.reader/1"  // Since ABI 1.1.

typedef struct runboard_folder {
  runboard_str path;        // Or its URL.
  runboard_str below_root;  // Its path below the log directory, or ".".
  const runboard_str* files;
  size_t file_count;
} runboard_folder;

// How a file changes. One that changes in another way is read again from its start.
enum {
  RUNBOARD_APPENDED = 0,  // It is parsed in chunks, each from where the last one ended.
  RUNBOARD_WHOLE = 1,     // It is parsed as one chunk, and again after any change.
  // The same, and it repeats the run's snapshots of lower `sequence`, as checkpoints do. Only the last few are read.
  RUNBOARD_SNAPSHOT = 2,
  // The reader opens it, and its chunks have no bytes. It is asked again for as long as it says that it has used some.
  RUNBOARD_DATABASE = 3
};

typedef struct runboard_claim {
  size_t file;  // Its place among the folder's.
  int32_t growth;
  // Where a job logs a point in two formats, that of the lower number counts. Event files have 0, and others more.
  int32_t precedence;
  uint32_t levels_up;    // From the file's folder to its run's.
  int32_t stands_alone;  // Non-zero: if its folder has several such logs, each is a run, named after its file.
  int64_t sequence;
} runboard_claim;

typedef struct runboard_chunk {
  runboard_str path;
  uint64_t offset;  // Of `bytes` in the file.
  runboard_str bytes;
  int32_t is_final;    // Non-zero if the file ends here and seems finished, so that a last line needs no line end.
  runboard_str state;  // As the reader last kept it. Empty at the start.
} runboard_chunk;

// The keys of attributes that have a meaning. A reader may add others.
#define RUNBOARD_HPARAM_PREFIX "hparam/"        // Before a hyperparameter's name. Its value is JSON.
#define RUNBOARD_LABEL "label"                  // What the tracker or the user calls the job.
#define RUNBOARD_OUTCOME "outcome"              // "finished" or "died", if the log says so. Otherwise empty.
#define RUNBOARD_PLANNED_STEPS "planned_steps"  // The step at which the job means to end.
#define RUNBOARD_QUIET_SECONDS "quiet_seconds"  // How long the format's writer may hold points back, if that is long.
#define RUNBOARD_DELETED "deleted"    // Not empty if the user has deleted the job in its tracker. It is then no run.
#define RUNBOARD_JOB_NAME "job_name"  // A better name than the run's, as a path from the folder above it.
#define RUNBOARD_JOB_ID "job_id"      // Equal in the runs of one job.

// Takes what one call of parse() finds, on the thread that was given it.
typedef struct runboard_output {
  void* self;
  // For a file of several runs: the series, attributes and damage that follow belong to the run FILE/NAME.
  runboard_status (*run)(void* self, runboard_str name);
  // Gives the id of a series, which is valid until parse() returns.
  runboard_status (*series)(void* self, runboard_str plugin, runboard_str tag, int32_t kind, uint32_t* id);
  // Point i belongs to series[i]. A wall time may be NaN. A tensor's `item` is the reader's own, and below 2^44.
  runboard_status (*points)(void* self, const uint32_t* series, const runboard_point* points, size_t count);
  runboard_status (*attribute)(void* self, runboard_str key, runboard_str value);  // A later value wins.
  runboard_status (*damage)(void* self, uint64_t offset, uint64_t length, runboard_str reason);
  runboard_status (*keep)(void* self, runboard_str state);
} runboard_output;

// The host finds the files, follows them, reads them from buckets, caches the results, and tells attempts apart. The
// cache holds for one version of the plugin, with the same flags. The first reader that claims a file gets it.
typedef struct runboard_reader {
  void* self;
  // Says which of a folder's files may be logs, by their names alone. It is asked at every scan.
  runboard_status (*claim)(void* self, const runboard_folder* folder,
                           runboard_status (*visit)(void* context, const runboard_claim* claim), void* context);
  // Sets `*used` to the bytes that it has dealt with. The rest comes again, with more behind it.
  // RUNBOARD_DECLINED: the file is no such log. If `error` has a reason, the user is told.
  // RUNBOARD_INVALID: a database is no longer the one that the state describes, and is to be read anew.
  runboard_status (*parse)(void* self, const runboard_chunk* chunk, const runboard_output* output, size_t* used,
                           runboard_error* error);
  // Gives the tensor of a point. It fails as load() in runboard_data does. NULL for a reader of scalars alone.
  runboard_status (*load)(void* self, runboard_str path, runboard_str plugin, runboard_str tag,
                          const runboard_point* point,
                          runboard_status (*visit)(void* context, const runboard_tensor* tensor), void* context,
                          runboard_error* error);
} runboard_reader;
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_READER_H
