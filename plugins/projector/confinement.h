// Which file a config means by a path, and whether it may be read.
#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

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

class Confinement {
 public:
  // `bounds` are the folders that files may lie in. With none, they may lie anywhere. Those of a URL are always in a
  // log directory, since the host reads no others.
  explicit Confinement(std::vector<std::filesystem::path> bounds) : bounds_(std::move(bounds)) {}

  // Throws if there is no such file, or if it is out of bounds.
  [[nodiscard]] Path locate(const Path& folder, const std::string& written) const;

 private:
  std::vector<std::filesystem::path> bounds_;
};

}  // namespace runboard::projector
