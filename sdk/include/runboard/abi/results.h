// Keeping computed results in the cache.
#ifndef RUNBOARD_ABI_RESULTS_H
#define RUNBOARD_ABI_RESULTS_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include "runboard/abi/data.h"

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
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_RESULTS_H
