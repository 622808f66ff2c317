// Starts other programs, and this one again.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace runboard::host {

// Leads to the running program, even after its file has been replaced.
inline constexpr const char* kOwnProgram = "/proc/self/exe";

// A child has no other files of ours, or it would hold our clients' sockets, and no signal is blocked in it.
struct Child {
  std::string program;  // Without a slash, it is sought on the PATH.
  std::vector<std::string> arguments{};
  int input = -1;            // By default, /dev/null.
  int output = -1;           // For stdout and stderr. By default, /dev/null.
  bool is_detached = false;  // In a session of its own, it outlives a signal to our whole group.
};

// Throws std::system_error.
pid_t spawn(const Child& child);

// For a child that is expected to crash or hang: it leaves no core file, and is killed when its parent ends.
void become_disposable();

}  // namespace runboard::host
