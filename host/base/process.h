// The process as a whole: its limits, and how it is told to end.
#pragma once

#include <sys/types.h>

#include <future>
#include <optional>

namespace runboard::host {

// Call before any thread starts, so that all inherit it. It lifts the soft limit on open files, and tunes the heap.
//
// The result becomes ready at SIGINT, SIGTERM or SIGHUP, or once `parent` has ended. From then on the process has a few
// seconds: a read that hangs on a dead network mount, or a plugin that will not start or stop, cannot keep it alive. A
// second signal ends it at once.
[[nodiscard]] std::future<void> prepare_process(std::optional<pid_t> parent);

}  // namespace runboard::host
