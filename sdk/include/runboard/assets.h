// The files that the build has embedded in a module, in C99. It stays inside the module, and is no part of the ABI.
#ifndef RUNBOARD_ASSETS_H
#define RUNBOARD_ASSETS_H

#include "runboard/abi.h"

#ifdef __cplusplus
extern "C" {
#endif

// Defined by runboard_add_plugin(): returns the assets and sets their number.
__attribute__((visibility("hidden"), weak)) const runboard_asset* runboard_embedded_assets(size_t* count);

#ifdef __cplusplus
}
#endif

#endif  // RUNBOARD_ASSETS_H
