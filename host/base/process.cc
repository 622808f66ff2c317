#include "host/base/process.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <tuple>

#include "host/base/log.h"
#include "host/base/threads.h"
#include "host/platform/resources.h"

namespace runboard::host {
namespace {

constexpr timespec kGracePeriod{.tv_sec = 2, .tv_nsec = 900'000'000};
constexpr timespec kLookAtParent{.tv_sec = 0, .tv_nsec = 250'000'000};

sigset_t termination_signals() {
  sigset_t signals{};
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // A closed terminal should leave no socket or info file behind, but under nohup it must end nothing.
  struct sigaction hangup{};
  if (::sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
  return signals;
}

void await_termination(sigset_t signals, std::optional<pid_t> parent, std::promise<void>& termination) {
  int received = 0;
  if (parent) {
    // The kernel's own notice comes when the thread that started us ends, and a pipe would stay open in its forks.
    while (::getppid() == *parent && ::sigtimedwait(&signals, nullptr, &kLookAtParent) < 0) {
    }
  } else {
    ::sigwait(&signals, &received);
  }
  show_status("");
  termination.set_value();
  received = ::sigtimedwait(&signals, nullptr, &kGracePeriod);
  while (received < 0 && errno == EINTR) received = ::sigtimedwait(&signals, nullptr, &kGracePeriod);
  if (received < 0) log_warning("some work did not stop in time");
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace

std::future<void> prepare_process(std::optional<pid_t> parent) {
  const sigset_t signals = termination_signals();
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // A write that fails should return its error, and not end the process.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::ignore = std::signal(signal, SIG_IGN);
  if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);
  }
  tune_memory();

  const auto termination = std::make_shared<std::promise<void>>();
  auto told = termination->get_future();
  start_thread([signals, parent, termination](const std::stop_token& /*stop*/) {
    await_termination(signals, parent, *termination);
  }).detach();
  return told;
}

}  // namespace runboard::host
