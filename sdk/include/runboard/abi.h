// The boundary between the runboard host and a plugin, in C99. C++ plugins include <runboard/plugin.h> instead.
//
// Growth: a released struct never changes. A new ability is a new table under a new id, or a new manifest key.
// Memory: arguments are borrowed for the call, and each side frees only its own memory.
// Threads: every function may be called from any thread, unless its comment says otherwise.
// Errors: no exception and no longjmp may cross this boundary.
#ifndef RUNBOARD_ABI_H
#define RUNBOARD_ABI_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RUNBOARD_ABI_MAJOR 1
#define RUNBOARD_ABI_MINOR 1

// ---- Basics --------------------------------------------------------------------------------------------------------

// Bytes that need not end in NUL. Names and messages are UTF-8; paths and contents are any bytes.
typedef struct runboard_str {
  const char* data;
  size_t size;
} runboard_str;

typedef struct runboard_pair {
  runboard_str name;
  runboard_str value;
} runboard_pair;

// Treat a value that you do not know as RUNBOARD_FAILED.
typedef int32_t runboard_status;
enum {
  RUNBOARD_OK = 0,
  RUNBOARD_DECLINED = 1,
  RUNBOARD_INVALID = 2,
  RUNBOARD_NOT_FOUND = 3,
  RUNBOARD_CANCELLED = 4,
  RUNBOARD_TIMEOUT = 5,
  RUNBOARD_FAILED = 6
};

// Belongs to the caller. With RUNBOARD_INVALID or RUNBOARD_FAILED, the callee writes a NUL-terminated reason into it.
typedef struct runboard_error {
  char text[1024];
} runboard_error;

// A callback that the host runs exactly once, on a worker thread, and never inside the call that received it.
// When the host stops, those still waiting are run with RUNBOARD_CANCELLED. If create() fails, none is run any more.
typedef struct runboard_once {
  void* context;
  void (*run)(void* context, runboard_status why);
} runboard_once;

// ---- The host ------------------------------------------------------------------------------------------------------

enum { RUNBOARD_LOG_INFO = 1, RUNBOARD_LOG_WARNING = 2 };

// One for each plugin, valid until the plugin's destroy() returns.
typedef struct runboard_host runboard_host;
struct runboard_host {
  uint32_t abi_major;
  uint32_t abi_minor;
  // The final values of the host's flags and of this plugin's, defaults included, each already checked against its
  // type. A switch is "true" or "false". A repeated flag has one pair for each value.
  const runboard_pair* flags;
  size_t flag_count;
  // The log directories: the prefix of their runs' names, and their path or URL.
  const runboard_pair* roots;
  size_t root_count;
  // This plugin's entry in --samples_per_plugin, for routes that imitate TensorBoard's: 0 means all points, and -1
  // that there is no entry.
  int64_t sample_limit;
  // For a plugin with a port of its own: the name or address to listen on. Empty for all interfaces.
  runboard_str listen_address;
  // Non-zero if other machines can make requests, and need no token.
  int32_t is_exposed;
  // Zero while runboard only lists plugins, inspects logs or runs a command. Open no port then, and write nothing.
  int32_t is_serving;

  // Returns the table with this id, or NULL if there is none. The host's own are valid as long as `host`. Since ABI 1.1
  // it may be one that a running plugin provides, which must not be used in destroy().
  const void* (*find)(const runboard_host* host, const char* id);
  void (*log)(const runboard_host* host, int32_t level, runboard_str message);
  // Runs `job` with RUNBOARD_OK after the delay.
  void (*post)(const runboard_host* host, uint32_t delay_ms, runboard_once job);
  // Runs `then` with RUNBOARD_OK once the data's version exceeds `seen`, or else with RUNBOARD_TIMEOUT.
  // No thread is held meanwhile, and a change between reading `seen` and this call is not lost.
  void (*on_change)(const runboard_host* host, uint64_t seen, uint32_t timeout_ms, runboard_once then);
  // Long computations should ask now and then, and give up when it is non-zero.
  int32_t (*is_stopping)(const runboard_host* host);
};

// ---- Answering requests --------------------------------------------------------------------------------------------

#define RUNBOARD_HTTP_ID "runboard.http/1"

// One request and its answer. Use it from one thread at a time, and end it with exactly one of respond(), finish()
// and fail(). It may outlive handle(), which is how a long poll holds no thread.
typedef struct runboard_exchange runboard_exchange;

