// For a plugin that searches a log directory for files of its own.
#pragma once

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runboard/exclusions.h"
#include "runboard/host.h"
#include "runboard/path.h"

namespace runboard {

struct WalkedFolder {
  Path path;
  std::vector<std::string> names;  // Of the folders that lead to it from the log directory.
  std::vector<std::string> files;  // Sorted.
};

// The name of a run that these folders lead to, in a log directory with this prefix.
[[nodiscard]] inline std::string run_name(std::string_view prefix, const std::vector<std::string>& names) {
  std::string name(prefix);
  for (const auto& part : names) (name += part) += '/';
  return name.empty() ? "." : name.substr(0, name.size() - 1);
}

// Visits the folders in name order, each before those below it, and follows links unless they lead to an ancestor.
// It passes over what --exclude names and what cannot be listed, and gives up once the host is stopping.
class FolderWalk {
 public:
  static constexpr std::size_t kMaxDepth = 128;
  // Folders that link to each other have exponentially many paths.
  static constexpr std::size_t kMaxLinkedPaths = 16;

  // Returns whether to go on below that folder.
  using Visit = std::function<bool(const WalkedFolder&)>;

  static void run(const Host& host, const Path& root, const Visit& visit) {
    FolderWalk walk(host, visit);
    std::error_code absent;
    for (auto above = std::filesystem::canonical(root.text(), absent); above.has_relative_path();) {
      above = above.parent_path();
      walk.ancestors_.push_back(identity_of(Path(above)));
    }
    walk.enter({.path = root, .names = {}, .files = {}}, false);
  }

 private:
  using Identity = std::optional<std::pair<dev_t, ino_t>>;

  FolderWalk(const Host& host, const Visit& visit) : host_(host), visit_(&visit), excluded_(host.flag(kExclude)) {}

  static Identity identity_of(const Path& folder) {
    struct stat status{};
    if (folder.remote() != nullptr || ::stat(folder.text().c_str(), &status) != 0) return std::nullopt;
    return std::pair(status.st_dev, status.st_ino);
  }

  // NOLINTNEXTLINE(misc-no-recursion): bounded by kMaxDepth.
  void enter(WalkedFolder folder, bool is_behind_link) {
    const Identity identity = identity_of(folder.path);
    if (host_.is_stopping() || folder.names.size() > kMaxDepth) return;
    if (identity && std::ranges::count(ancestors_, identity) != 0) return;
    if (is_behind_link && ++linked_paths_[identity] > kMaxLinkedPaths) return;

    const auto subfolders = list(folder);
    if (!(*visit_)(folder)) return;
    ancestors_.push_back(identity);
    for (const FolderEntry& entry : subfolders) {
      WalkedFolder below{.path = folder.path / entry.name, .names = folder.names, .files = {}};
      below.names.push_back(entry.name);
      enter(std::move(below), is_behind_link || entry.is_link);
    }
    ancestors_.pop_back();
  }

  // Fills in its files, and returns its folders.
  std::vector<FolderEntry> list(WalkedFolder& folder) const {
    std::string below_root;
    for (const auto& name : folder.names) (below_root += name) += '/';
    auto entries = folder.path.list();
    std::ranges::sort(entries, {}, &FolderEntry::name);
    std::vector<FolderEntry> subfolders;
    for (FolderEntry& entry : entries) {
      if (!excluded_.empty() && is_excluded(excluded_, below_root + entry.name)) continue;
      entry.is_folder ? subfolders.push_back(std::move(entry)) : folder.files.push_back(std::move(entry.name));
    }
    return subfolders;
  }

  Host host_;
  const Visit* visit_;
  std::vector<std::string> excluded_;
  std::vector<Identity> ancestors_;
  std::map<Identity, std::size_t> linked_paths_;
};

}  // namespace runboard
