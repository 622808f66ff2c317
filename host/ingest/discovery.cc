#include "host/ingest/discovery.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <map>
#include <ranges>
#include <set>
#include <system_error>
#include <utility>

#include "runboard/detail/names.h"
#include "runboard/folder_walk.h"

namespace runboard::host {
namespace {

// The last one may be half written.
constexpr std::size_t kSnapshotsRead = 2;

std::string with_slash(const std::string& folder) { return folder.ends_with('/') ? folder : folder + '/'; }

// A link may be dead or circular, and anything may vanish between being listed and being looked at.
bool means_absent(int error) { return error == ENOENT || error == ENOTDIR || error == ELOOP; }

bool is_among_tools(const WalkedFolder& folder) { return std::ranges::any_of(folder.names, detail::is_tool_folder); }

// The logs among a folder's files, without their stamps.
std::vector<FoundLog> logs_in(const WalkedFolder& folder, const Readers& readers) {
  std::vector<FoundLog> logs;
  std::vector<runboard_str> others;
  for (const std::string& name : folder.files) {
    if (is_event_file_name(name)) {
      logs.push_back({.name = name, .stamp = {}});
    } else if (!name.starts_with("._")) {
      others.push_back(str(name));
    }
  }
  if (others.empty() || !folder.original.empty() || is_among_tools(folder)) return logs;

  const auto below_root = run_name("", folder.names);
  const runboard_folder asked{.path = str(folder.path.text()),
                              .below_root = str(below_root),
                              .files = others.data(),
                              .file_count = others.size()};
  std::vector<bool> is_taken(others.size());
  for (const PluginReader* reader : readers) {
    Visitor take([&](const runboard_claim* claim) {
      if (claim->file >= others.size() || is_taken[claim->file]) return;
      is_taken[claim->file] = true;
      logs.push_back({.name = std::string(view(others[claim->file])), .stamp = {}, .reader = reader, .claim = *claim});
    });
    reader->table->claim(reader->table->self, &asked, &decltype(take)::call, &take);
    take.rethrow();
  }
  return logs;
}

// One that cannot be looked at is listed all the same, so that opening it reports the cause.
std::vector<FoundLog> stamped(std::vector<FoundLog> logs, const Path& folder) {
  for (FoundLog& log : logs) log.stamp = (folder / log.name).stamp().value_or(FileStamp());
  return logs;
}

// Keeps the highest snapshots, and the newest, which is another if the script has been run again.
void thin_out_snapshots(std::vector<FoundLog>& logs) {
  const auto snapshots =
      std::ranges::partition(logs, [](const FoundLog& log) { return log.claim.growth != RUNBOARD_SNAPSHOT; });
  std::ranges::sort(snapshots, std::greater{},
                    [](const FoundLog& log) { return std::tie(log.claim.sequence, log.name); });
  auto end = snapshots.begin() + static_cast<std::ptrdiff_t>(std::min(snapshots.size(), kSnapshotsRead));
  const auto newest =
      std::ranges::max_element(snapshots, {}, [](const FoundLog& log) { return log.stamp.modified_ns; });
  if (newest != snapshots.end() && newest >= end) std::iter_swap(end++, newest);
  for (auto each = snapshots.begin(); each != end; ++each) {
    each->claim.precedence += static_cast<std::int32_t>(each - snapshots.begin()) + 1;
  }
  logs.erase(end, logs.end());
}

// Whether its event files are all links to those of other runs, as trackers that upload them leave.
bool only_repeats_others(const WalkedFolder& folder, const std::vector<FoundLog>& logs, const LogRoot& root) {
  if (folder.linked_files == 0 || !root.excluded.empty()) return false;
  std::error_code absent;
  const auto real_root = with_slash(std::filesystem::canonical(root.path, absent));
  const auto real_folder = std::filesystem::canonical(folder.path.text(), absent);
  const auto leads_to_another_run = [&](const FoundLog& log) {
    const auto real = std::filesystem::canonical(real_folder / log.name, absent);
    return real.parent_path() != real_folder && real.string().starts_with(real_root) &&
           is_event_file_name(real.filename().string());
  };
  auto event_files = logs | std::views::filter([](const FoundLog& log) { return log.reader == nullptr; });
  return !event_files.empty() && std::ranges::all_of(event_files, leads_to_another_run);
}

// A folder on a disk, as a walk would come to it. It has no files yet.
std::pair<WalkedFolder, const LogRoot*> folder_below_roots(const std::string& directory,
                                                           std::span<const LogRoot> roots) {
  const auto root = std::ranges::find_if(
      roots, [&](const LogRoot& each) { return with_slash(directory).starts_with(with_slash(each.path)); });
  WalkedFolder folder{.path = Path(directory), .names = {}, .files = {}};
  if (root == roots.end()) return {folder, nullptr};
  const auto relative = with_slash(directory).substr(with_slash(root->path).size());
  for (const auto name : split(relative, '/')) folder.names.emplace_back(name);
  return {folder, &*root};
}

class RunSearch {
 public:
  RunSearch(const Readers& readers, const DiscoveryVisitor& visitor) : readers_(&readers), visitor_(&visitor) {}

