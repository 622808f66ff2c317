// What a job printed. An entry has all from one row of the history to the next.
#pragma once

#include <string>
#include <string_view>

namespace runboard::wandb {

inline constexpr const char* kConsoleTag = "console";

// As a terminal would leave it, without colours or the lines that progress bars wrote over, in a Markdown code block.
[[nodiscard]] std::string as_code_block(std::string_view printed);

}  // namespace runboard::wandb
