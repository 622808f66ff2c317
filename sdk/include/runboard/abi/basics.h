// Strings, statuses and callbacks, which every table uses.
#ifndef RUNBOARD_ABI_BASICS_H
#define RUNBOARD_ABI_BASICS_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include <stddef.h>
#include <stdint.h>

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
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_BASICS_H
