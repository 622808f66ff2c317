// Hints from inotify that something has changed. They only make a look come sooner: network file systems give none,
// and where inotify is not to be had this class merely sleeps. Belongs to one thread, but for hint().
#pragma once

#include <sys/inotify.h>

#include <chrono>
#include <map>
#include <set>
#include <stop_token>
#include <string>

#include "runboard/file.h"

namespace runboard::host {

struct Hints {
  std::set<std::string> written_folders;  // An event file in these has been written.
  bool has_other_layout = false;          // Folders or event files have come or gone.
};

class FolderWatcher {
 public:
  FolderWatcher();

  void watch(const std::string& folder);

  // Counts as a hint of another layout.
  void hint() const;

  // Returns at the first hint, at the deadline, or when asked to stop.
  [[nodiscard]] Hints wait_until(std::chrono::steady_clock::time_point deadline, const std::stop_token& stop);

 private:
  void read_events(Hints& hints);
  void interpret(const inotify_event& event, std::string_view name, Hints& hints);

  Descriptor inotify_;
  Descriptor interrupt_;
  std::map<int, std::set<std::string>> paths_;  // Through links, one folder can have several.
};

}  // namespace runboard::host
