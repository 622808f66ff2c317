// A whole trace in Chrome's format, which Perfetto and chrome://tracing open.
#pragma once

#include <memory>

#include "runboard/http.h"
#include "trace/trace.h"

namespace runboard::profile {

[[nodiscard]] Parts as_chrome_trace(const std::shared_ptr<const Trace>& trace);

}  // namespace runboard::profile
