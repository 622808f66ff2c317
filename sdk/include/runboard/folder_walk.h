// The search of the log directories. The host finds runs with it, and a plugin files of its own.
#pragma once

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "runboard/detail/exclusions.h"
#include "runboard/detail/names.h"
#include "runboard/host.h"
#include "runboard/path.h"
#include "runboard/text.h"

namespace runboard {

struct WalkedFolder {
  Path path;
  std::vector<std::string> names;  // Of the folders that lead to it from the log directory.
  std::vector<std::string> files;  // Sorted.
  std::size_t root = 0;            // The log directory's place among all.
  std::size_t linked_files = 0;    // How many of the files are links.
  std::string original{};          // For an alias: the path under which the folder was visited before.
};

// The name of a run that these folders lead to, in a log directory with this prefix.
[[nodiscard]] inline std::string run_name(std::string_view prefix, const std::vector<std::string>& names) {
  std::string name(prefix);
  for (const auto& part : names) (name += part) += '/';
  return name.empty() ? "." : name.substr(0, name.size() - 1);
}

// Visits each folder of a log directory once, and before those below it. Plain folders come first, in name order; then
// those behind links; and last those that are slow to search. So a folder keeps its own name when a link leads to it
// too.
class FolderWalk {
 public:
  static constexpr std::size_t kMaxDepth = 128;

  // Returns whether to go on below that folder.
  using Visit = std::function<bool(const WalkedFolder&)>;

  struct Root {
    Path path;
    std::vector<std::string> excluded{};
  };

  struct Hooks {
    std::function<bool()> is_stopping = [] { return false; };
    std::function<void(const WalkedFolder&)> before_listing = [](const WalkedFolder& /*folder*/) {};
    // With an errno, which is ENAMETOOLONG for a folder that is too deep.
    std::function<void(const WalkedFolder&, int)> on_error = [](const WalkedFolder& /*folder*/, int /*error*/) {};
    // Whether to visit a folder again, as an alias, when another path leads to it. Links in an alias are not followed.
    std::function<bool(const std::string& original)> wants_alias = [](const std::string& /*original*/) {
      return false;
    };
  };

  // These two pass over what --exclude names and what cannot be listed, and give up once the host is stopping.
  static void run(const Host& host, const Path& root, const Visit& visit) {
    run({{.path = root, .excluded = host.flag(kExclude)}}, hooks_of(host), visit);
  }

  static void run(const Host& host, const Visit& visit) {
    std::vector<Root> roots;
    for (const LogDirectory& each : host.log_directories()) roots.push_back({each.path, host.flag(kExclude)});
    run(roots, hooks_of(host), visit);
  }

  static void run(const std::vector<Root>& roots, const Hooks& hooks, const Visit& visit) {
    FolderWalk walk(roots, hooks, visit);
    for (std::size_t root = 0; root < roots.size(); ++root) {
      auto ancestors = folders_above(roots[root].path);
      walk.enter({.path = roots[root].path, .names = {}, .files = {}, .root = root}, ancestors);
    }
    while (!walk.linked_.empty() || !walk.slow_.empty()) {
      walk.defers_slow_folders_ = !walk.linked_.empty();
      auto& queue = walk.linked_.empty() ? walk.slow_ : walk.linked_;
      Deferred next = std::move(queue.front());
      queue.pop_front();
      walk.enter(std::move(next.folder), next.ancestors);
    }
  }

 private:
  using Identity = std::pair<dev_t, ino_t>;

  struct Deferred {
    WalkedFolder folder;
    std::vector<Identity> ancestors;
  };

  FolderWalk(const std::vector<Root>& roots, const Hooks& hooks, const Visit& visit)
      : roots_(&roots), hooks_(&hooks), visit_(&visit) {}

  static Hooks hooks_of(const Host& host) {
    constexpr int kFoldersOfSmallTree = 256;
    return {.is_stopping = [host] { return host.is_stopping(); },
            .before_listing =
                [host, listed = 0](const WalkedFolder& /*folder*/) mutable {
                  ++listed;
                  if (listed == kFoldersOfSmallTree) let_logs_load(host);
                }};
  }