// Valid until its exchange ends.
typedef struct runboard_request {
  runboard_str method;  // HEAD arrives as GET.
  runboard_str path;    // Decoded, and relative to /data/plugin/NAME/.
  runboard_str body;
  // Decoded: the query's, then a posted form's. Where "experiment" names one of a source's, a "run" that is a name
  // within it has been given in full.
  const runboard_pair* params;
  size_t param_count;
  const runboard_pair* headers;  // Names are in lower case.
  size_t header_count;
} runboard_request;

// The host adds compression, ETag, Range, HEAD and security headers.
typedef struct runboard_http {
  // Sends a whole answer.
  void (*respond)(runboard_exchange* exchange, int32_t code, const runboard_pair* headers, size_t header_count,
                  runboard_str body);
  // Starts an answer of any length, to be continued by write() and ended by finish(). Bytes go out in large batches.
  void (*begin)(runboard_exchange* exchange, int32_t code, const runboard_pair* headers, size_t header_count);
  // Blocks while the client is behind. Anything but RUNBOARD_OK: nobody is reading any more, so stop and finish().
  runboard_status (*write)(runboard_exchange* exchange, runboard_str bytes);
  void (*finish)(runboard_exchange* exchange);
  // Answers {"error": message}. If bytes have gone out already, breaks the connection instead, so that no client
  // takes half an answer for a whole one.
  void (*fail)(runboard_exchange* exchange, int32_t code, runboard_str message);
  // Non-zero once the client has left or the host is stopping.
  int32_t (*is_cancelled)(const runboard_exchange* exchange);
} runboard_http;

#define RUNBOARD_PACING_ID "runboard.pacing/1"  // Since ABI 1.1.

// Lets a long answer wait for a slow client without a thread.
typedef struct runboard_pacing {
  // Runs `then` once the client has caught up, or has left. write() does not block for the next 64 KiB, nor for the
  // call that goes beyond them. Do not use the exchange meanwhile.
  void (*on_room)(runboard_exchange* exchange, runboard_once then);
} runboard_pacing;

// ---- Reading the logs ----------------------------------------------------------------------------------------------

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

// ---- Reading every attempt and every point -------------------------------------------------------------------------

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
  // Gives how many of one attempt's points each file has, and its format's precedence, as in runboard_claim. In the
  // order of writing, the points come file after file.
  runboard_status (*files)(const runboard_series_handle* series,
                           runboard_status (*visit)(void* context, uint64_t count, int32_t precedence), void* context);
  // Non-zero if a runboard_on_demand_source has its points, so that each read may cost a query.
  int32_t (*is_on_demand)(const runboard_series_handle* series);
  // Fetches selection i of the current points of series i, all in one go, and then calls `then`. Until that returns,
  // this thread's reads of those selections cost no query.
  runboard_status (*prefetch)(const runboard_series_handle* const* series, const runboard_selection* selections,
                              size_t count, runboard_status (*then)(void* context), void* context);
} runboard_attempts;

// ---- Reading files in a log directory that is a URL ----------------------------------------------------------------

#define RUNBOARD_FILES_ID "runboard.files/1"

typedef struct runboard_file {
  runboard_str name;  // Below the URL that was listed.
  uint64_t size;
  int64_t modified_ns;  // Since 1970.
  uint64_t revision;    // Differs whenever the content does, as a hash of an ETag would.
  int32_t is_folder;
} runboard_file;

// stat() and list() answer at once, from the host's latest listing. A URL that is not in it gives RUNBOARD_NOT_FOUND.
typedef struct runboard_files {
  void* self;
  // Of a file. Leaves the name empty.
  runboard_status (*stat)(void* self, runboard_str url, runboard_file* file);
  // The files and folders right below `url`.
  runboard_status (*list)(void* self, runboard_str url,
                          runboard_status (*visit)(void* context, const runboard_file* file), void* context);
  // Reads `*size` bytes, and lowers that only if the file ends first. Blocks.
  runboard_status (*read)(void* self, runboard_str url, uint64_t offset, char* into, size_t* size,
                          runboard_error* error);
} runboard_files;

// ---- Providing a file system ---------------------------------------------------------------------------------------

#define RUNBOARD_FILE_SYSTEM_ID "runboard.file_system/1"

