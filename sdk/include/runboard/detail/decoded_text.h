// Turns the bytes of a text file into UTF-8.
#pragma once

#include <iconv.h>

#include <bit>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace runboard::detail {

// For a format that is always UTF-8, or whose offsets count bytes.
[[nodiscard]] constexpr std::string_view without_byte_order_mark(std::string_view bytes) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return bytes.substr(bytes.starts_with(kMark) ? kMark.size() : 0);
}

[[nodiscard]] constexpr bool has_utf16_mark(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

// A file is UTF-8, unless it begins with the mark of UTF-16, as those of PowerShell and Excel do.
class TextDecoder {
 public:
  // Takes a file part after part, of which the first has three bytes or all. A character may be split between two.
  // Throws std::runtime_error if the file has the mark of UTF-16, and is something else.
  void append_to(std::string& text, std::string_view bytes) {
    if (!has_begun_) {
      has_begun_ = true;
      if (has_utf16_mark(bytes)) open_utf16();
      bytes = without_byte_order_mark(bytes);
    }
    if (!utf16_) {
      text += bytes;
      return;
    }
    unread_ += bytes;
    std::size_t left = unread_.size();
    std::size_t room = left / 2 * 3;
    text.resize(text.size() + room);
    char* from = unread_.data();
    char* to = text.data() + (text.size() - room);
    const bool has_failed = ::iconv(utf16_.get(), &from, &left, &to, &room) == SIZE_MAX && errno == EILSEQ;
    text.resize(text.size() - room);
    if (has_failed) throw std::runtime_error("the file begins as UTF-16, but is something else");
    unread_.erase(0, unread_.size() - left);
  }

 private:
  void open_utf16() {
    iconv_t opened = ::iconv_open("UTF-8", "UTF-16");
    if (std::bit_cast<std::intptr_t>(opened) == -1)
      throw std::runtime_error("the file is UTF-16, which this machine's C library cannot decode");
    utf16_.reset(opened);
  }

  bool has_begun_ = false;
  std::unique_ptr<void, decltype(&::iconv_close)> utf16_{nullptr, ::iconv_close};
  std::string unread_;
};

[[nodiscard]] inline std::string decoded_text(std::string_view bytes) {
  std::string text;
  TextDecoder().append_to(text, bytes);
  return text;
}

// Old Macs end lines with a carriage return alone. One at the very end may still get its line feed, and in a text that
// has line feeds, a lone one is part of a cell.
[[nodiscard]] constexpr char line_end_of(std::string_view start) {
  return start.find('\n') == std::string_view::npos && start.find('\r') < start.size() - 1 ? '\r' : '\n';
}

}  // namespace runboard::detail
