// Finds the runs below the log directories. A run is a folder that holds a file with "tfevents" in its name.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "host/ingest/remote_files.h"
#include "host/store/store.h"

namespace runboard::host {

struct LogRoot {
  std::string path;                     // Or a URL.
  std::string prefix{};                 // Goes before the names of the runs below it.
  std::string own_name = ".";           // The name of the run that lies in the directory itself.
  std::vector<std::string> excluded{};  // Globs.
};

struct FoundRun {
  std::string name;
  Path directory;
  std::vector<FoundFile> files;
};

struct DiscoveryVisitor {
  std::function<void(const std::string& path)> on_folder;  // Before it is listed.
  std::function<void(FoundRun run)> on_run;
};

// Passes over the copies that rsync and macOS leave beside an event file, which would count as an earlier file.
[[nodiscard]] bool is_event_file_name(std::string_view name);

struct Discovery {
  std::vector<Problem> problems;
  bool is_complete = true;  // Not until each root that is a URL has had its first listing.
};

// Reports each run as soon as it is found. Hidden folders count, and links are followed unless they lead to an
// ancestor. The roots that are URLs must be mounted, and are taken as they were last listed.
Discovery discover(std::span<const LogRoot> roots, const RemoteFiles& remote, const DiscoveryVisitor& visitor,
                   const std::stop_token& stop = {});

// The event files of one folder below the `roots`, or nothing if it cannot be listed.
[[nodiscard]] std::optional<std::vector<FoundFile>> list_event_files(const std::string& directory,
                                                                     std::span<const LogRoot> roots);

}  // namespace runboard::host
