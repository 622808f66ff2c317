// What the host gives each plugin: its flags, and the way to the other tables.
#ifndef RUNBOARD_ABI_HOST_H
#define RUNBOARD_ABI_HOST_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include "runboard/abi/basics.h"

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
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_HOST_H
