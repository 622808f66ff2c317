// A file's index as the cache keeps it.
#include <algorithm>
#include <utility>

#include "host/base/limits.h"
#include "host/ingest/file_index.h"

namespace runboard::host {
namespace {

void save_metadata(const Metadata& metadata, ArchiveWriter& archive) {
  archive(metadata.plugin, metadata.tag, metadata.plugin_content, metadata.display_name, metadata.description,
          static_cast<std::uint8_t>(metadata.kind));
}

MetadataRef restore_metadata(ArchiveReader& archive) {
  Metadata metadata;
  std::uint8_t kind = 0;
  archive(metadata.plugin, metadata.tag, metadata.plugin_content, metadata.display_name, metadata.description, kind);
  metadata.kind = kind == 0 ? Kind::kScalars : Kind::kTensors;
  return intern(std::move(metadata));
}

// A short track has only a part of a block, and gets one of its own here.
std::vector<BlockRef> blocks_of(const Column& entries) {
  std::vector<BlockRef> blocks;
  entries.for_each_part([&](const BlockRef& block, std::size_t begin, std::size_t end) {
    std::vector<Entry> part;
    for (auto index = begin; end - begin < block->size() && index < end; ++index) part.push_back(block->at(index));
    blocks.push_back(part.empty() ? block : std::make_shared<const Block>(part));
    return true;
  });
  return blocks;
}

void save_track(const Track& track, ArchiveWriter& archive) {
  const TrackDetails& details = track.details();
  const auto blocks = blocks_of(track.entries);
  save_metadata(*track.metadata, archive);
  archive(track.fingerprint, track.starts_before, static_cast<std::uint8_t>(track.takes_unlabelled),
          details.start_marks, details.later_metadata.size(), blocks.size());
  for (const MetadataRef& later : details.later_metadata) save_metadata(*later, archive);
  for (const BlockRef& block : blocks) block->save(archive);
}

// What follows from the entries is worked out again, so the cache cannot contradict them.
Track restore_track(std::shared_ptr<const TrackOrigin> origin, ArchiveReader& archive) {
  Track track{.origin = std::move(origin), .metadata = restore_metadata(archive)};
  TrackDetails details;
  std::uint8_t takes_unlabelled = 0;
  std::size_t revisions = 0;
  std::size_t blocks = 0;
  archive(track.fingerprint, track.starts_before, takes_unlabelled, details.start_marks, revisions, blocks);
  track.takes_unlabelled = takes_unlabelled != 0;
  for (; revisions > 0; --revisions) details.later_metadata.push_back(restore_metadata(archive));
  ColumnBuilder entries;
  for (; blocks > 0; --blocks) entries.append(std::make_shared<const Block>(archive));

  const auto& marks = details.start_marks;
  ArchiveReader::require(std::ranges::is_sorted(marks, {}, &StartMark::starts) &&
                         std::ranges::is_sorted(marks, {}, &StartMark::position) &&
                         (marks.empty() || marks.back().position <= entries.size()));
  if (!marks.empty() || !details.later_metadata.empty())
    track.rare = std::make_shared<TrackDetails>(std::move(details));
  track.grow(std::move(entries).finish());
  return track;
}

}  // namespace

void FileIndex::save(const FileContents& contents, ArchiveWriter& archive) {
  archive(contents.starts, contents.settings, contents.first_event_time, contents.last_event_time,
          contents.earliest_time, contents.latest_time, contents.damage_count, contents.damage.size(),
          contents.tracks.size());
  for (const DamagedStretch& stretch : contents.damage) archive(stretch.offset, stretch.length, stretch.reason);
  for (const TrackRef& track : contents.tracks) save_track(*track, archive);
}

FileIndex::FileIndex(FileOrigin origin, ArchiveReader& archive) : FileIndex(std::move(origin)) {
  std::size_t stretches = 0;
  std::size_t count = 0;
  archive(facts_.starts, facts_.settings, facts_.first_event_time, facts_.last_event_time, facts_.earliest_time,
          facts_.latest_time, facts_.damage_count, stretches, count);
  ArchiveReader::require(stretches <= kMaxListedDamage && facts_.starts.size() <= kMaxResumesInFile);
  facts_.damage.resize(stretches, {.file = file().path.text(), .offset = 0, .length = 0, .reason = {}});
  for (DamagedStretch& stretch : facts_.damage) archive(stretch.offset, stretch.length, stretch.reason);

  std::vector<Track> tracks;
  for (; count > 0; --count) {
    Track track = restore_track(origin_, archive);
    ArchiveReader::require(tracks.empty() || precedes(*tracks.back().metadata, *track.metadata));
    tracks.push_back(std::move(track));
  }
  auto contents = std::make_shared<FileContents>(facts_);
  contents->put(packed(std::move(tracks)));
  known_ = std::move(contents);
}

}  // namespace runboard::host
