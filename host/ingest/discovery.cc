#include "host/ingest/discovery.h"

#include <dirent.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <map>
#include <memory>
#include <system_error>
#include <utility>

#include "host/base/limits.h"
#include "host/ingest/names.h"
#include "runboard/exclusions.h"
#include "runboard/text.h"

namespace runboard::host {
namespace {

using FolderId = std::pair<dev_t, ino_t>;

struct Listing {
  int error = 0;
  FolderId id{};
  std::vector<FoundFile> files{};
  std::vector<std::string> folders{};
};

std::string join(const std::string& directory, const std::string& name) {
  return directory.ends_with('/') ? directory + name : directory + '/' + name;
}

// A link may be dead or circular, and anything may vanish between being listed and being looked at.
bool means_absent(int error) { return error == ENOENT || error == ENOTDIR || error == ELOOP; }

void add_entry(Listing& listing, int folder, const dirent& entry) {
  const std::string_view name = std::data(entry.d_name);
  if (name == "." || name == "..") return;
  if (entry.d_type == DT_DIR) return listing.folders.push_back(std::string(name));
  // Checkpoints can outnumber logs a thousandfold, so they do not even cost a stat.
  if (!is_event_file_name(name) && entry.d_type != DT_LNK && entry.d_type != DT_UNKNOWN) return;

  struct stat status{};
  if (::fstatat(folder, std::data(entry.d_name), &status, 0) != 0) {
    // It is listed all the same, so that opening it reports the cause.
    if (is_event_file_name(name) && !means_absent(errno))
      listing.files.push_back({.name = std::string(name), .stamp = {}});
  } else if (S_ISDIR(status.st_mode)) {
    listing.folders.emplace_back(name);
  } else if (S_ISREG(status.st_mode) && is_event_file_name(name)) {
    listing.files.push_back({.name = std::string(name), .stamp = FileStamp::of(status)});
  }
}

// The folder is closed again before any below it is opened, so depth costs no descriptors.
Listing list(const std::string& path) {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(path.c_str()), ::closedir);
  struct stat status{};
  if (!folder || ::fstat(::dirfd(folder.get()), &status) != 0) return {.error = errno};
  Listing listing{.id = {status.st_dev, status.st_ino}};
  errno = 0;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream.
  while (const dirent* entry = ::readdir(folder.get())) {
    add_entry(listing, ::dirfd(folder.get()), *entry);
    errno = 0;
  }
  listing.error = errno;
  std::ranges::sort(listing.folders);
  return listing;
}

void drop_excluded(Listing& listing, const LogRoot& root, const std::string& relative) {
  if (root.excluded.empty()) return;
  const auto is_dropped = [&](const std::string& name) {
    return is_excluded(root.excluded, relative.empty() ? name : join(relative, name));
  };
  std::erase_if(listing.folders, is_dropped);
  std::erase_if(listing.files, [&](const FoundFile& file) { return is_dropped(file.name); });
}

// Such a folder is searched after all others, so that it delays no run but its own.
bool is_slow_to_search(const std::string& path, const std::string& relative) {
  constexpr off_t kLargeFolderBytes = 256 * kKiB;  // Most file systems give a folder the size of its entries.
  const auto name = lower_case(relative.substr(relative.rfind('/') + 1));
  struct stat status{};
  return name.find("checkpoint") != std::string::npos || name.find("ckpt") != std::string::npos ||
         (::stat(path.c_str(), &status) == 0 && status.st_size > kLargeFolderBytes);
}

std::vector<FolderId> folders_above(const std::string& path) {
  std::vector<FolderId> ids;
  std::error_code ignored;
  for (auto folder = std::filesystem::canonical(path, ignored); folder.has_relative_path();) {
    folder = folder.parent_path();
    if (struct stat status{}; ::stat(folder.c_str(), &status) == 0) ids.emplace_back(status.st_dev, status.st_ino);
  }
  return ids;
}

// The event files in a listing, by folder. Each folder's path has a slash in front, but for the root's.
std::map<std::string, std::vector<FoundFile>> event_files_in(const RemoteFiles::Listing& listing, const LogRoot& root) {
  const auto is_dropped = [&](const std::string& path) {
    for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
      if (is_excluded(root.excluded, path.substr(0, slash))) return true;
    }
    return is_excluded(root.excluded, path);
  };
  std::map<std::string, std::vector<FoundFile>> folders;
  for (const auto& [path, stamp] : listing) {
    const auto name_start = path.rfind('/') + 1;
    if (!is_event_file_name(std::string_view(path).substr(name_start)) || is_dropped(path)) continue;
    folders[('/' + path).substr(0, name_start)].push_back({.name = path.substr(name_start), .stamp = stamp});
  }
  return folders;
}

class Walk {
 public:
  Walk(const DiscoveryVisitor& visitor, std::stop_token stop) : visitor_(&visitor), stop_(std::move(stop)) {}

  void visit_root(const LogRoot& root) {
    root_ = &root;
    ancestors_ = folders_above(root.path);
    visit(root.path, "", 0);
  }

