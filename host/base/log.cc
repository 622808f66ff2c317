#include "host/base/log.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <mutex>
#include <utility>

#include "runboard/detail/format.h"
#include "runboard/text.h"

namespace runboard::host {
namespace {

constexpr std::string_view kEraseLine = "\r\033[K";
constexpr int kPatienceMilliseconds = 200;  // For a reader that is merely slow.

class Terminal {
 public:
  void print(const std::string& line) {
    const std::scoped_lock lock(mutex_);
    std::string text(status_.empty() ? "" : kEraseLine);
    if (lines_dropped_ > 0) {
      text += "runboard: " + std::to_string(lines_dropped_) + " lines were left out here, since nobody read them\n";
    }
    lines_dropped_ = write(text + line + '\n' + status_) ? 0 : lines_dropped_ + 1;
  }

  void stop_waiting() { waits_ = false; }

  void set_status(std::string text) {
    winsize window{};
    if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0) return;
    // A line that wraps could not be erased.
    if (window.ws_col > 0 && text.size() >= window.ws_col) text.resize(window.ws_col - 1U);
    const std::scoped_lock lock(mutex_);
    if (text == status_) return;
    status_ = std::move(text);
    write(std::string(kEraseLine) + status_);
  }

 private:
  // A pipe that is ready takes PIPE_BUF bytes without blocking.
  bool write(std::string_view text) {
    for (; !text.empty(); text.remove_prefix(std::min<std::size_t>(text.size(), PIPE_BUF))) {
      pollfd output{.fd = STDERR_FILENO, .events = POLLOUT, .revents = 0};
      is_stuck_ = !waits_ && ::poll(&output, 1, is_stuck_ ? 0 : kPatienceMilliseconds) == 0;
      if (is_stuck_) return false;
      std::ignore = std::fwrite(text.data(), 1, std::min<std::size_t>(text.size(), PIPE_BUF), stderr);
    }
    return true;
  }

  std::mutex mutex_;
  std::string status_;
  std::atomic<bool> waits_ = true;
  bool is_stuck_ = false;
  std::uint64_t lines_dropped_ = 0;
};

Terminal& terminal() {
  static Terminal instance;
  return instance;
}

}  // namespace

void log_line(std::string_view line) { terminal().print(detail::printable(line)); }

void log_note(std::string_view message) { log_line(std::string("runboard: ").append(message)); }
void log_warning(std::string_view message) { log_note(std::string("warning: ").append(message)); }
void log_error(std::string_view message) { log_note(std::string("error: ").append(message)); }

void stop_waiting_for_stderr() { terminal().stop_waiting(); }

void show_status(std::string text) { terminal().set_status(std::move(text)); }

}  // namespace runboard::host
