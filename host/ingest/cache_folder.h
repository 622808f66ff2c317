// The cache's files: checksummed, private to the user, never changed once written, and together within a size.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "runboard/detail/archive.h"
#include "runboard/detail/file_descriptor.h"

namespace runboard::host {

using detail::ArchiveReader;
using detail::ArchiveWriter;

// Where the files of one key are. A key is the path of a log file, or the name of a result.
class CachePaths {
 public:
  CachePaths(std::filesystem::path folder, const std::string& key);

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] std::string index() const;
  [[nodiscard]] std::string segment(std::uint64_t id) const;

 private:
  std::filesystem::path folder_;
  std::string key_;
};

struct CacheFile {
  // Also counts as a use, which keeps it from being pruned. Throws std::runtime_error if it is absent, or others may
  // have written it.
  explicit CacheFile(std::string its_path);

  // The records that CacheDraft::finish_with() wrote. Throws std::runtime_error if they are not those of `key`.
  [[nodiscard]] bool read_index(const std::string& key, const std::function<bool(ArchiveReader&)>& read) const;

  std::string path;
  Descriptor file;
  std::uint64_t size = 0;
};

// A file that gets its name only when it is whole. Every method throws std::runtime_error.
class CacheDraft {
 public:
  // `before_write(bytes so far)` may throw to give up.
  CacheDraft(std::string path, std::function<void(std::uint64_t)> before_write);
  CacheDraft(const CacheDraft&) = delete;
  CacheDraft& operator=(const CacheDraft&) = delete;
  ~CacheDraft();

  [[nodiscard]] const Descriptor& file() const { return file_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  void write(std::string_view bytes);
  void finish();
  // Ends the file with an index.
  void finish_with(const std::string& key, const std::function<void(ArchiveWriter&)>& write_index);

 private:
  std::string path_;
  std::string draft_path_;  // Empty once it is finished.
  Descriptor file_;
  std::uint64_t size_ = 0;
  std::function<void(std::uint64_t)> before_write_;
};

// Removes the files that were used longest ago, and what killed servers left. It touches no other files.
void prune_cache(const std::filesystem::path& folder, std::uint64_t max_bytes);

}  // namespace runboard::host
