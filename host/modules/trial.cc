#include "host/modules/trial.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <optional>
#include <thread>
#include <vector>

#include "host/base/limits.h"
#include "host/modules/descriptor.h"
#include "host/modules/library.h"
#include "runboard/file.h"
#include "runboard/text.h"

namespace runboard::host {
namespace {

// Neither is 0 or 1, which a module may exit with by itself.
constexpr int kLoaded = 42;
constexpr int kRefused = 43;

constexpr std::string_view kSchemaClash = "its protobuf schemas clash with ones that are loaded already";

pid_t spawn(std::vector<std::string> words, const Descriptor& output) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (auto& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions{};
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, output.get(), STDERR_FILENO);
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);  // Or it would hold our clients' sockets.
  pid_t child = 0;
  const int error = ::posix_spawn(&child, "/proc/self/exe", &actions, nullptr, arguments.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a process to try it in");
  return child;
}

// The child's status, or nothing if it had to be killed.
std::optional<int> wait_for(pid_t child, const std::stop_token& stop) {
  const auto deadline = std::chrono::steady_clock::now() + kModuleLoadTimeout;
  int status = 0;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    if (stop.stop_requested() || std::chrono::steady_clock::now() > deadline) {
      ::kill(child, SIGKILL);
      ::waitpid(child, &status, 0);
      return std::nullopt;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return status;
}

std::string end_of(const Descriptor& output) {
  const File file(output.path());
  constexpr std::uint64_t kEnough = 4 * kKiB;
  const auto size = file.stamp().size;
  return file.read(size - std::min(size, kEnough), kEnough);
}

std::string explain_death(int status, const std::vector<std::string_view>& said) {
  for (const auto line : said) {
    if (!line.starts_with("[libprotobuf ")) continue;
    return fmt::format(
        "{} ({}); if those are from an earlier copy of it, restart runboard, and otherwise give its .proto "
        "files a path and a package of their own, or compile them for the lite runtime",
        kSchemaClash, trim(line.substr(line.find(']') + 1)));
  }
  const auto last_words = said.empty() ? "" : fmt::format(" after printing \"{}\"", trim(said.back()));
  if (WIFEXITED(status))
    return fmt::format("it called exit({}) while loading{}; leave all work to create()", WEXITSTATUS(status),
                       last_words);
  const char* signal = ::sigdescr_np(WTERMSIG(status));
  return fmt::format("it crashed while loading ({}){}; check its static initialisers and its descriptor",
                     signal != nullptr ? signal : "an unknown signal", last_words);
}

}  // namespace

void try_in_child(std::span<const std::string> loaded, const std::string& candidate, const std::stop_token& stop) {
  std::vector<std::string> words{"runboard", std::string(kTrialArgument)};
  words.insert(words.end(), loaded.begin(), loaded.end());
  words.push_back(candidate);
  const Descriptor output(::memfd_create("trial", MFD_CLOEXEC));
  const auto status = wait_for(spawn(std::move(words), output), stop);
  if (!status) {
    throw Refusal(
        fmt::format("it hung while loading, and was given up after {} s; leave slow work to create() or a thread",
                    kModuleLoadTimeout.count()));
  }
  if (WIFEXITED(*status) && WEXITSTATUS(*status) == kLoaded) return;
  const auto text = end_of(output);
  const auto said = split(text, '\n');
  if (WIFEXITED(*status) && WEXITSTATUS(*status) == kRefused && !said.empty()) throw Refusal(std::string(said.back()));
  throw Refusal(explain_death(*status, said));
}

bool is_about_schema_clash(const std::exception& refusal) {
  return std::string_view(refusal.what()).starts_with(kSchemaClash);
}

void run_trial(std::span<const std::string> paths) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::prctl(PR_SET_DUMPABLE, 0);  // A crash here is an answer, and should leave no core file.
  const runboard_plugin* last = nullptr;
  for (const auto& path : paths) {
    try {
      last = load_library(path);
    } catch (const Refusal& refusal) {
      if (&path != &paths.back()) continue;
      fmt::print(stderr, "\n{}\n", refusal.what());
      std::_Exit(kRefused);
    }
  }
  try {
    std::ignore = read_descriptor(last);  // Its pointers may be wild.
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): the host finds this too, and can say more of the module.
  }
  std::_Exit(kLoaded);
}

}  // namespace runboard::host
