#include "console.h"

#include <algorithm>

namespace runboard::wandb {
namespace {

// The length of the escape sequence that the text starts with.
std::size_t escape_length(std::string_view text) {
  if (!text.starts_with("\x1B[")) return 1;
  const auto* last =
      std::find_if(text.begin() + 2, text.end(), [](char letter) { return letter >= '@' && letter <= '~'; });
  return std::min(static_cast<std::size_t>(last - text.begin()) + 1, text.size());
}

}  // namespace

std::string as_code_block(std::string_view printed) {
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
  std::size_t longest = 2;
  std::size_t ticks = 0;
  for (const char letter : text) {
    ticks = letter == '`' ? ticks + 1 : 0;
    longest = std::max(longest, ticks);
  }
  const std::string fence(longest + 1, '`');
  return fence + '\n' + text + (text.ends_with('\n') ? "" : "\n") + fence;
}

}  // namespace runboard::wandb
