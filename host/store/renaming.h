// A file's tracks under other tags.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <utility>

#include "host/store/file_contents.h"

namespace runboard::host {

struct NewTag {
  bool operator==(const NewTag&) const = default;

  std::string tag;
  bool keeps_chart = false;
};

using Renamings = std::map<std::string, NewTag, std::less<>>;  // By the old tag.

// It shares the entries.
[[nodiscard]] TrackRef renamed(const Track& track, const NewTag& name);

using TracksByKey = std::map<Metadata::Key, TrackRef>;

// The file, with these tracks in place of its own.
[[nodiscard]] std::shared_ptr<FileContents> with_tracks(const FileContents& file, const TracksByKey& by_key);

// Gives what has not changed since the round before the same address, so that a job is assembled at the cost of its
// news.
class Renamer {
 public:
  explicit Renamer(Renamings renamings) : renamings_(std::move(renamings)) {}

  [[nodiscard]] const Renamings& renamings() const { return renamings_; }
  [[nodiscard]] std::vector<FileRef> rename(std::span<const FileRef> files);

 private:
  Renamings renamings_;
  std::unordered_map<FileRef, FileRef> files_;
  std::unordered_map<TrackRef, TrackRef> tracks_;
};

}  // namespace runboard::host
