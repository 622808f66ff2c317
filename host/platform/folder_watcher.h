// Hints from inotify that something has changed. They only make a look come sooner: network file systems give none,
// and where inotify is not to be had this class merely sleeps. Belongs to one thread, but for hint().
#pragma once

#include <sys/inotify.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <stop_token>
#include <string>

#include "runboard/file.h"

namespace runboard::host {

struct Hints {
  std::set<std::string> written_folders;  // A log in these has been written.
  bool has_other_layout = false;          // Folders or logs have come or gone.
};

class FolderWatcher {
 public:
  using IsLog = std::function<bool(const std::string& folder, std::string_view name)>;

  FolderWatcher(std::size_t most_folders, IsLog is_log);

  // Each may take watches up to so many eighths of all, so that a tree of data or code cannot take those of runs.
  enum class Rank : std::uint8_t { kFolder = 4, kMayBeRun = 6, kRun = 7, kGrowingRun = 8 };

  void watch(const std::string& folder, Rank rank);

  // Counts as a hint of another layout.
  void hint() const;

  // Returns at the first hint, at the deadline, or when asked to stop.
  [[nodiscard]] Hints wait_until(std::chrono::steady_clock::time_point deadline, const std::stop_token& stop);

 private:
  void read_events(Hints& hints);
  void interpret(const inotify_event& event, std::string_view name, Hints& hints);

  std::size_t most_folders_;
  IsLog is_log_;
  std::string last_watched_;  // A scan names a run twice in a row.
  Descriptor inotify_;
  Descriptor interrupt_;
  std::map<int, std::set<std::string>> paths_;  // Through links, one folder can have several.
};

}  // namespace runboard::host
