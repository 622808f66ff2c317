#include "host/base/log.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>
#include <utility>

#include "runboard/text.h"

namespace runboard::host {
namespace {

constexpr std::string_view kEraseLine = "\r\033[K";

class Terminal {
 public:
  void print(const std::string& line) {
    const std::scoped_lock lock(mutex_);
    write(std::string(status_.empty() ? "" : kEraseLine) + line + '\n' + status_);
  }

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
  static void write(const std::string& text) { std::ignore = std::fwrite(text.data(), 1, text.size(), stderr); }

  std::mutex mutex_;
  std::string status_;
};

Terminal& terminal() {
  static Terminal instance;
  return instance;
}

}  // namespace

std::string without_controls(std::string_view text) {
  std::string harmless;
  for (const char character : text) {
    if (const auto byte = static_cast<unsigned char>(character); byte < 0x20 || byte == 0x7F) {
      harmless += "\\x";
      append_hex(harmless, byte);
    } else {
      harmless += character;
    }
  }
  return harmless;
}

void log_line(std::string_view line) { terminal().print(without_controls(line)); }

void log_note(std::string_view message) { log_line(std::string("runboard: ").append(message)); }
void log_warning(std::string_view message) { log_note(std::string("warning: ").append(message)); }
void log_error(std::string_view message) { log_note(std::string("error: ").append(message)); }

void show_status(std::string text) { terminal().set_status(std::move(text)); }

}  // namespace runboard::host