// Lets a log directory be a URL. Both functions may block, but should give up once the host is stopping.
typedef struct runboard_file_system {
  void* self;
  // Every file below `url`, at any depth and in any order, and no folders. Names have "/" between their parts.
  runboard_status (*list)(void* self, runboard_str url,
                          runboard_status (*visit)(void* context, const runboard_file* file), void* context,
                          runboard_error* error);
  // As in runboard_files. It is called on several threads at once, for up to tens of MiB. Since ABI 1.1 it may
  // return RUNBOARD_DECLINED, once, with the file's real size in `*size`, if only a read could find that out.
  runboard_status (*read)(void* self, runboard_str url, uint64_t offset, char* into, size_t* size,
                          runboard_error* error);
} runboard_file_system;

// ---- Providing the runs --------------------------------------------------------------------------------------------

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

// ---- Providing jobs whose points stay where they are ---------------------------------------------------------------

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
  const runboard_rewrite*
      rewrites;  // Every other change only appends. One may stand for several, by their lowest `first`.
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

// ---- Reading a format of logs --------------------------------------------------------------------------------------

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

// ---- Joining runs into jobs ----------------------------------------------------------------------------------------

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

// ---- Deriving series -----------------------------------------------------------------------------------------------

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

// ---- Annotations ---------------------------------------------------------------------------------------------------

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

#define RUNBOARD_RESULTS_ID "runboard.results/1"  // Since ABI 1.1.

// Keeps a plugin's results over a series' first current points in the cache, for its next start. Any may be lost.
typedef struct runboard_results {
  // In place of the one of that name. It is written in the background.
  void (*save)(const runboard_host* host, const runboard_series_handle* series, runboard_str name, uint64_t count,
               runboard_str bytes);
  // Visits what this version of the plugin saved, if the series still begins with the same points.
  // RUNBOARD_NOT_FOUND: there is no such result.
  runboard_status (*load)(const runboard_host* host, const runboard_series_handle* series, runboard_str name,
                          runboard_status (*visit)(void* context, uint64_t count, runboard_str bytes), void* context);
} runboard_results;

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

// ---- The process ---------------------------------------------------------------------------------------------------

#define RUNBOARD_PROCESS_ID "runboard.process/1"  // Since ABI 1.1.

enum {
  RUNBOARD_LOADED = 0,     // Also while a log directory does not exist yet.
  RUNBOARD_LOADING = 1,    // Runs may be missing, or seem to end early.
  RUNBOARD_INCOMPLETE = 2  // Loading has ended, and some logs could not be read.
};

// The texts that it returns are valid as long as `host`.
typedef struct runboard_process {
  int32_t (*load_state)(const runboard_snapshot* snapshot);
  // Raises the data's version, for news that is not in the logs. Pages, derivers and annotators then look again.
  void (*announce)(const runboard_host* host);
  // Shows a sentence in the page and on the terminal, in place of this plugin's last one. An empty one withdraws that.
  void (*set_problem)(const runboard_host* host, runboard_str message);
  // Names the logs alike from any working directory, as a key for what is kept about them. Empty until all
  // plugins of the start have been created.
  runboard_str (*location)(const runboard_host* host);
  // It has no token, and is empty if no port serves the page.
  runboard_str (*page_url)(const runboard_host* host);
  // For what the user keeps: $XDG_DATA_HOME/runboard. It need not exist, and is empty for a user without a home.
  runboard_str (*data_folder)(const runboard_host* host);
  // Asks a GET route, such as "data/plugin/hparams/columns", with or without a server. Blocks. Not for create().
  runboard_status (*ask)(const runboard_host* host, runboard_str target,
                         runboard_status (*visit)(void* context, int32_t code, runboard_str body), void* context,
                         runboard_error* error);
  // Starts `sh -c COMMAND` as the leader of a process group, with these two files and no others. -1 is /dev/null.
  // `output` takes stdout and stderr. The caller waits for the process.
  runboard_status (*start_shell)(runboard_str command, int32_t input, int32_t output, int32_t* pid,
                                 runboard_error* error);
} runboard_process;

#define RUNBOARD_PROGRAM_ID "runboard.program/1"  // Since ABI 1.1.

// Runs the commands whose manifest entry has "is_program". Those use stdin and stdout themselves.
typedef struct runboard_program {
  void* self;
  // The request's path is the command's name. It returns soon after the host begins to stop.
  // RUNBOARD_INVALID: a parameter is wrong.
  runboard_status (*run)(void* self, const runboard_request* request, int32_t* exit_code, runboard_error* error);
} runboard_program;

