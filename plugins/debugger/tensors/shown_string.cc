#include "tensors/shown_string.h"

#include "runboard/text.h"

namespace runboard::debugger {
namespace {

constexpr std::size_t kShownBytes = 40;
constexpr std::size_t kLastEscapeColumn = 72;
constexpr std::size_t kLastColumn = 75;

std::size_t line_break_length(std::string_view text) {
  if (text.starts_with("\r\n")) return 2;
  return text.starts_with('\n') ? 1 : 0;
}

bool needs_escape(unsigned char byte, std::string_view rest, std::size_t column) {
  if (byte == ' ' || byte == '\t') return rest.empty() || line_break_length(rest) != 0;
  if (byte == '.') return column == 0 && (rest.empty() || rest[0] == '\r' || rest[0] == '\n' || rest[0] == '\0');
  return byte > 126 || byte == '=' || (byte < ' ' && byte != '\r');
}

std::string quoted_printable(std::string_view text) {
  const auto first_break = text.find('\n');
  const bool ends_in_crlf = first_break != std::string_view::npos && text.substr(0, first_break).ends_with('\r');
  const std::string_view newline = ends_in_crlf ? "\r\n" : "\n";
  std::string result;
  for (std::size_t column = 0; !text.empty();) {
    if (const auto length = line_break_length(text); length != 0) {
      text.remove_prefix(length);
      result += newline;
      column = 0;
      continue;
    }
    const auto byte = static_cast<unsigned char>(text.front());
    text.remove_prefix(1);
    const bool is_escaped = needs_escape(byte, text, column);
    const bool ends_line = text.empty() || text.front() == '\n';
    if (is_escaped ? column > kLastEscapeColumn : column >= kLastColumn && !ends_line) {
      result.append("=").append(newline);
      column = 0;
    }
    result += is_escaped ? '=' : static_cast<char>(byte);
    if (is_escaped) append_hex(result, byte);
    column += is_escaped ? 3 : 1;
  }
  return result;
}

}  // namespace

std::string shown_string(std::string_view bytes) {
  auto text = quoted_printable(bytes.substr(0, kShownBytes));
  if (bytes.size() <= kShownBytes) return text;
  return text + " (length-" + std::to_string(bytes.size()) + " truncated at " + std::to_string(kShownBytes) + " bytes)";
}

}  // namespace runboard::debugger
