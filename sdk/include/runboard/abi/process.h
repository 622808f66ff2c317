// The running program, and commands that use stdin and stdout themselves.
#ifndef RUNBOARD_ABI_PROCESS_H
#define RUNBOARD_ABI_PROCESS_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include "runboard/abi/data.h"
#include "runboard/abi/http.h"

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
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_PROCESS_H
