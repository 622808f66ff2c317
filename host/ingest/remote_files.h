// The log directories that are URLs. A plugin's file system lists and reads them. The latest listing is kept here, so
// that ingest and all plugins together cost one listing for each reload. Any thread may call it.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/abi.h"
#include "runboard/path.h"

namespace runboard::host {

struct FoundFile {
  bool operator==(const FoundFile&) const = default;

  std::string name;
  FileStamp stamp;
};

class RemoteFiles {
 public:
  using Listing = std::vector<FoundFile>;  // At any depth, and sorted by name.

  RemoteFiles() = default;
  RemoteFiles(const RemoteFiles&) = delete;
  RemoteFiles& operator=(const RemoteFiles&) = delete;

  // `root` has no slash at its end.
  void mount(std::string root, const runboard_file_system& file_system);

  // What came of listing a root.
  struct Outcome {
    bool has_news;
    bool has_failed;  // The listing before is then kept.
    bool has_files;
  };

  // Lists a mounted root anew. For one thread at a time.
  Outcome refresh(std::string_view root, const std::stop_token& stop);

  // Null until the root has been listed. Throws std::runtime_error with the file system's reason if that last failed.
  [[nodiscard]] std::shared_ptr<const Listing> latest(std::string_view root) const;

  [[nodiscard]] const runboard_files& table() const { return table_; }
  [[nodiscard]] Path path(std::string text) const { return {std::move(text), table_}; }

 private:
  struct Mount {
    std::string root;
    const runboard_file_system* file_system;
    std::shared_ptr<const Listing> listing{};  // Null until one has succeeded.
    std::string failure{};
  };

  // A URL, as a name in a listing. Without a listing, no root has it.
  struct Place {
    const runboard_file_system* file_system = nullptr;
    std::shared_ptr<const Listing> listing{};
    std::string_view name{};  // Empty for the root, and else with a slash in front.
  };

  [[nodiscard]] Place place_of(std::string_view url) const;
  [[nodiscard]] static const FoundFile* file_at(const Place& place);

  static runboard_status stat(void* self, runboard_str url, runboard_file* file) noexcept;
  static runboard_status list(void* self, runboard_str url, runboard_status (*visit)(void*, const runboard_file*),
                              void* context) noexcept;
  static runboard_status read(void* self, runboard_str url, std::uint64_t offset, char* into, std::size_t* size,
                              runboard_error* error) noexcept;

  mutable std::mutex mutex_;
  std::deque<Mount> mounts_;
  std::map<std::string, FileStamp, std::less<>> corrected_;  // By URL: files whose listed size a read has corrected.
  runboard_files table_{.self = this, .stat = stat, .list = list, .read = read};
};

}  // namespace runboard::host
