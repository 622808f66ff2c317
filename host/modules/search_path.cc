#include "host/modules/search_path.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>

#include "host/base/environment.h"
#include "host/base/log.h"
#include "runboard/text.h"

namespace runboard::host {
namespace {

namespace fs = std::filesystem;

// Hidden files are what rsync and editors write on their way to the real name.
std::set<fs::path> modules_in(const fs::path& folder) {
  std::set<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (entry->path().extension() == ".so" && !entry->path().filename().string().starts_with('.'))
      paths.insert(entry->path());
  }
  return paths;
}

}  // namespace

SearchPath::SearchPath(const FlagValues& host_values) {
  for (const auto& folder : host_values.list("plugin_dir")) {
    folders_.push_back(fs::absolute(folder).lexically_normal());
    if (std::error_code error; fs::directory_iterator(folder, error), error) {
      log_warning(fmt::format("cannot read --plugin_dir {}: {}", folder, error.message()));
    }
  }
  const auto listed = environment_variable("RUNBOARD_PLUGIN_PATH").value_or("");
  for (const auto entry : split(listed, ':')) {
    if (auto folder = expand_home(entry); folder.starts_with('/')) {
      folders_.emplace_back(std::move(folder));
    } else {
      log_warning(
          fmt::format("{} in RUNBOARD_PLUGIN_PATH is ignored: a relative path would run code from whichever "
                      "folder you are in",
                      entry));
    }
  }
  if (const auto folder = user_directory("XDG_DATA_HOME", ".local/share")) folders_.push_back(*folder / "plugins");

  const auto installed = installation_prefix() / "lib/runboard";
  folders_.push_back(installed / "plugins");
  std::ifstream names(installed / "bundled-plugins.txt");
  for (std::string name; std::getline(names, name);) bundled_.insert(installed / "plugins" / name);
}

std::vector<ModuleFile> SearchPath::files() const {
  std::vector<ModuleFile> files;
  std::set<std::pair<dev_t, ino_t>> seen;
  for (const auto& folder : folders_) {
    std::error_code ignored;
    const auto permissions = fs::status(folder, ignored).permissions();
    for (const auto& path : modules_in(folder)) {
      // A dead link is listed too, so that it gets a refusal instead of silence.
      struct stat status{};
      if (::stat(path.c_str(), &status) == 0) {
        const bool is_new = seen.emplace(status.st_dev, status.st_ino).second;
        if (!is_new) continue;
      }
      files.push_back({.path = path,
                       .stamp = FileStamp::of(status),
                       .folder_permissions = permissions,
                       .is_bundled = bundled_.contains(path)});
    }
  }
  return files;
}

}  // namespace runboard::host
