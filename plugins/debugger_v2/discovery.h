// Finds the dumps in the log directories, by their `tfdbg_events.*.metadata`.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/abi.h"

namespace runboard::debugger_v2 {

inline constexpr std::string_view kDefaultRun = "__default_debugger_run__";

// What one run of a program wrote into one folder.
struct DumpFiles {
  bool operator==(const DumpFiles&) const = default;

  double start_time = 0;
  std::string run_id;
  std::string tensorflow_version;
  // Each set of six files, as a path without its suffix. The first supplies everything, and the rest add traces.
  std::vector<std::string> sets;
};

struct FoundDump {
  std::string run;     // The latest dump in a folder has the folder's name, and the others `FOLDER@FILES`.
  std::string folder;  // As runs are named.
  DumpFiles files;
};

// Shallow folders first, and in each the latest dump. Folders that cannot be listed are passed over.
[[nodiscard]] std::vector<FoundDump> find_dumps(std::span<const runboard_pair> roots,
                                                const std::vector<std::string>& excluded, int depth,
                                                const std::function<bool()>& is_cancelled);

}  // namespace runboard::debugger_v2
