// The host's --exclude, which <runboard/folder_walk.h> applies for a plugin.
#pragma once

#include <fnmatch.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/flag.h"

namespace runboard {

// Read it with host.flag(kExclude), and do not declare it.
inline constexpr Flag<std::vector<std::string>> kExclude{.name = "exclude", .default_value = nullptr, .help = ""};

// `path` is that of a file or folder below a log directory. As in .gitignore, a glob with a slash before its end must
// match all of it, and any other its last part.
[[nodiscard]] inline bool is_excluded(const std::vector<std::string>& globs, const std::string& path) {
  return std::ranges::any_of(globs, [&](std::string_view glob) {
    glob = glob.substr(0, glob.find_last_not_of('/') + 1);
    const bool is_whole = glob.find('/') != std::string_view::npos;
    if (glob.starts_with("./") || glob.starts_with('/')) glob.remove_prefix(glob.find('/') + 1);
    return ::fnmatch(std::string(glob).c_str(), &path[is_whole ? 0 : path.rfind('/') + 1], 0) == 0;
  });
}

}  // namespace runboard