  // The host is walking the same large tree, for the runs that people wait for.
  static void let_logs_load(const Host& host) {
    constexpr std::chrono::milliseconds kNap{250};
    constexpr int kMostNaps = 8;
    for (int nap = 0; nap < kMostNaps && !host.is_stopping(); ++nap) {
      if (host.load_state(host.snapshot()) != LoadState::kLoading) return;
      std::this_thread::sleep_for(kNap);
    }
  }

  static std::optional<struct stat> status_on_disk(const Path& folder) {
    struct stat status{};
    if (folder.remote() != nullptr || ::stat(folder.text().c_str(), &status) != 0) return std::nullopt;
    return status;
  }

  static std::vector<Identity> folders_above(const Path& root) {
    std::vector<Identity> identities;
    std::error_code absent;
    for (auto above = std::filesystem::canonical(root.text(), absent); above.has_relative_path();) {
      above = above.parent_path();
      if (const auto status = status_on_disk(Path(above))) identities.emplace_back(status->st_dev, status->st_ino);
    }
    return identities;
  }

  static bool is_slow_to_search(const std::string& name, const struct stat& status) {
    constexpr off_t kLargeFolderBytes = off_t{256} * 1024;  // Most file systems give a folder the size of its entries.
    const auto lowered = lower_case(name);
    return lowered.find("checkpoint") != std::string::npos || lowered.find("ckpt") != std::string::npos ||
           detail::is_tool_folder(name) || status.st_size > kLargeFolderBytes;
  }

  // NOLINTNEXTLINE(misc-no-recursion): bounded by kMaxDepth.
  void enter(WalkedFolder folder, std::vector<Identity>& ancestors) {
    if (hooks_->is_stopping()) return;
    if (folder.names.size() > kMaxDepth) return hooks_->on_error(folder, ENAMETOOLONG);
    Identity identity{};
    if (const auto status = status_on_disk(folder.path)) {
      identity = {status->st_dev, status->st_ino};
      if (std::ranges::count(ancestors, identity) != 0) return;
      if (defers_slow_folders_ && !folder.names.empty() && is_slow_to_search(folder.names.back(), *status)) {
        return slow_.push_back({std::move(folder), ancestors});
      }
      const auto [first, is_new] = visited_.try_emplace({folder.root, identity}, folder.path.text());
      if (!is_new && !hooks_->wants_alias(first->second)) return;
      if (!is_new) folder.original = first->second;
    }

    const auto subfolders = list(folder);
    if (!subfolders || !(*visit_)(folder)) return;
    ancestors.push_back(identity);
    for (const FolderEntry& entry : *subfolders) {
      WalkedFolder below{.path = folder.path / entry.name, .names = folder.names, .files = {}, .root = folder.root};
      below.names.push_back(entry.name);
      if (!entry.is_link) {
        enter(std::move(below), ancestors);
      } else if (folder.original.empty()) {
        linked_.push_back({std::move(below), ancestors});
      }
    }
    ancestors.pop_back();
  }

  // Fills in its files, and returns its folders.
  std::optional<std::vector<FolderEntry>> list(WalkedFolder& folder) const {
    hooks_->before_listing(folder);
    int error = 0;
    auto entries = folder.path.list(&error);
    if (error != 0) {
      hooks_->on_error(folder, error);
      return std::nullopt;
    }
    const auto& excluded = (*roots_)[folder.root].excluded;
    const auto below_root = excluded.empty() || folder.names.empty() ? "" : run_name("", folder.names) + '/';
    std::ranges::sort(entries, {}, &FolderEntry::name);
    std::vector<FolderEntry> subfolders;
    for (FolderEntry& entry : entries) {
      if (!excluded.empty() && is_excluded(excluded, below_root + entry.name)) continue;
      if (entry.is_folder) {
        subfolders.push_back(std::move(entry));
      } else {
        folder.linked_files += entry.is_link ? 1 : 0;
        folder.files.push_back(std::move(entry.name));
      }
    }
    return subfolders;
  }

  const std::vector<Root>* roots_;
  const Hooks* hooks_;
  const Visit* visit_;
  std::map<std::pair<std::size_t, Identity>, std::string> visited_;  // By root. Each has its first path.
  std::deque<Deferred> linked_;
  std::deque<Deferred> slow_;
  bool defers_slow_folders_ = true;
};

}  // namespace runboard