// ---- The plugin ----------------------------------------------------------------------------------------------------

enum {
  RUNBOARD_FLAG_TEXT = 0,
  RUNBOARD_FLAG_SWITCH = 1,
  RUNBOARD_FLAG_INTEGER = 2,
  RUNBOARD_FLAG_NUMBER = 3,
  RUNBOARD_FLAG_PATH = 4  // The host expands ~, and in a flags file counts a relative path from that file.
};

typedef struct runboard_flag {
  const char* name;           // Without dashes. Start it with the plugin's name.
  const char* default_value;  // NULL: the flag is absent unless given.
  const char* help;
  int32_t type;
  int32_t is_repeated;
} runboard_flag;

typedef struct runboard_route {
  const char* methods;  // Such as "GET" or "GET,POST".
  const char* path;     // Below /data/plugin/NAME/. A final "/*" matches any rest.
  // The host refuses requests from other sites' pages for any method but GET. Non-zero refuses them for GET too.
  int32_t changes_state;
} runboard_route;

// Served at /data/plugin/NAME/static/PATH, with the type that its ending implies.
typedef struct runboard_asset {
  const char* path;
  runboard_str bytes;
} runboard_asset;

// This struct and all that it points to live as long as the module.
typedef struct runboard_plugin {
  // First in every version of the ABI. Set them to RUNBOARD_ABI_MAJOR and RUNBOARD_ABI_MINOR.
  uint32_t abi_major;
  uint32_t abi_minor;
  const char* name;
  const char* version;
  // NULL, or a JSON object. Keys that a host does not know are ignored.
  //   "tab_name"      The title of its tab, which the assets index.js and index.css draw. Default: the name.
  //                   The assets run_list.js and run_list.css add to the list of runs.
  //   "tab_order"     Tabs with lower numbers come first. Default: 1000.
  //   "run_list"      false hides the list of runs beside its tab. Default: true.
  //   "data_plugins"  The plugin names in the summaries that it shows. Default: [name].
  //   "requires"      The ids of the tables that it cannot do without. Plugins that provide them are created first.
  //   "uses"          The same for tables that it can do without.
  //   "provides"      The ids of the tables that provide() may return.
  //   "secret_flags"  The names of flags whose values are not printed, and are hidden from the list of processes.
  //   "commands"      {NAME: {"help": TEXT, "parameters": {PARAMETER: HELP}}}. `runboard NAME --PARAMETER VALUE`
  //                   reads the logs, asks the GET route NAME with those parameters, and prints its answer.
  //                   "repeated" and "switches" list the parameters of those kinds. With "is_program": true,
  //                   runboard_program runs it. With "follows": true, that begins at once, and the logs are followed.
  const char* manifest;
  const runboard_flag* flags;
  size_t flag_count;
  const runboard_route* routes;
  size_t route_count;
  const runboard_asset* assets;
  size_t asset_count;

  // Called once. RUNBOARD_DECLINED: the plugin is not wanted with these flags. RUNBOARD_INVALID: a flag is wrong, and
  // start-up fails. Any other failure disables this plugin alone.
  runboard_status (*create)(const runboard_host* host, void** self, runboard_error* error);
  // Optional. No new requests are taken: end your own threads and the exchanges that you keep. Handlers, callbacks
  // and provided tables may still be at work.
  void (*stop)(void* self);
  // Optional. Called after every handler and callback has returned.
  void (*destroy)(void* self);
  // Optional, and must not block. By default a plugin is active once there is data for one of its "data_plugins".
  int32_t (*is_active)(void* self);
  // Called on worker threads, several at once, with an index into `routes`. May block.
  void (*handle)(void* self, size_t route, const runboard_request* request, runboard_exchange* exchange);
  // Optional, and called at start-up. Returns a table of this id, valid until destroy(), or NULL. For a file system,
  // `url` is the log directory that it is to serve. Of file systems for one URL, and of replacing sources, the first is
  // used. Of the other tables above, all are. A table of any other id is for other plugins, which find the first.
  const void* (*provide)(void* self, const char* id, runboard_str url);
} runboard_plugin;

// The one symbol that a module exports. It has no side effects.
__attribute__((visibility("default"))) const runboard_plugin* runboard_plugin_entry(void);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_H
