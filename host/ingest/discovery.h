// Finds the runs below the log directories. A run is a folder with event files, or with files that a reader claims.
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

struct PluginReader {
  const runboard_reader* table;
  std::string identity;  // All that its results depend on besides the file: its name, version and flags.
};

using Readers = std::vector<const PluginReader*>;

struct FoundLog {
  std::string name;  // Its path below the run's folder.
  FileStamp stamp;
  const PluginReader* reader = nullptr;  // Null for an event file.
  runboard_claim claim{};
};

// A run's files in its own folder are known at once, and those in the folders below it when all have been searched.
enum class Depth : std::uint8_t { kOwnFolder, kBelow };

struct FoundRun {
  std::string name;
  Path directory;
  bool is_alias = false;
  Depth depth = Depth::kOwnFolder;
  std::vector<FoundLog> files;
};

struct DiscoveryVisitor {
  // For a folder on a disk, before it is listed. Installed code and the like is left out.
  std::function<void(const std::string& path)> on_folder;
  std::function<void(FoundRun run)> on_run;
};

// Passes over what rsync, macOS and Unity leave beside an event file.
[[nodiscard]] bool is_event_file_name(std::string_view name);

struct Discovery {
  std::vector<Problem> problems;
  bool is_complete = true;  // Not until each root that is a URL has had its first listing.
};

// Reports each run as soon as it is found. The roots that are URLs must be mounted, and are taken as they were last
// listed.
Discovery discover(std::span<const LogRoot> roots, const RemoteFiles& remote, const Readers& readers,
                   const DiscoveryVisitor& visitor, const std::stop_token& stop = {});

// The logs in a run's own folder on a disk, or nothing if it cannot be listed.
[[nodiscard]] std::optional<std::vector<FoundLog>> list_logs(const std::string& directory,
                                                             std::span<const LogRoot> roots, const Readers& readers);

// Whether a file of this name, in a folder on a disk, may be a log.
[[nodiscard]] bool may_be_log(const std::string& directory, std::string_view name, std::span<const LogRoot> roots,
                              const Readers& readers);

}  // namespace runboard::host
