// The names of folders, runs and tags. On disk they are bytes, but the page and JSON need text.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <set>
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

// Two log directories may hold runs of one name. The second gets a number, as in "train (2)".
class DistinctNames {
 public:
  [[nodiscard]] std::string take(const std::string& name) {
    auto candidate = name;
    int& repeats = repeats_[name];
    while (taken_.contains(candidate)) {
      ++repeats;
      candidate = name + " (" + std::to_string(repeats + 1) + ')';
    }
    taken_.insert(candidate);
    return candidate;
  }

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> repeats_;
};

// Whether a folder of this name holds installed code or a repository's history, where logs are not to be expected.
[[nodiscard]] inline bool is_tool_folder(std::string_view name) {
  static constexpr std::array<std::string_view, 8> kNames{
      ".git", ".venv", "venv", "site-packages", "node_modules", "__pycache__", ".ipynb_checkpoints", ".cache"};
  return std::ranges::count(kNames, name) != 0;
}

}  // namespace runboard::detail
