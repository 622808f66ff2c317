#include "discovery.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "debug_event.h"
#include "dump_limits.h"
#include "runboard/exclusions.h"
#include "runboard/interop.h"
#include "runboard/record_reader.h"

namespace runboard::debugger_v2 {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "tfdbg_events.";
constexpr std::string_view kSuffix = ".metadata";

// Nothing while the metadata is still being written. If it is damaged, the set is a dump of its own.
std::optional<DumpFiles> read_set(const std::string& path) {
  DumpFiles set;
  set.sets = {path.substr(0, path.size() - kSuffix.size())};
  try {
    const File file(path);
    const auto status = file.status();
    set.start_time = static_cast<double>(status.st_mtim.tv_sec);
    RecordReader reader(file, 0, static_cast<std::uint64_t>(status.st_size));
    const auto record = reader.next();
    if (!record) return reader.last_gap().verdict == Verdict::kUnfinished ? std::nullopt : std::optional(set);
    const Metadata metadata = parse_metadata(record->payload);
    if (std::isfinite(metadata.wall_time)) set.start_time = metadata.wall_time;
    set.run_id = metadata.run_id;
    set.tensorflow_version = metadata.tensorflow_version;
  } catch (const std::runtime_error&) {
    return set;  // The dump reads the file again, and reports the fault.
  }
  return set;
}

// Joins the sets that share a run id. The latest program comes first.
std::vector<DumpFiles> join_sets(std::vector<DumpFiles> sets) {
  std::ranges::sort(sets, {}, [](const DumpFiles& set) { return std::tie(set.start_time, set.sets); });
  std::vector<DumpFiles> dumps;
  for (DumpFiles& set : sets) {
    const auto same = std::ranges::find_if(dumps, [&](const DumpFiles& dump) {
      return !set.run_id.empty() && dump.run_id == set.run_id && dump.sets.size() < kMaxFileSets;
    });
    if (same == dumps.end()) {
      dumps.push_back(std::move(set));
    } else {
      same->sets.push_back(set.sets.front());
    }
  }
  std::ranges::reverse(dumps);
  return dumps;
}

struct Folder {
  fs::path path;
  std::string name;  // Empty for a log directory that has no name.
  int depth = 0;
};

struct Listing {
  std::vector<DumpFiles> sets;
  std::set<std::string> folders;
};

Listing list(const fs::path& folder, std::size_t& entries_left) {
  Listing listing;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end && entries_left > 0; entry.increment(error)) {
    --entries_left;
    const std::string name = entry->path().filename();
    if (entry->is_directory(error)) {
      if (!name.starts_with('.')) listing.folders.insert(name);
    } else if (name.starts_with(kPrefix) && name.ends_with(kSuffix) && entry->is_regular_file(error)) {
      if (auto set = read_set(entry->path())) listing.sets.push_back(std::move(*set));
    }
  }
  return listing;
}

void add_dumps(std::vector<FoundDump>& found, const Folder& folder, std::vector<DumpFiles> sets) {
  const auto is_taken = [&](std::string_view run) { return std::ranges::count(found, run, &FoundDump::run) > 0; };
  const std::string name = folder.name.empty() ? "." : folder.name;
  for (bool is_latest = true; DumpFiles & files : join_sets(std::move(sets))) {
    std::string run = folder.depth == 0 && !is_taken(kDefaultRun) ? std::string(kDefaultRun) : name;
    if (!std::exchange(is_latest, false) || is_taken(run)) {
      run = name + '@' + fs::path(files.sets.front()).filename().string();
    }
    found.push_back({.run = std::move(run), .folder = name, .files = std::move(files)});
  }
}

}  // namespace

std::vector<FoundDump> find_dumps(std::span<const runboard_pair> roots, const std::vector<std::string>& excluded,
                                  int depth, const std::function<bool()>& is_cancelled) {
  std::vector<FoundDump> found;
  for (const runboard_pair& root : roots) {
    std::string root_name(view(root.name));
    if (root_name.ends_with('/')) root_name.pop_back();
    std::vector<Folder> queue{{.path = view(root.value), .name = root_name}};
    std::size_t entries_left = kMaxSearchedEntries;
    for (std::size_t next = 0; next < queue.size() && entries_left > 0 && !is_cancelled(); ++next) {
      const Folder folder = std::move(queue[next]);
      Listing listing = list(folder.path, entries_left);
      add_dumps(found, folder, std::move(listing.sets));
      if (folder.depth == depth) continue;
      for (const std::string& name : listing.folders) {
        if (!excluded.empty() && is_excluded(excluded, (folder.path / name).lexically_relative(view(root.value))))
          continue;
        queue.push_back({.path = folder.path / name, .name = fs::path(folder.name) / name, .depth = folder.depth + 1});
      }
    }
  }
  return found;
}

}  // namespace runboard::debugger_v2
