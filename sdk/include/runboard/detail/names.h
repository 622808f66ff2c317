// Folders and tags are named by bytes, but the page and JSON need text.
#pragma once

#include <string>
#include <string_view>

#include "runboard/text.h"

namespace runboard::detail {

// Spells each byte that is not UTF-8 as \xNN, so that the name can be shown, told from others, and asked for.
[[nodiscard]] inline std::string as_name(std::string_view bytes) {
  std::string name;
  while (!bytes.empty()) {
    if (const auto length = utf8_character_length(bytes); length != 0) {
      name += bytes.substr(0, length);
      bytes.remove_prefix(length);
    } else {
      name += "\\x";
      append_hex(name, static_cast<unsigned char>(bytes.front()));
      bytes.remove_prefix(1);
    }
  }
  return name;
}

// For a run of a source that stands beside others. `prefix` may be empty.
[[nodiscard]] inline std::string name_below(const std::string& prefix, std::string_view bytes) {
  if (prefix.empty()) return as_name(bytes);
  return bytes == "." ? prefix : prefix + '/' + as_name(bytes);
}

}  // namespace runboard::detail
