#include "host/store/renaming.h"

#include <memory>

namespace runboard::host {

TrackRef renamed(const Track& track, const NewTag& name) {
  Metadata metadata = *track.metadata;
  if (metadata.display_name == metadata.tag) metadata.display_name.clear();
  if (metadata.logged_tag.empty()) metadata.logged_tag = metadata.tag;
  metadata.tag = name.tag;
  metadata.keeps_chart = name.keeps_chart;
  auto copy = std::make_shared<Track>(track);
  copy->metadata = intern(std::move(metadata));
  return copy;
}

std::shared_ptr<FileContents> with_tracks(const FileContents& file, const TracksByKey& by_key) {
  std::vector<TrackRef> tracks;
  tracks.reserve(by_key.size());
  for (const auto& [key, track] : by_key) tracks.push_back(track);
  auto copy = std::make_shared<FileContents>(file);
  copy->tracks.clear();
  copy->put(std::move(tracks));
  return copy;
}

std::vector<FileRef> Renamer::rename(std::span<const FileRef> files) {
  if (renamings_.empty()) return {files.begin(), files.end()};
  const auto known_files = std::exchange(files_, {});
  const auto known_tracks = std::exchange(tracks_, {});
  std::vector<FileRef> result;
  for (const FileRef& file : files) {
    TracksByKey by_key;
    for (TrackRef track : file->tracks) {
      if (const auto name = renamings_.find(track->metadata->tag); name != renamings_.end()) {
        const auto known = known_tracks.find(track);
        track = tracks_[track] = known != known_tracks.end() ? known->second : renamed(*track, name->second);
      }
      by_key.emplace(track->metadata->key(), track);
    }
    const auto known = known_files.find(file);
    result.push_back(known != known_files.end() ? known->second : with_tracks(*file, by_key));
    files_[file] = result.back();
  }
  return result;
}

}  // namespace runboard::host
