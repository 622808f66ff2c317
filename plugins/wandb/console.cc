#include "console.h"

#include <algorithm>

#include "runboard/detail/terminal_text.h"

namespace runboard::wandb {

std::string as_code_block(std::string_view printed) {
  const std::string text = detail::as_displayed(printed);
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
