// Turns the bytes of a text file into UTF-8.
#pragma once

#include <iconv.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace runboard::detail {

// For a text that is read in parts, and so cannot be decoded as a whole.
[[nodiscard]] constexpr std::string_view without_byte_order_mark(std::string_view bytes) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return bytes.substr(bytes.starts_with(kMark) ? kMark.size() : 0);
}

// A file is UTF-8, unless it begins with the mark of UTF-16, as those of PowerShell and Excel do.
// Throws std::runtime_error if it has that mark and is no UTF-16.
[[nodiscard]] inline std::string decoded_text(std::string bytes) {
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) {
    bytes.erase(0, bytes.size() - without_byte_order_mark(bytes).size());
    return bytes;
  }
  iconv_t opened = ::iconv_open("UTF-8", "UTF-16");
  if (opened == reinterpret_cast<iconv_t>(-1))  // NOLINT(*-reinterpret-cast, performance-no-int-to-ptr): its error.
    throw std::runtime_error("it is UTF-16, which this machine's C library cannot decode");
  const std::unique_ptr<void, decltype(&::iconv_close)> converter(opened, ::iconv_close);
  std::string text(bytes.size() / 2 * 3, '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  ::iconv(converter.get(), &from, &unread, &to, &room);
  if (unread != 0)
    throw std::runtime_error("it begins as UTF-16, but is not at byte " + std::to_string(bytes.size() - unread));
  text.resize(text.size() - room);
  return text;
}

}  // namespace runboard::detail
