// A whole trace in Chrome's format, which Perfetto and chrome://tracing open.
#pragma once

#include <functional>
#include <string_view>

#include "trace/trace.h"

namespace runboard::profile {

// Hands the text to `write` part by part.
void write_chrome_trace(const Trace& trace, const std::function<void(std::string_view)>& write);

}  // namespace runboard::profile
