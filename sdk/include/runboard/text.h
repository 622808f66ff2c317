// Small text functions that the host and plugins share: numbers, lists and UTF-8.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runboard {

// Parses all of `text` as an integer or a floating-point number, whatever the locale.
template <typename Number>
[[nodiscard]] std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

// Nothing unless it is a whole number that a step can hold.
[[nodiscard]] inline std::optional<std::int64_t> as_whole(double number) {
  if (!(number > -0x1p63 && number < 0x1p63)) return std::nullopt;
  const auto whole = static_cast<std::int64_t>(number);
  return static_cast<double>(whole) == number ? std::optional(whole) : std::nullopt;
}

// Appends the shortest text that reads back as the same number.
template <typename Number>
void append_number(std::string& out, Number number) {
  std::array<char, 32> digits;  // NOLINT(cppcoreguidelines-pro-type-member-init): to_chars fills it.
  out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

// The same, but 1 is written as 1.0: Python and spreadsheets would take it for an integer, and -0 for 0.
template <typename Real>
void append_real(std::string& out, Real number) {
  const auto start = out.size();
  append_number(out, number);
  const auto is_of_integer = [](char letter) { return letter == '-' || (letter >= '0' && letter <= '9'); };
  if (std::ranges::all_of(std::string_view(out).substr(start), is_of_integer)) out += ".0";
}

// The parts of `text` between separators, without the empty ones.
[[nodiscard]] inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const auto end = text.find(separator);
    if (end != 0) parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) break;
    text.remove_prefix(end + 1);
  }
  return parts;
}

[[nodiscard]] constexpr std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const auto first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

[[nodiscard]] inline std::string replace_all(std::string text, std::string_view old_part, std::string_view new_part) {
  for (auto at = text.find(old_part); at != std::string::npos; at = text.find(old_part, at + new_part.size())) {
    text.replace(at, old_part.size(), new_part);
  }
  return text;
}

// Changes only the letters A to Z.
[[nodiscard]] inline std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

// Appends two hexadecimal digits.
inline void append_hex(std::string& out, unsigned char byte) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  out += kDigits[byte >> 4U];
  out += kDigits[byte & 15U];
}

// Safe in any part of a URL.
[[nodiscard]] inline std::string percent_encoded(std::string_view text) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~";
  std::string result;
  for (const char character : text) {
    const bool is_plain = kPlain.find(character) != std::string_view::npos;
    result += is_plain ? character : '%';
    if (!is_plain) append_hex(result, static_cast<unsigned char>(character));
  }
  return result;
}

// A % that starts no escape stays as it is.
[[nodiscard]] inline std::string percent_decoded(std::string_view text) {
  std::string result;
  for (; !text.empty(); text.remove_prefix(1)) {
    unsigned char byte = 0;
    const bool is_escape = text.front() == '%' && text.size() >= 3 &&
                           std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
    result += is_escape ? static_cast<char>(byte) : text.front();
    if (is_escape) text.remove_prefix(2);
  }
  return result;
}

// As in a query or a form, where + stands for a space.
[[nodiscard]] inline std::string form_decoded(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  return percent_decoded(spaced);
}

// FNV-1a, which is the same in every process and on every machine.
[[nodiscard]] constexpr std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return hash;
}

// The length of the UTF-8 character that `text` starts with, or 0 if it starts with none.
[[nodiscard]] constexpr std::size_t utf8_character_length(std::string_view text) {
  const auto is_between = [text](std::size_t index, unsigned low, unsigned high) {
    if (index >= text.size()) return false;
    const auto byte = static_cast<unsigned char>(text[index]);
    return byte >= low && byte <= high;
  };
  const auto continues = [&](std::size_t index) { return is_between(index, 0x80, 0xBF); };
  // The narrower second bytes rule out overlong forms, surrogates, and all beyond U+10FFFF.
  const auto second_fits = [&](unsigned lead, unsigned low, unsigned high) {
    return is_between(0, lead, lead) ? is_between(1, low, high) : continues(1);
  };
  if (is_between(0, 0x00, 0x7F)) return 1;
  if (is_between(0, 0xC2, 0xDF)) return continues(1) ? 2 : 0;
  if (is_between(0, 0xE0, 0xEF)) {
    return second_fits(0xE0, 0xA0, 0xBF) && second_fits(0xED, 0x80, 0x9F) && continues(2) ? 3 : 0;
  }
  if (is_between(0, 0xF0, 0xF4)) {
    return second_fits(0xF0, 0x90, 0xBF) && second_fits(0xF4, 0x80, 0x8F) && continues(2) && continues(3) ? 4 : 0;
  }
  return 0;
}

[[nodiscard]] constexpr bool is_utf8(std::string_view text) {
  // The compiler does this many bytes at a time, and most texts need no more.
  unsigned char all_bits = 0;
  for (const char byte : text) all_bits |= static_cast<unsigned char>(byte);
  while (all_bits >= 0x80 && !text.empty()) {
    const auto length = utf8_character_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

// Each byte that is no part of a character becomes U+FFFD.
[[nodiscard]] inline std::string as_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const auto length = utf8_character_length(bytes);
    text += length == 0 ? "\uFFFD" : bytes.substr(0, length);
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

}  // namespace runboard