  void add_root(const LogRoot& root, const RemoteFiles& remote) {
    if (is_url(root.path) && !is_listed(root.path, remote)) return;
    roots_.push_back(&root);
    walked_roots_.push_back({.path = remote.path(root.path), .excluded = root.excluded});
  }

  Discovery run(const std::stop_token& stop) && {
    const auto before_listing = [this](const WalkedFolder& folder) {
      if (folder.path.remote() == nullptr && !is_among_tools(folder)) visitor_->on_folder(folder.path.text());
    };
    const FolderWalk::Hooks hooks{
        .is_stopping = [&] { return stop.stop_requested(); },
        .before_listing = before_listing,
        .on_error = [this](const WalkedFolder& folder, int error) { report_unlisted(folder, error); },
        .wants_alias = [this](const std::string& original) { return has_event_files(original); }};
    FolderWalk::run(walked_roots_, hooks, [this](const WalkedFolder& folder) {
      visit(folder);
      return true;
    });
    for (auto& [place, run] : with_files_below_) {
      thin_out_snapshots(run.files);
      visitor_->on_run(std::move(run));
    }
    return std::move(result_);
  }

 private:
  using Place = std::pair<std::size_t, std::string>;  // A root, and a folder in it.

  bool is_listed(const std::string& url, const RemoteFiles& remote) {
    try {
      const auto listing = remote.latest(url);
      if (!listing) result_.is_complete = false;
      if (listing && listing->empty()) wait_for(url);
      return listing != nullptr;
    } catch (const std::runtime_error& error) {
      report(url, fmt::format("The log directory {} cannot be read: {}.", url, error.what()));
      return false;
    }
  }

  // In it or below it. TensorBoard lists such a folder under each link to it.
  [[nodiscard]] bool has_event_files(const std::string& folder) const {
    const auto found = with_event_files_.lower_bound(with_slash(folder));
    return found != with_event_files_.end() && found->starts_with(with_slash(folder));
  }

  void visit(const WalkedFolder& folder) {
    std::vector<FoundLog> own;
    for (FoundLog& log : stamped(logs_in(folder, *readers_), folder.path)) {
      if (log.reader == nullptr) with_event_files_.insert(with_slash(folder.path.text()));
      const auto levels = std::min<std::size_t>(log.claim.levels_up, folder.names.size());
      if (levels == 0) {
        own.push_back(std::move(log));
        continue;
      }
      const auto first_below = folder.names.end() - static_cast<std::ptrdiff_t>(levels);
      log.name = run_name("", {first_below, folder.names.end()}) + '/' + log.name;
      const std::vector names(folder.names.begin(), first_below);
      const auto [found, is_new] = with_files_below_.try_emplace({folder.root, run_name("", names)});
      if (is_new) found->second = run_in(folder.root, names, Depth::kBelow);
      found->second.files.push_back(std::move(log));
    }
    if (own.empty()) return;
    FoundRun run = run_in(folder.root, folder.names, Depth::kOwnFolder);
    run.is_alias = !folder.original.empty() || only_repeats_others(folder, own, *roots_[folder.root]);
    run.files = std::move(own);
    visitor_->on_run(std::move(run));
  }

