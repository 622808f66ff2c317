#include "discovery.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <utility>

#include "debug_event.h"
#include "dump_limits.h"
#include "runboard/detail/names.h"
#include "runboard/record_reader.h"

namespace runboard::debugger_v2 {
namespace {

constexpr std::string_view kPrefix = "tfdbg_events.";
constexpr std::string_view kSuffix = ".metadata";

// Nothing while the metadata is still being written. If it is damaged, the set is a dump of its own.
std::optional<DumpFiles> read_set(const Path& path, const FileStamp& stamp) {
  DumpFiles set;
  set.sets = {path.beside(path.text().substr(0, path.text().size() - kSuffix.size()))};
  set.start_time = std::floor(static_cast<double>(stamp.modified_ns) / 1e9);
  try {
    const File file(path, is_record_file);
    RecordReader reader(file, 0, stamp.size);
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
  std::string name;
  std::size_t root;
  std::size_t depth;
  std::vector<DumpFiles> sets;
};

void add_dumps(std::vector<FoundDump>& found, Folder folder) {
  const auto is_taken = [&](std::string_view run) { return std::ranges::count(found, run, &FoundDump::run) > 0; };
  for (bool is_latest = true; DumpFiles & files : join_sets(std::move(folder.sets))) {
    std::string run = folder.depth == 0 && !is_taken(kDefaultRun) ? std::string(kDefaultRun) : folder.name;
    const bool was_latest = std::exchange(is_latest, false);
    if (!was_latest || is_taken(run)) run = folder.name + '@' + files.sets.front().name();
    found.push_back({.run = std::move(run), .folder = folder.name, .files = std::move(files)});
  }
}

}  // namespace

std::vector<FoundDump> DumpFinder::find(std::size_t depth) {
  const KnownSets before = std::exchange(known_, {});
  std::vector<FoundDump> found;
  const auto roots = host_.log_directories();
  std::vector<Folder> folders;
  FolderWalk::run(host_, [&](const WalkedFolder& folder) {
    if (auto sets = sets_in(folder, before); !sets.empty()) {
      folders.push_back(
          {run_name(roots[folder.root].prefix, folder.names), folder.root, folder.names.size(), std::move(sets)});
    }
    return folder.names.size() < depth;
  });
  std::ranges::stable_sort(folders, {}, [](const Folder& folder) { return std::pair(folder.root, folder.depth); });
  detail::DistinctNames names;
  for (Folder& folder : folders) {
    folder.name = names.take(folder.name);
    add_dumps(found, std::move(folder));
  }
  return found;
}

std::vector<DumpFiles> DumpFinder::sets_in(const WalkedFolder& folder, const KnownSets& before) {
  std::vector<DumpFiles> sets;
  for (const std::string& name : folder.files) {
    if (!name.starts_with(kPrefix) || !name.ends_with(kSuffix)) continue;
    const Path path = folder.path / name;
    const auto stamp = path.stamp();
    if (!stamp) continue;
    const auto known = before.find(path);
    const auto set = known != before.end() && known->second.first == *stamp ? std::optional(known->second.second)
                                                                            : read_set(path, *stamp);
    if (!set) continue;
    if (!set->tensorflow_version.empty()) known_.emplace(path, std::pair(*stamp, *set));  // Or else it is read again.
    sets.push_back(*set);
  }
  return sets;
}

}  // namespace runboard::debugger_v2
