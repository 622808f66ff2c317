// Numbers and dates as programs and spreadsheets write them into cells.
#pragma once

#include <optional>
#include <string_view>

#include "runboard/text.h"

namespace runboard::tables {

// The decimal mark that a cell proves, if it does. "0,25" has a comma, and "1,250" may have either.
[[nodiscard]] std::optional<char> decimal_mark_in(std::string_view cell);

// With the other mark between thousands, a sign, a percent sign, or as PyTorch prints a tensor.
[[nodiscard]] std::optional<double> unusual_number_in(std::string_view cell, char decimal_mark);

[[nodiscard]] inline std::optional<double> number_in(std::string_view cell, char decimal_mark = '.') {
  if (decimal_mark == '.') {
    if (const auto plain = parse_number<double>(cell)) return plain;
  }
  return unusual_number_in(cell, decimal_mark);
}

// Seconds since 1970, for a time in ISO 8601 with its zone, such as "2026-03-01T12:00:00.5+01:00".
[[nodiscard]] std::optional<double> date_in(std::string_view cell);

// Whether it is a way to say that there is no value, such as "None" or "#N/A".
[[nodiscard]] bool is_blank(std::string_view cell);

}  // namespace runboard::tables
