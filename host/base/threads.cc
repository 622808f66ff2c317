#include "host/base/threads.h"

#include <new>
#include <string_view>
#include <system_error>
#include <utility>

#include "host/base/log.h"
#include "host/base/sleep.h"
#include "host/base/startup_error.h"
#include "host/platform/crash_report.h"
#include "host/platform/resources.h"
#include "runboard/interop.h"

namespace runboard::host {

std::jthread start_thread(std::function<void(const std::stop_token&)> body) {
  try {
    return std::jthread([body = std::move(body)](const std::stop_token& stop) {
      for (bool goes_on = true; goes_on; goes_on = sleep_unless_stopped(std::chrono::seconds(1), stop)) {
        try {
          const CrashStack stack;
          return body(stop);
        } catch (...) {
          log_failed_work();
        }
      }
    });
  } catch (const std::system_error&) {
    throw StartupError(ExitCode::kUnusableFlags,
                       "no further thread can be started, because of " + thread_limits_in_words());
  }
}

std::string with_memory_limit(std::string message) {
  const std::string_view cryptic = std::bad_alloc().what();
  if (!message.ends_with(cryptic)) return message;
  message.resize(message.size() - cryptic.size());
  return message + "there is not enough memory under " + MemoryUse::now().limit_in_words();
}

void log_failed_work() noexcept {
  try {
    log_error("work in the background failed: " + with_memory_limit(current_exception_message()));
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
  }
}

}  // namespace runboard::host
