// Answering requests.
#ifndef RUNBOARD_ABI_HTTP_H
#define RUNBOARD_ABI_HTTP_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include "runboard/abi/basics.h"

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
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_HTTP_H
