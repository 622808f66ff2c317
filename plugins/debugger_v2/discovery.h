// Finds the dumps in the log directories, by their `tfdbg_events.*.metadata`.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runboard/folder_walk.h"

namespace runboard::debugger_v2 {

inline constexpr std::string_view kDefaultRun = "__default_debugger_run__";

// What one run of a program wrote into one folder.
struct DumpFiles {
  bool operator==(const DumpFiles&) const = default;

  double start_time = 0;
  std::string run_id;
  std::string tensorflow_version;
  // Each set of six files, as a path without its suffix. The first supplies everything, and the rest add traces.
  std::vector<Path> sets;
};

struct FoundDump {
  std::string run;     // The latest dump in a folder has the folder's name, and the others `FOLDER@FILES`.
  std::string folder;  // As runs are named.
  DumpFiles files;
};

// Belongs to one thread at a time.
class DumpFinder {
 public:
  explicit DumpFinder(Host host) : host_(host) {}

  // Shallow folders first, and in each the latest dump. Folders that cannot be listed are passed over.
  [[nodiscard]] std::vector<FoundDump> find(std::size_t depth);

 private:
  using KnownSets = std::map<Path, std::pair<FileStamp, DumpFiles>>;

  [[nodiscard]] std::vector<DumpFiles> sets_in(const WalkedFolder& folder, const KnownSets& before);

  Host host_;
  KnownSets known_;  // By metadata file, so that a search reads only those that have changed.
};

}  // namespace runboard::debugger_v2
