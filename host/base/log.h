// The host's voice on stderr. Any thread may call it.
#pragma once

#include <string>
#include <string_view>

namespace runboard::host {

// These spell out control characters, because names from the logs must not steer the terminal.
void log_line(std::string_view line);
void log_note(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

// From now on, lines are dropped and counted while nobody takes them, as from a pipe that a notebook never reads.
void stop_waiting_for_stderr();

// Shows one line that is rewritten in place below the others, if stderr is a terminal. Empty text removes it.
void show_status(std::string text);

}  // namespace runboard::host
