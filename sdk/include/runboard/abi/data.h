// Reading the logs: runs, series, points and tensors.
#ifndef RUNBOARD_ABI_DATA_H
#define RUNBOARD_ABI_DATA_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include "runboard/abi/host.h"

#define RUNBOARD_DATA_ID "runboard.data/1"

// All runs at one moment. It never changes and never holds up loading. The runs, series and strings that come from it
// are valid until it is closed.
typedef struct runboard_snapshot runboard_snapshot;
typedef struct runboard_series_handle runboard_series_handle;

// A stretch of a file that could not be read.
typedef struct runboard_damage {
  runboard_str file;
  runboard_str reason;
  uint64_t offset;
  uint64_t length;
} runboard_damage;

typedef struct runboard_run {
  runboard_str name;
  runboard_str directory;  // A path or a URL. Empty for a run from a source.
  uint64_t id;             // Small, and never given to another run by this process.
  uint64_t version;        // The data's version when the run last changed.
  double start_time;       // The earliest wall time, or +infinity while the run has no sound event.
  double last_time;        // The latest, or -infinity.
  uint64_t damage_count;   // All damaged stretches; damage() gives the first ones.
} runboard_run;

enum { RUNBOARD_SCALARS = 1, RUNBOARD_TENSORS = 2 };

// What one run logged under one tag for one plugin, in the latest attempt that has the tag. The metadata is that of the
// tag's first event there.
typedef struct runboard_series {
  const runboard_series_handle* handle;
  runboard_str run;
  runboard_str tag;
  runboard_str plugin;
  runboard_str plugin_content;
  runboard_str display_name;
  runboard_str description;  // Markdown.
  uint64_t run_id;
  uint64_t version;  // The data's version when the series last changed.
  uint64_t epoch;    // ... and when it last changed other than by points appended to the current ones.
  int32_t kind;
} runboard_series;

// A zeroed query selects everything. Each field that is set narrows it.
typedef struct runboard_query {
  runboard_str plugin;  // Not set while data is NULL; likewise run and tag.
  runboard_str run;
  runboard_str tag;
  uint64_t changed_since;  // Only series with a greater version.
} runboard_query;

typedef struct runboard_point {
  int64_t step;
  double wall_time;
  double value;   // Of a scalar.
  uint64_t item;  // Of a tensor: tells load() where it lies.
} runboard_point;

// The points of a series that were current when a job went back to `step`.
typedef struct runboard_restart {
  int64_t step;
  double wall_time;
  uint64_t first;  // Their place among RUNBOARD_SUPERSEDED.
  uint64_t count;
  uint64_t repeats;  // Always 0 since ABI 1.1. RUNBOARD_REPEATED gives the steps that were written again.
} runboard_restart;

typedef struct runboard_history {
  uint64_t current_count;
  const runboard_restart* restarts;
  size_t restart_count;
} runboard_history;

enum {
  RUNBOARD_CURRENT = 0,     // The main line: by ascending step, one point a step.
  RUNBOARD_SUPERSEDED = 1,  // What restarts abandoned: restart after restart, each by step.
  RUNBOARD_WRITTEN = 2      // Every point, in the order of files and records. A run's series has those of all attempts.
};

typedef struct runboard_selection {
  int32_t points;  // One of the three above.
  uint64_t first;
  uint64_t count;  // May reach past the end.
  // For current scalars only. If not 0, they go into bins of this many steps, aligned at 0. Each gives its first,
  // lowest, highest and last finite point, and its first and last non-finite one, in their order.
  uint64_t bucket_steps;
} runboard_selection;

// TensorFlow's numbers for element types.
enum {
  RUNBOARD_FLOAT32 = 1,
  RUNBOARD_FLOAT64 = 2,
  RUNBOARD_INT32 = 3,
  RUNBOARD_UINT8 = 4,
  RUNBOARD_INT16 = 5,
  RUNBOARD_INT8 = 6,
  RUNBOARD_STRING = 7,
  RUNBOARD_INT64 = 9,
  RUNBOARD_BOOL = 10,
  RUNBOARD_BFLOAT16 = 14,
  RUNBOARD_UINT16 = 17,
  RUNBOARD_FLOAT16 = 19,
  RUNBOARD_UINT32 = 22,
  RUNBOARD_UINT64 = 23
};

// Blobs, such as images and graphs, are the elements of string tensors. A summary in TensorFlow 1's form arrives as
// TensorFlow 2 would have written it.
typedef struct runboard_tensor {
  int32_t dtype;
  const int64_t* shape;
  size_t rank;
  size_t count;                 // Of elements.
  runboard_str bytes;           // Numbers: little-endian, row by row, not aligned.
  const runboard_str* strings;  // RUNBOARD_STRING.
} runboard_tensor;

// A visitor's argument is valid during the call. To stop the walk it returns anything but RUNBOARD_OK, which the
// function then returns too.
typedef struct runboard_data {
  const runboard_snapshot* (*open)(const runboard_host* host);
  void (*close)(const runboard_snapshot* snapshot);
  // Grows with any change.
  uint64_t (*version)(const runboard_snapshot* snapshot);
  // By name.
  runboard_status (*runs)(const runboard_snapshot* snapshot,
                          runboard_status (*visit)(void* context, const runboard_run* run), void* context);
  runboard_status (*damage)(const runboard_snapshot* snapshot, runboard_str run,
                            runboard_status (*visit)(void* context, const runboard_damage* damage), void* context);
  // By run, then plugin, then tag.
  runboard_status (*series)(const runboard_snapshot* snapshot, const runboard_query* query,
                            runboard_status (*visit)(void* context, const runboard_series* series), void* context);
  runboard_status (*history)(const runboard_series_handle* series, runboard_history* history);
  // Counts the current points that come before `step`.
  runboard_status (*seek)(const runboard_series_handle* series, int64_t step, uint64_t* count);
  // Hands the selected points over in successive chunks.
  runboard_status (*read)(const runboard_series_handle* series, const runboard_selection* selection,
                          runboard_status (*visit)(void* context, const runboard_point* points, size_t count),
                          void* context);
  // Reads one tensor from disk and verifies it. Blocks. RUNBOARD_INVALID: it is malformed, and will stay so.
  // RUNBOARD_FAILED: it is out of reach, and may be there at another try.
  runboard_status (*load)(const runboard_series_handle* series, const runboard_point* point,
                          runboard_status (*visit)(void* context, const runboard_tensor* tensor), void* context,
                          runboard_error* error);
} runboard_data;
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_DATA_H
