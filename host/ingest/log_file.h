// A file that is followed as it grows, shrinks or is replaced. No descriptor stays open between readings.
// Belongs to one thread at a time.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/store/file_contents.h"
#include "runboard/detail/archive.h"

namespace runboard::host {

using detail::ArchiveReader;
using detail::ArchiveWriter;

// What a clone has in place of a large file until that is fetched.
inline constexpr std::string_view kLfsPointerStart = "version https://git-lfs.";
inline constexpr std::string_view kLfsPointerReason = "it is a Git LFS pointer; `git lfs pull` fetches the log itself";

[[nodiscard]] constexpr bool is_lfs_pointer(std::string_view start) { return start.starts_with(kLfsPointerStart); }

[[nodiscard]] inline double modified_seconds(const FileStamp& stamp) {
  return static_cast<double>(stamp.modified_ns) / 1e9;
}

[[nodiscard]] inline bool was_modified_within(const FileStamp& stamp, std::chrono::seconds time) {
  return std::chrono::nanoseconds(stamp.modified_ns) > std::chrono::system_clock::now().time_since_epoch() - time;
}

class LogFile {
 public:
  using InnerRuns = std::map<std::string, FileRef>;

  struct Reading {
    [[nodiscard]] std::vector<FileRef> all_contents() const {
      std::vector<FileRef> all;
      if (contents) all.push_back(contents);
      for (const auto& [name, inner] : inner_runs) all.push_back(inner);
      return all;
    }

    bool is_at_end;
    // Null if there is nothing new. What was served before a file was replaced stays until its successor has caught up.
    FileRef contents;
    InnerRuns inner_runs{};  // With `contents`, for a file of several runs.
    std::string skipped{};   // Why it is not read, if the user should know.
  };

  // While it is the same, so is what saver() writes.
  struct State {
    bool operator==(const State&) const = default;

    FileStamp stamp;
    std::uint64_t offset = 0;
    bool rests_on_samples = false;
  };

  virtual ~LogFile() = default;

  // Reads about `budget` more bytes, from the start if those read before have changed. Each of so many `helpers` is a
  // thread that may read as much again. Throws std::system_error.
  [[nodiscard]] virtual Reading read(std::uint64_t budget, std::size_t helpers) = 0;

  // Returns what writes all that is known now, on any thread and whatever is read meanwhile.
  [[nodiscard]] virtual std::function<void(ArchiveWriter&)> saver() = 0;
  // Before the first reading. Returns false, and changes nothing, unless the file is the one that was saved, or has
  // only grown since. Throws std::runtime_error if the archive makes no sense or the file cannot be read.
  [[nodiscard]] virtual bool restore(ArchiveReader& archive, const Segments& segments) = 0;

  // Whether read() might find something new in a file that has this stamp now.
  [[nodiscard]] virtual bool is_due(const FileStamp& now) const = 0;
  [[nodiscard]] virtual State state() const = 0;

 protected:
  LogFile() = default;
  LogFile(const LogFile&) = default;
  LogFile& operator=(const LogFile&) = default;
};

}  // namespace runboard::host
