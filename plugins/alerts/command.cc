// Gives a message to a shell command, on its standard input.
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "receiver.h"
#include "runboard/file.h"

namespace runboard::alerts {
namespace {

constexpr std::chrono::seconds kCommandTime{30};
constexpr std::chrono::milliseconds kLookForExit{10};
constexpr std::size_t kMostOutputShown = 500;

// Nothing if it had to be killed.
std::optional<int> wait_for_exit(const Host& host, pid_t id) {
  const auto deadline = std::chrono::steady_clock::now() + kCommandTime;
  int status = 0;
  while (::waitpid(id, &status, WNOHANG) == 0) {
    if (host.is_stopping() || std::chrono::steady_clock::now() > deadline) {
      ::kill(-id, SIGKILL);
      ::waitpid(id, &status, 0);
      return std::nullopt;
    }
    std::this_thread::sleep_for(kLookForExit);
  }
  return status;
}

// With files in place of pipes, a command that does not read, or writes much, blocks nothing.
std::optional<Refusal> run_shell(const Host& host, const std::string& command, const std::string& message) {
  const Descriptor written = unnamed_temporary_file();
  write_all(written, "a temporary file", message);
  const Descriptor input(::open(written.path().c_str(), O_RDONLY | O_CLOEXEC));
  if (input.get() < 0) throw std::system_error(errno, std::generic_category(), "cannot read a temporary file");
  const Descriptor output = unnamed_temporary_file();

  std::int32_t id = 0;
  runboard_error error{};
  const auto& process = host.table<runboard_process>(RUNBOARD_PROCESS_ID);
  if (process.start_shell(str(command), input.get(), output.get(), &id, &error) != RUNBOARD_OK)
    return Refusal{.reason = runboard::message_of(error)};
  const auto status = wait_for_exit(host, id);
  if (!status) return Refusal{.reason = "it did not end within " + std::to_string(kCommandTime.count()) + " seconds"};
  if (*status == 0) return std::nullopt;

  // Only the terminal gets this, since it may hold secrets.
  const auto said = File(output.path()).read(0, kMostOutputShown);
  if (!trim(said).empty()) host.warn("the command said: " + std::string(trim(said)));
  return Refusal{.reason = WIFEXITED(*status) ? "it exited with " + std::to_string(WEXITSTATUS(*status))
                                              : "it was ended by signal " + std::to_string(WTERMSIG(*status))};
}

}  // namespace

Receiver command_receiver(Host host, const std::string& command) {
  return {.name = "The alert command", .secret = command, .send = [host, command](const std::string& message) {
            return run_shell(host, command, message);
          }};
}

}  // namespace runboard::alerts
