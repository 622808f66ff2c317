// The boundary between the runboard host and a plugin, in C99. C++ plugins include <runboard/plugin.h> instead.
// Include this header and not its parts. To learn them, begin with abi/plugin.h and abi/host.h.
//
// Growth: a released struct never changes. A new ability is a new table under a new id, or a new manifest key.
// Memory: arguments are borrowed for the call, and each side frees only its own memory.
// Threads: every function may be called from any thread, unless its comment says otherwise.
// Errors: no exception and no longjmp may cross this boundary.
#ifndef RUNBOARD_ABI_H
#define RUNBOARD_ABI_H

// NOLINTBEGIN(modernize-*): this header is C.
#include <stddef.h>
#include <stdint.h>

#define RUNBOARD_ABI_MAJOR 1
#define RUNBOARD_ABI_MINOR 1
// NOLINTEND(modernize-*)

#ifdef __cplusplus
extern "C" {
#endif

#include "runboard/abi/annotations.h"
#include "runboard/abi/attempts.h"
#include "runboard/abi/basics.h"
#include "runboard/abi/data.h"
#include "runboard/abi/deriver.h"
#include "runboard/abi/files.h"
#include "runboard/abi/grouper.h"
#include "runboard/abi/host.h"
#include "runboard/abi/http.h"
#include "runboard/abi/log_files.h"
#include "runboard/abi/on_demand_source.h"
#include "runboard/abi/plugin.h"
#include "runboard/abi/process.h"
#include "runboard/abi/reader.h"
#include "runboard/abi/results.h"
#include "runboard/abi/source.h"

#ifdef __cplusplus
}
#endif

#endif  // RUNBOARD_ABI_H
