// The routes below timeline/. Their times are nanoseconds since the trace's begin.
#pragma once

#include "profiles.h"
#include "runboard/http.h"

namespace runboard::profile::timeline {

[[nodiscard]] Response answer(Profiles& profiles, const Request& request);

}  // namespace runboard::profile::timeline
