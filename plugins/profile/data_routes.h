// The routes that serve a whole profile, or describe it.
#pragma once

#include "profiles.h"
#include "runboard/http.h"

namespace runboard::profile {

// TensorBoard's, but for trace_viewer@. It waits for the trace, and fails if that is damaged.
void data(Profiles& profiles, Exchange& exchange);

// The page's.
[[nodiscard]] Response about(Profiles& profiles, const Request& request);

}  // namespace runboard::profile
