// A child process whose output is kept. It ends with its Process, and with the test if that crashes.
#pragma once

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <optional>
#include <string>
#include <vector>

#include "runboard/testing/files.h"
#include "runboard/testing/wait.h"

namespace runboard::testing {

class Process {
 public:
  // The program is looked for on PATH. To set variables, start the command with "env", "NAME=value".
  explicit Process(std::vector<std::string> command) {
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (auto& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const auto output_path = scratch_ / "stdout";
    const auto errors_path = scratch_ / "stderr";

    id_ = ::fork();
    if (id_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start " + command.front());
    if (id_ != 0) return;
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    redirect(STDOUT_FILENO, output_path.c_str(), O_WRONLY | O_CREAT);
    redirect(STDERR_FILENO, errors_path.c_str(), O_WRONLY | O_CREAT);
    ::execvp(arguments.front(), arguments.data());
    ::_exit(kNotStarted);
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    if (exit_code_) return;
    ::kill(id_, SIGKILL);
    ::waitpid(id_, nullptr, 0);
  }

  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] std::string output() const { return read_file(scratch_ / "stdout"); }
  [[nodiscard]] std::string errors() const { return read_file(scratch_ / "stderr"); }

  [[nodiscard]] bool has_ended() { return reap(WNOHANG); }

  // Returns the exit code, or 128 plus the signal that killed it.
  int wait() {
    while (!reap(0)) {
    }
    return exit_code_.value_or(kNotStarted);
  }

  int stop(int signal = SIGTERM) {
    if (!has_ended()) ::kill(id_, signal);
    wait_until("the process to end", [this] { return has_ended(); });
    return wait();
  }

 private:
  static constexpr int kNotStarted = 127;

  // In the child, which cannot throw.
  static void redirect(int stream, const char* path, int mode) {
    const int file = ::open(path, mode | O_CLOEXEC, 0600);
    if (file < 0 || ::dup2(file, stream) < 0) ::_exit(kNotStarted);
  }

  bool reap(int options) {
    if (int status = 0; !exit_code_ && ::waitpid(id_, &status, options) == id_) {
      exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return exit_code_.has_value();
  }

  TemporaryDirectory scratch_;
  pid_t id_ = 0;
  std::optional<int> exit_code_;
};

}  // namespace runboard::testing
