// The rule for links. Whoever can write to a log directory must not get the server to show its other files, so a path
// in one may lead only to a file in a log directory or in a run that is linked in. File applies it to what it opens.
#pragma once

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "runboard/abi.h"
#include "runboard/interop.h"

namespace runboard {

class Confinement {
 public:
  // Allows any file.
  Confinement() = default;

  // For this path and those that are made from it. One that is in no log directory is the plugin's own business.
  Confinement(const runboard_host& host, std::string_view path) {
    const std::span roots(host.roots, host.root_count);
    const auto holds_path = [&](const runboard_pair& root) { return is_below(path, view(root.value)); };
    if (std::ranges::any_of(roots, holds_path)) roots_ = roots;
  }

  // The same, but `folder` counts as a run, and no other linked one does. It is resolved now, so that a link that is
  // swapped later cannot bring another folder under a config that was read from this one.
  [[nodiscard]] Confinement with_only_run(const std::string& folder) const {
    Confinement narrower = *this;
    narrower.only_run_ = resolved(folder);
    return narrower;
  }

  [[nodiscard]] bool allows_all() const { return roots_.empty(); }

  // `real` is where `path` leads, with every link resolved.
  [[nodiscard]] bool allows(std::string_view path, const std::filesystem::path& real) const {
    const auto holds_file = [&](const runboard_pair& root) { return lies_in(real, resolved(view(root.value))); };
    if (allows_all() || std::ranges::any_of(roots_, holds_file)) return true;
    if (only_run_) return lies_in(real, *only_run_) && !is_for_everyone(*only_run_);
    return std::ranges::any_of(roots_,
                               [&](const runboard_pair& root) { return passes_run(view(root.value), path, real); });
  }

 private:
  static bool is_below(std::string_view path, std::string_view root) {
    return path.starts_with(root) && (path == root || root.ends_with('/') || path[root.size()] == '/');
  }

  // Empty if there is no such folder.
  static std::filesystem::path resolved(const std::filesystem::path& folder) {
    std::error_code absent;
    return std::filesystem::canonical(folder, absent);
  }

  static bool lies_in(const std::filesystem::path& real, const std::filesystem::path& real_folder) {
    return !real_folder.empty() && std::ranges::mismatch(real_folder, real).in1 == real_folder.end();
  }

  // Anyone can put an event file into a folder such as /tmp, which does not make its other files theirs.
  static bool is_for_everyone(const std::filesystem::path& folder) {
    using std::filesystem::perms;
    std::error_code absent;
    return (std::filesystem::status(folder, absent).permissions() & perms::sticky_bit) != perms::none;
  }

  static bool is_run(const std::filesystem::path& folder) {
    std::error_code absent;
    const auto is_event_file = [](const std::filesystem::directory_entry& entry) {
      return ::fnmatch("*.tfevents.[0-9]*", entry.path().filename().c_str(), 0) == 0;
    };
    return !is_for_everyone(folder) &&
           std::ranges::any_of(std::filesystem::directory_iterator(folder, absent), is_event_file);
  }

  // Whether one of the folders on the way from `root` to `path` is a run that holds the file.
  static bool passes_run(std::string_view root, std::string_view path, const std::filesystem::path& real) {
    if (!is_below(path, root)) return false;
    std::filesystem::path folder(root);
    for (const auto& name : std::filesystem::path(path.substr(root.size())).relative_path().parent_path()) {
      if (name == "..") return false;
      folder /= name;
      const auto real_folder = resolved(folder);
      if (lies_in(real, real_folder) && is_run(real_folder)) return true;
    }
    return false;
  }

  std::span<const runboard_pair> roots_;
  std::optional<std::filesystem::path> only_run_;
};

}  // namespace runboard
