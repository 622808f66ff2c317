// Numbers and names as they stand in sentences and on terminals.
#pragma once

#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

#include "runboard/text.h"

namespace runboard::detail {

// Such as 12,500.
[[nodiscard]] inline std::string with_commas(std::int64_t number) {
  std::string text = std::to_string(number);
  const std::size_t sign = number < 0 ? 1 : 0;
  for (auto end = text.size(); end > sign + 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

// Such as "1 job" and "1,200 jobs".
[[nodiscard]] inline std::string count_of(std::uint64_t count, std::string_view noun) {
  return with_commas(static_cast<std::int64_t>(count)) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

[[nodiscard]] inline std::string rounded(double number, int digits) {
  if (std::isnan(number)) return "NaN";
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), number, std::chars_format::general, digits).ptr};
}

// Spells out control characters and stray bytes, because names from the logs must not steer a terminal.
[[nodiscard]] inline std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto length = utf8_character_length(text);
    const auto first = static_cast<unsigned char>(text.front());
    const bool is_c1 = length == 2 && first == 0xC2 && static_cast<unsigned char>(text[1]) < 0xA0;
    const bool is_plain = length != 0 && first >= ' ' && first != 0x7F && !is_c1;
    result += is_plain ? text.substr(0, length) : "\\x";
    if (!is_plain) append_hex(result, first);
    text.remove_prefix(is_plain ? length : 1);
  }
  return result;
}

// At most so many bytes, and then an ellipsis.
[[nodiscard]] inline std::string shortened(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  while (most > 0 && (static_cast<unsigned char>(text[most]) & 0xC0U) == 0x80) --most;
  return std::string(text.substr(0, most)) + "\u2026";
}

// Sixteen hexadecimal digits, the same in every release, for the name of a file.
[[nodiscard]] inline std::string hash_as_text(std::string_view text) {
  std::string digits;
  for (auto hash = stable_hash(text); digits.size() < 2 * sizeof hash; hash >>= 8U)
    append_hex(digits, static_cast<unsigned char>(hash));
  return digits;
}

[[nodiscard]] inline double seconds_since_1970() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace runboard::detail
