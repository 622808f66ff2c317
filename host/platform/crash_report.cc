#include "host/platform/crash_report.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <mutex>
#include <span>
#include <tuple>
#include <utility>

#include "host/platform/mapped_file.h"

namespace runboard::host {
namespace {

constexpr std::array kCrashSignals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
constexpr std::size_t kCrashStackBytes = std::size_t{64} * 1024;
constexpr std::size_t kMostFrames = 64;

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): a signal handler can reach nothing else.
std::atomic<const CrashSuspect*> latest_suspect = nullptr;
thread_local const CrashSuspect* called_suspect = nullptr;
std::array<struct sigaction, NSIG> former_actions{};
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

const void* module_of(const void* address) {
  Dl_info place{};
  return ::dladdr(address, &place) != 0 ? place.dli_fbase : nullptr;
}

}  // namespace

CrashSuspect::CrashSuspect(const std::string& plugin, const void* address)
    : message_(fmt::format("runboard: error: crashed while the plugin {0} was running; to start without it, add "
                           "--disable_plugin {0}\n",
                           plugin)),
      module_(module_of(address)) {}

const CrashSuspect& CrashSuspect::add(const std::string& plugin, const void* address) {
  static std::once_flag is_installed;
  std::call_once(is_installed, [] {
    void* frame = nullptr;
    ::backtrace(&frame, 1);  // The first call loads a library, which a signal handler must not do.
    struct sigaction action{};
    action.sa_sigaction = report;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int signal : kCrashSignals)
      ::sigaction(signal, &action, &former_actions.at(static_cast<std::size_t>(signal)));
  });
  auto* suspect = new CrashSuspect(plugin, address);  // NOLINT(cppcoreguidelines-owning-memory): never freed.
  suspect->earlier_ = latest_suspect;
  while (!latest_suspect.compare_exchange_weak(suspect->earlier_, suspect)) {
  }
  return *suspect;
}

const CrashSuspect* CrashSuspect::on_the_stack() {
  std::array<void*, kMostFrames> frames{};
  const auto count = static_cast<std::size_t>(::backtrace(frames.data(), frames.size()));
  for (const void* frame : std::span(frames).first(count)) {
    const void* module = module_of(frame);
    for (const CrashSuspect* suspect = latest_suspect; suspect != nullptr; suspect = suspect->earlier_) {
      if (module != nullptr && suspect->module_ == module) return suspect;
    }
  }
  return nullptr;
}

void CrashSuspect::report(int signal, siginfo_t* info, void* /*context*/) {
  if (signal == SIGBUS) MappedFile::leave_failed_copy();
  ::sigaction(signal, &former_actions.at(static_cast<std::size_t>(signal)), nullptr);
  ::alarm(5);  // Reading the stack takes locks, which the crash may have left held.
  const CrashSuspect* suspect = called_suspect != nullptr ? called_suspect : on_the_stack();
  if (pollfd output{.fd = STDERR_FILENO, .events = POLLOUT, .revents = 0};
      suspect != nullptr && ::poll(&output, 1, 200) > 0) {
    std::ignore = ::write(STDERR_FILENO, suspect->message_.data(), suspect->message_.size());
  }
  ::alarm(0);
  // A faulty instruction is run again on return, and so reaches the former handler. A signal that was sent is not.
  if (info->si_code <= 0 || signal == SIGTRAP) std::ignore = std::raise(signal);
}

CrashSuspect::Call::Call(const CrashSuspect& suspect) : outer_(std::exchange(called_suspect, &suspect)) {}
CrashSuspect::Call::~Call() { called_suspect = outer_; }

// NOLINTNEXTLINE(*-avoid-c-arrays)
CrashStack::CrashStack() : stack_(std::make_unique_for_overwrite<char[]>(kCrashStackBytes)) {
  const stack_t stack{.ss_sp = stack_.get(), .ss_flags = 0, .ss_size = kCrashStackBytes};
  ::sigaltstack(&stack, &former_);
}

CrashStack::~CrashStack() { ::sigaltstack(&former_, nullptr); }

}  // namespace runboard::host
