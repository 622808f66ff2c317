// How the process is told to end.
#pragma once

namespace runboard::host {

// Call before any thread starts, so that all inherit it. Also lifts the soft limit on open files, and
// tunes the heap.
void prepare_process();

// Returns at SIGINT, SIGTERM or SIGHUP. From then on the process has a few seconds: a read that hangs on a dead network
// mount, or a plugin that will not stop, cannot keep it alive, and a second signal ends it at once.
void wait_for_termination();

}  // namespace runboard::host