  void visit_url(const LogRoot& root, const RemoteFiles& remote) {
    root_ = &root;
    std::shared_ptr<const RemoteFiles::Listing> listing;
    try {
      listing = remote.latest(root.path);
    } catch (const std::runtime_error& error) {
      return report(root.path, fmt::format("The log directory {} cannot be read: {}.", root.path, error.what()));
    }
    if (!listing) {
      result_.is_complete = false;
      return;
    }
    if (listing->empty()) wait_for(root.path);
    for (auto& [folder, files] : event_files_in(*listing, root)) {
      add_run(folder.empty() ? root.own_name : root.prefix + folder.substr(1), remote.path(root.path + folder),
              std::move(files));
    }
  }

  void visit_put_off() {
    is_putting_off_ = false;
    for (PutOff& folder : put_off_) {
      root_ = folder.root;
      ancestors_ = std::move(folder.ancestors);
      visit(join(root_->path, folder.relative), folder.relative, folder.depth);
    }
  }

  Discovery result() && { return std::move(result_); }

 private:
  struct PutOff {
    const LogRoot* root;
    std::string relative;
    std::size_t depth;
    std::vector<FolderId> ancestors;
  };

  // NOLINTNEXTLINE(misc-no-recursion): bounded by kMaxFolderDepth.
  void visit(const std::string& path, const std::string& relative, std::size_t depth) {
    if (stop_.stop_requested()) return;
    if (depth > kMaxFolderDepth) {
      return report(path, fmt::format("The folder {} is not read: it is more than {} deep.", path, kMaxFolderDepth));
    }
    if (is_putting_off_ && depth > 0 && is_slow_to_search(path, relative)) {
      return put_off_.push_back({.root = root_, .relative = relative, .depth = depth, .ancestors = ancestors_});
    }
    visitor_->on_folder(path);
    Listing listing = list(path);
    if (listing.error != 0) return report_unlisted(path, listing.error, depth == 0);
    if (std::ranges::find(ancestors_, listing.id) != ancestors_.end()) return;

    drop_excluded(listing, *root_, relative);
    if (!listing.files.empty()) {
      add_run(relative.empty() ? root_->own_name : root_->prefix + relative, Path(path), std::move(listing.files));
    }
    ancestors_.push_back(listing.id);
    for (const auto& folder : listing.folders) {
      visit(join(path, folder), relative.empty() ? folder : join(relative, folder), depth + 1);
    }
    ancestors_.pop_back();
  }

  // Two log directories without names of their own may hold runs of the same name.
  void add_run(const std::string& name, Path directory, std::vector<FoundFile> files) {
    visitor_->on_run({.name = names_.take(name), .directory = std::move(directory), .files = std::move(files)});
  }

  void wait_for(const std::string& root) {
    result_.problems.push_back({.cause = Problem::Cause::kWaiting,
                                .path = root,
                                .message = fmt::format("The log directory {} does not exist yet.", root)});
  }

  void report_unlisted(const std::string& path, int error, bool is_root) {
    if (is_root && error == ENOENT) {
      wait_for(path);
    } else if (is_root && error == ENOTDIR) {
      report(path, fmt::format("The log directory {} is a file. Give the folder that holds the event files.", path));
    } else if (is_root || !means_absent(error)) {
      report(path, fmt::format("The folder {} cannot be read: {}.", path, std::generic_category().message(error)));
    }
  }

  void report(const std::string& path, std::string message) {
    result_.problems.push_back({.cause = Problem::Cause::kUnreadable, .path = path, .message = std::move(message)});
  }

  const DiscoveryVisitor* visitor_;
  std::stop_token stop_;
  const LogRoot* root_ = nullptr;
  std::vector<FolderId> ancestors_;
  bool is_putting_off_ = true;
  std::vector<PutOff> put_off_;
  DistinctNames names_;
  Discovery result_;
};

}  // namespace

bool is_event_file_name(std::string_view name) {
  if (name.find("tfevents") == std::string_view::npos) return false;
  constexpr std::size_t kRsyncSuffixLength = 7;  // .NAME.XXXXXX
  const bool is_from_rsync =
      name.starts_with(".events.out.tfevents.") && name.rfind('.') == name.size() - kRsyncSuffixLength;
  return !is_from_rsync && !name.starts_with("._");
}

Discovery discover(std::span<const LogRoot> roots, const RemoteFiles& remote, const DiscoveryVisitor& visitor,
                   const std::stop_token& stop) {
  Walk walk(visitor, stop);
  for (const LogRoot& root : roots) is_url(root.path) ? walk.visit_url(root, remote) : walk.visit_root(root);
  walk.visit_put_off();
  return std::move(walk).result();
}

std::optional<std::vector<FoundFile>> list_event_files(const std::string& directory, std::span<const LogRoot> roots) {
  Listing listing = list(directory);
  const auto root = std::ranges::find_if(
      roots, [&](const LogRoot& each) { return join(directory, "").starts_with(join(each.path, "")); });
  if (root != roots.end()) drop_excluded(listing, *root, join(directory, "").substr(join(root->path, "").size()));
  return listing.error == 0 ? std::optional(std::move(listing.files)) : std::nullopt;
}

}  // namespace runboard::host
