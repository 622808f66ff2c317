#include "host/flags/flags_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <ranges>

#include "host/base/startup_error.h"
#include "runboard/detail/decoded_text.h"
#include "runboard/text.h"

namespace runboard::host {
namespace {

constexpr std::string_view kBlanks = " \t";
constexpr auto kNowhere = std::string_view::npos;

// What follows a backslash in double quotes, and what it stands for. Any other backslash is itself.
constexpr std::string_view kEscapeLetters = "\"\\nr";
constexpr std::string_view kEscapedCharacters = "\"\\\n\r";

[[noreturn]] void refuse_line(const Origin& origin, const std::string& message) {
  throw StartupError(ExitCode::kUnreadableFlag, origin.heading() + message);
}

std::string decode(std::string_view bytes, const Origin& origin) {
  try {
    return detail::decoded_text(bytes);
  } catch (const std::runtime_error& fault) {
    throw StartupError(ExitCode::kUnreadableFlag, fmt::format("{}: {}", origin.file.string(), fault.what()));
  }
}

bool is_comment(std::string_view text) { return text.empty() || text.starts_with('#') || text.starts_with("//"); }

// A # starts a comment only after a blank, and not in "run #3" or as the start of a value such as "#fff".
std::string_view without_comment(std::string_view text) {
  for (auto hash = text.find('#', 1); hash != kNowhere; hash = text.find('#', hash + 1)) {
    const char next = hash + 1 < text.size() ? text[hash + 1] : ' ';
    const auto before = trim(text.substr(0, hash));
    const bool is_part_of_value = (next >= '0' && next <= '9') || (before.empty() && kBlanks.find(next) == kNowhere);
    if (kBlanks.find(text[hash - 1]) != kNowhere && !is_part_of_value) return before;
  }
  return trim(text);
}

bool holds_another_flag(std::string_view value) {
  return std::ranges::any_of(split(value, ' ') | std::views::drop(1), [](std::string_view word) {
    return word.size() > 2 && word.starts_with("--") && word[2] != '-';
  });
}

std::string unquote(std::string_view text, const Origin& origin) {
  const char quote = text.front();
  std::string value;
  std::size_t index = 1;
  for (; index < text.size() && text[index] != quote; ++index) {
    const bool may_escape = quote == '"' && text[index] == '\\' && index + 1 < text.size();
    if (const auto escape = may_escape ? kEscapeLetters.find(text[index + 1]) : kNowhere; escape != kNowhere) {
      value += kEscapedCharacters[escape];
      ++index;
    } else {
      value += text[index];
    }
  }
  if (index == text.size()) refuse_line(origin, fmt::format("the quote in {} is not closed", text));
  if (const auto rest = trim(text.substr(index + 1)); !is_comment(rest)) {
    refuse_line(origin, fmt::format("{} follows the closing quote; put one flag on each line", rest));
  }
  return value;
}

// `text` is all that follows the name and the = sign, if there was one.
std::string parse_value(std::string_view text, const Origin& origin) {
  const auto start = trim(text);
  if (start.starts_with('"') || start.starts_with('\'')) return unquote(start, origin);
  const auto value = without_comment(text);
  if (value.starts_with("\xE2\x80\x9C") || value.starts_with("\xE2\x80\x98")) {
    refuse_line(origin, fmt::format("{} has curly quotes; use straight ones", value));
  }
  // Both are what a pasted command looks like, and would be taken for part of the value.
  if (holds_another_flag(value) || value.ends_with(" \\")) {
    refuse_line(origin,
                fmt::format("put one flag on each line, with no \\ at its end, or else quote the value {}", value));
  }
  return std::string(value);
}

Setting parse_line(std::string_view line, const Origin& origin) {
  const auto name_begin = std::min(line.find_first_not_of('-'), line.size());
  const auto name_end = std::min(line.find_first_of("= \t"), line.size());
  if (name_end <= name_begin) refuse_line(origin, fmt::format("expected --name=value, but found {}", line));

  Setting setting{.name = std::string(line.substr(name_begin, name_end - name_begin)), .value = {}, .origin = origin};
  const auto rest = line.substr(name_end);
  if (trim(rest).starts_with('=')) {
    setting.value = parse_value(rest.substr(rest.find('=') + 1), origin);
  } else if (!rest.empty() && !trim(rest).starts_with('#')) {
    setting.value = parse_value(rest, origin);
  }
  return setting;
}

}  // namespace

std::vector<Setting> parse_flags_file(std::string_view bytes, Origin origin) {
  const std::string decoded = decode(bytes, origin);
  std::string_view text = decoded;
  std::vector<Setting> settings;
  for (origin.line = 1; !text.empty(); ++origin.line) {
    const auto end = std::min(text.find_first_of("\r\n"), text.size());
    auto line = text.substr(0, end);
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));

    if (line.find('\0') != kNowhere) refuse_line(origin, "this is not text; save the file as UTF-8");
    // Files that were joined have a mark in the middle.
    line = detail::without_byte_order_mark(line);
    if (line = trim(line); !is_comment(line)) settings.push_back(parse_line(line, origin));
  }
  return settings;
}

std::string quote_flag_value(std::string_view value) {
  const auto is_plain = [](char character) {
    return character > ' ' && std::string_view("\"'\\#").find(character) == kNowhere;
  };
  if (!value.empty() && std::ranges::all_of(value, is_plain)) return std::string(value);
  std::string quoted = "\"";
  for (const char character : value) {
    const auto escape = kEscapedCharacters.find(character);
    if (escape != kNowhere) quoted += '\\';
    quoted += escape != kNowhere ? kEscapeLetters[escape] : character;
  }
  return quoted + '"';
}

}  // namespace runboard::host
