// What a job printed, as a terminal would leave it.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace runboard::detail {

// The length of the escape sequence that the text starts with.
[[nodiscard]] inline std::size_t escape_length(std::string_view text) {
  if (!text.starts_with("\x1B[")) return 1;
  const auto* last =
      std::find_if(text.begin() + 2, text.end(), [](char letter) { return letter >= '@' && letter <= '~'; });
  return std::min(static_cast<std::size_t>(last - text.begin()) + 1, text.size());
}

// Without colours, or the lines that progress bars wrote over.
[[nodiscard]] inline std::string as_displayed(std::string_view printed) {
  std::string text;
  std::size_t line_start = 0;
  bool overwrites = false;
  while (!printed.empty()) {
    const char letter = printed.front();
    printed.remove_prefix(letter == '\x1B' ? escape_length(printed) : 1);
    if (letter == '\x1B') continue;
    if (overwrites && letter != '\n' && letter != '\r') text.resize(line_start);
    overwrites = letter == '\r';
    if (!overwrites) text += letter;
    if (letter == '\n') line_start = text.size();
  }
  return text;
}

}  // namespace runboard::detail
