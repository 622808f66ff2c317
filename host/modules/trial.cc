#include "host/modules/trial.h"

#include <fmt/format.h>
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
#include "host/platform/child_process.h"
#include "host/platform/memory_file.h"
#include "runboard/file.h"
#include "runboard/text.h"

namespace runboard::host {
namespace {

// None is 0 or 1, which a module may exit with by itself.
constexpr int kLoaded = 42;
constexpr int kRefused = 43;
constexpr int kLacksLibrary = 44;
constexpr int kNotStarted = 127;  // As under an emulator that the kernel does not know.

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

// protobuf aborts the process, and only its last words tell why.
void throw_if_schemas_clash(const std::vector<std::string_view>& said) {
  for (const auto line : said) {
    const bool is_from_protobuf =
        line.starts_with("[libprotobuf ") || line.find(" descriptor_database.cc:") != std::string_view::npos;
    if (!is_from_protobuf) continue;
    throw SchemaClash(fmt::format(
        "its protobuf schemas clash with ones that are loaded already ({}); if those are from an earlier copy of it, "
        "restart runboard, and otherwise give its .proto files a path and a package of their own, or compile them for "
        "the lite runtime",
        trim(line.substr(line.find(']') + 1))));
  }
}

std::string explain_death(int status, const std::vector<std::string_view>& said) {
  if (WIFEXITED(status) && WEXITSTATUS(status) == kNotStarted && said.empty()) {
    return "runboard cannot start a copy of itself to try it in";
  }
  const auto last_words = said.empty() ? "" : fmt::format(" after printing \"{}\"", trim(said.back()));
  if (WIFEXITED(status))
    return fmt::format("it called exit({}) while loading{}; leave all work to create()", WEXITSTATUS(status),
                       last_words);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): it is per thread in glibc.
  const char* signal = ::strsignal(WTERMSIG(status));
  return fmt::format("it crashed while loading ({}){}; check its static initialisers and its descriptor", signal,
                     last_words);
}

}  // namespace

void try_in_child(std::span<const std::string> loaded, const std::string& candidate, const std::stop_token& stop) {
  std::vector<std::string> words{std::string(kTrialArgument)};
  words.insert(words.end(), loaded.begin(), loaded.end());
  words.push_back(candidate);
  const Descriptor output = make_memory_file("trial");
  const auto status = wait_for(spawn({.program = kOwnProgram, .arguments = words, .output = output.get()}), stop);
  if (!status) {
    throw Refusal(
        fmt::format("it hung while loading, and was given up after {} s; leave slow work to create() or a thread",
                    kModuleLoadTimeout.count()));
  }
  if (WIFEXITED(*status) && WEXITSTATUS(*status) == kLoaded) return;
  const auto text = end_of(output);
  const auto said = split(text, '\n');
  const int exit_code = WIFEXITED(*status) && !said.empty() ? WEXITSTATUS(*status) : 0;
  if (exit_code == kRefused) throw Refusal(std::string(said.back()));
  if (exit_code == kLacksLibrary) throw MissingLibrary(std::string(said.back()));
  throw_if_schemas_clash(said);
  throw Refusal(explain_death(*status, said));
}

void run_trial(std::span<const std::string> paths) {
  become_disposable();
  const runboard_plugin* last = nullptr;
  for (const auto& path : paths) {
    try {
      last = load_library(path);
    } catch (const Refusal& refusal) {
      if (&path != &paths.back()) continue;
      fmt::print(stderr, "\n{}\n", refusal.what());
      std::_Exit(dynamic_cast<const MissingLibrary*>(&refusal) != nullptr ? kLacksLibrary : kRefused);
    }
  }
  try {
    std::ignore = read_descriptor(last);  // Its pointers may be wild.
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): the host finds this too, and can say more of the module.
  }
  std::_Exit(kLoaded);
}

}  // namespace runboard::host
