// Which file a config means by a path.
#pragma once

#include <string>

#include "runboard/flag.h"
#include "runboard/path.h"

namespace runboard::projector {

inline constexpr Flag<bool> kAnyPath{.name = "projector_allow_outside_paths",
                                     .default_value = "false",
                                     .help =
                                         "Let projector_config.pbtxt name files outside the log directory, which "
                                         "anyone who can open the page then reads."};

[[nodiscard]] inline bool is_file(const Path& path) { return path.stamp().has_value(); }

// As the file system would take `written` in that folder.
[[nodiscard]] Path resolve(const Path& folder, const std::string& written);

// Throws if there is no such file, or if it is out of the folder's confinement.
[[nodiscard]] Path locate(const Path& folder, const std::string& written);

}  // namespace runboard::projector
