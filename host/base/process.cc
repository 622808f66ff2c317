#include "host/base/process.h"

#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>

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

void await_termination(sigset_t signals, std::promise<void>& termination) {
  int received = 0;
  ::sigwait(&signals, &received);
  show_status("");
  termination.set_value();
  while ((received = ::sigtimedwait(&signals, nullptr, &kGracePeriod)) < 0 && errno == EINTR) {
  }
  if (received < 0) log_warning("some work did not stop in time");
  std::_Exit(EXIT_SUCCESS);
}

// NOLINTBEGIN(concurrency-mt-unsafe): no thread has started.
void tune_memory() {
  if (is_address_space_limited()) {
    // Each further heap would take 64 MiB of the limit, and each stack 8 MiB.
    ::mallopt(M_ARENA_MAX, 1);
    pthread_attr_t attributes{};
    ::pthread_attr_init(&attributes);
    ::pthread_attr_setstacksize(&attributes, std::size_t{1} << 20U);
    ::pthread_setattr_default_np(&attributes);
    ::pthread_attr_destroy(&attributes);
    return;
  }
  // By default a thread's heap grows a page at a time, and those system calls are a tenth of loading.
  ::mallopt(M_TOP_PAD, 8 << 20);
  // Each heap keeps the most that it ever held. With the default of eight a core, a busy server keeps swelling.
  ::mallopt(M_ARENA_MAX, static_cast<int>(usable_cores()) + 2);
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace

std::future<void> prepare_process() {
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
  start_thread([signals, termination](const std::stop_token& /*stop*/) {
    await_termination(signals, *termination);
  }).detach();
  return told;
}

}  // namespace runboard::host
