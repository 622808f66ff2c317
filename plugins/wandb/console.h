// What a job printed. An entry has all from one row of the history to the next.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace runboard::wandb {

inline constexpr const char* kConsoleTag = "console";
inline constexpr std::uint32_t kConsoleTime = 2, kConsoleLine = 3;  // The fields of an output record.

// As a terminal would leave it, without colours or the lines that progress bars wrote over, in a Markdown code block.
[[nodiscard]] std::string as_code_block(std::string_view printed);

}  // namespace runboard::wandb
