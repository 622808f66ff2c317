// Where modules are looked for. Nothing is searched that the user or the installation has not named.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "host/flags/flag_values.h"
#include "runboard/file.h"

namespace runboard::host {

struct ModuleFile {
  bool operator==(const ModuleFile&) const = default;

  std::filesystem::path path;
  FileStamp stamp;
  std::filesystem::perms folder_permissions;  // A refusal may be cured by changing these.
  bool is_bundled;                            // It was built and tested with this host.
};

class SearchPath {
 public:
  // --plugin_dir, $RUNBOARD_PLUGIN_PATH, the user's data folder, and the installation's.
  explicit SearchPath(const FlagValues& host_values);

  [[nodiscard]] const std::vector<std::filesystem::path>& folders() const { return folders_; }

  // The *.so files that are there now: by folder, then by name. One that has several paths is listed once.
  [[nodiscard]] std::vector<ModuleFile> files() const;

 private:
  std::vector<std::filesystem::path> folders_;
  std::set<std::filesystem::path> bundled_;
};

}  // namespace runboard::host