  // Two log directories without names of their own may hold runs of the same name.
  FoundRun run_in(std::size_t root, const std::vector<std::string>& folders, Depth depth) {
    Path directory = walked_roots_[root].path;
    for (const std::string& folder : folders) directory = directory / folder;
    const auto [known, is_new] = names_.try_emplace({root, directory.text()});
    if (is_new) {
      const LogRoot& given = *roots_[root];
      known->second =
          distinct_.take(detail::as_name(folders.empty() ? given.own_name : run_name(given.prefix, folders)));
    }
    return {.name = known->second, .directory = std::move(directory), .is_alias = false, .depth = depth, .files = {}};
  }

  void wait_for(const std::string& root) {
    result_.problems.push_back({.cause = Problem::Cause::kWaiting,
                                .path = root,
                                .message = fmt::format("The log directory {} does not exist yet.", root)});
  }

  void report_unlisted(const WalkedFolder& folder, int error) {
    const std::string& path = folder.path.text();
    const bool is_root = folder.names.empty();
    if (folder.names.size() > FolderWalk::kMaxDepth) {
      report(path, fmt::format("The folder {} is not read: it is more than {} deep.", path, FolderWalk::kMaxDepth));
    } else if (is_root && error == ENOENT) {
      wait_for(path);
    } else if (is_root && error == ENOTDIR) {
      report(path, fmt::format("The log directory {} is a file. Give the folder that holds the logs.", path));
    } else if (is_root || !means_absent(error)) {
      report(path, fmt::format("The folder {} cannot be read: {}.", path, std::generic_category().message(error)));
    }
  }

  void report(const std::string& path, std::string message) {
    result_.problems.push_back({.cause = Problem::Cause::kUnreadable, .path = path, .message = std::move(message)});
  }

  const Readers* readers_;
  const DiscoveryVisitor* visitor_;
  std::vector<const LogRoot*> roots_;
  std::vector<FolderWalk::Root> walked_roots_;
  std::set<std::string> with_event_files_;
  std::map<Place, FoundRun> with_files_below_;
  std::map<Place, std::string> names_;
  detail::DistinctNames distinct_;
  Discovery result_;
};

}  // namespace

bool is_event_file_name(std::string_view name) {
  if (name.find("tfevents") == std::string_view::npos) return false;
  constexpr std::size_t kRsyncSuffixLength = 7;  // .NAME.XXXXXX
  const bool is_from_rsync =
      name.starts_with(".events.out.tfevents.") && name.rfind('.') == name.size() - kRsyncSuffixLength;
  return !is_from_rsync && !name.starts_with("._") && !name.ends_with(".meta");
}

Discovery discover(std::span<const LogRoot> roots, const RemoteFiles& remote, const Readers& readers,
                   const DiscoveryVisitor& visitor, const std::stop_token& stop) {
  RunSearch search(readers, visitor);
  for (const LogRoot& root : roots) search.add_root(root, remote);
  return std::move(search).run(stop);
}

std::optional<std::vector<FoundLog>> list_logs(const std::string& directory, std::span<const LogRoot> roots,
                                               const Readers& readers) {
  auto [folder, root] = folder_below_roots(directory, roots);
  const auto below_root = folder.names.empty() ? "" : run_name("", folder.names) + '/';
  int error = 0;
  for (FolderEntry& entry : folder.path.list(&error)) {
    const bool is_left_out = root != nullptr && is_excluded(root->excluded, below_root + entry.name);
    if (!entry.is_folder && !is_left_out) folder.files.push_back(std::move(entry.name));
  }
  if (error != 0) return std::nullopt;
  std::ranges::sort(folder.files);
  auto logs = logs_in(folder, readers);
  if (!folder.names.empty()) std::erase_if(logs, [](const FoundLog& log) { return log.claim.levels_up != 0; });
  return stamped(std::move(logs), folder.path);
}

bool may_be_log(const std::string& directory, std::string_view name, std::span<const LogRoot> roots,
                const Readers& readers) {
  WalkedFolder folder = folder_below_roots(directory, roots).first;
  folder.files.emplace_back(name);
  return !logs_in(folder, readers).empty();
}

}  // namespace runboard::host
