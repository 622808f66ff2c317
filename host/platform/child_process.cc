#include "host/platform/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <system_error>

#include "runboard/text.h"

namespace runboard::host {
namespace {

void redirect_to(posix_spawn_file_actions_t& actions, int source, int target) {
  if (source >= 0) {
    ::posix_spawn_file_actions_adddup2(&actions, source, target);
  } else {
    ::posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
  }
}

// glibc has one call for this only from 2.34.
void close_other_files(posix_spawn_file_actions_t& actions) {
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", unreadable)) {
    const int number = parse_number<int>(entry.path().filename().string()).value_or(0);
    if (number > STDERR_FILENO) ::posix_spawn_file_actions_addclose(&actions, number);
  }
}

}  // namespace

pid_t spawn(const Child& child) {
  auto words = child.arguments;
  words.insert(words.begin(), child.program);
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (auto& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions{};
  ::posix_spawn_file_actions_init(&actions);
  redirect_to(actions, child.input, STDIN_FILENO);
  redirect_to(actions, child.output, STDOUT_FILENO);
  redirect_to(actions, child.output, STDERR_FILENO);
  close_other_files(actions);

  sigset_t none{};
  sigemptyset(&none);
  posix_spawnattr_t attributes{};
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigmask(&attributes, &none);
  sigset_t ignored_here = none;
  sigaddset(&ignored_here, SIGPIPE);
  sigaddset(&ignored_here, SIGXFSZ);
  ::posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  ::posix_spawnattr_setflags(
      &attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | (child.is_detached ? POSIX_SPAWN_SETSID : 0));

  pid_t id = 0;
  const int error = ::posix_spawnp(&id, child.program.c_str(), &actions, &attributes, arguments.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + child.program);
  return id;
}

void become_disposable() {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::prctl(PR_SET_DUMPABLE, 0);
}

}  // namespace runboard::host
