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

constexpr std::uint64_t kInTheIndex = 0;

// Each part is an extent in a segment, or else entries that follow.
void save_entries(const Column& entries, ArchiveWriter& archive) {
  std::uint64_t position = 0;
  entries.for_each_part([&](const ExtentRef& extent, std::size_t begin, std::size_t end) {
    const Extent::Place place = extent->place();
    const auto last = position + (end - begin);
    if (end - begin == extent->size() && place.segment && place.segment->id != kInTheIndex) {
      archive(place.segment->id, place.offset, extent->summary());
      position = last;
    }
    for (std::vector<Entry> part; position < last; position += part.size()) {
      part.clear();
      entries.slice(position, std::min(position + Block::kCapacity, last)).for_each([&](const Entry& entry) {
        part.push_back(entry);
        return true;
      });
      archive(kInTheIndex, part);
    }
    return true;
  });
}

Column restore_entries(const MetadataRef& tag, std::uint64_t count, ArchiveReader& archive, const Segments& segments) {
  std::vector<ExtentRef> extents;
  for (std::uint64_t position = 0; position < count; position += extents.back()->size()) {
    const auto id = archive.next<std::uint64_t>();
    if (id == kInTheIndex) {
      const auto part = archive.next<std::vector<Entry>>();
      ArchiveReader::require(!part.empty() && part.size() <= Block::kCapacity);
      extents.push_back(ExtentBuilder::extent_of(part));
      continue;
    }
    const auto segment = segments.find(id);
    std::uint64_t offset = 0;
    Extent::Summary summary{};
    archive(offset, summary);
    ArchiveReader::require(segment != segments.end() && summary.block_size >= 1 &&
                           summary.block_size <= Block::kCapacity && summary.block_count >= 1 &&
                           summary.block_count <= Extent::kMostBlocks);
    extents.push_back(std::make_shared<const Extent>(
        summary, Extent::Place{.segment = segment->second, .offset = offset, .tag = tag, .position = position}));
  }
  return Column(extents);
}

void save_track(const Track& track, ArchiveWriter& archive) {
  const TrackDetails& details = track.details();
  save_metadata(*track.metadata, archive);
  archive(track.fingerprint, track.starts_before, static_cast<std::uint8_t>(track.takes_unlabelled),
          details.start_marks, details.later_metadata.size(), track.entries.size());
  for (const MetadataRef& later : details.later_metadata) save_metadata(*later, archive);
  save_entries(track.entries, archive);
}

// What follows from the entries is worked out again, from the summaries of those extents that ascend.
Track restore_track(std::shared_ptr<const TrackOrigin> origin, ArchiveReader& archive, const Segments& segments) {
  Track track{.origin = std::move(origin), .metadata = restore_metadata(archive)};
  TrackDetails details;
  std::uint8_t takes_unlabelled = 0;
  std::size_t revisions = 0;
  std::uint64_t count = 0;
  archive(track.fingerprint, track.starts_before, takes_unlabelled, details.start_marks, revisions, count);
  track.takes_unlabelled = takes_unlabelled != 0;
  for (; revisions > 0; --revisions) details.later_metadata.push_back(restore_metadata(archive));
  Column entries = restore_entries(track.metadata, count, archive, segments);

  const auto& marks = details.start_marks;
  ArchiveReader::require(std::ranges::is_sorted(marks, {}, &StartMark::starts) &&
                         std::ranges::is_sorted(marks, {}, &StartMark::position) &&
                         (marks.empty() || marks.back().position <= entries.size()));
  if (!marks.empty() || !details.later_metadata.empty())
    track.rare = std::make_shared<TrackDetails>(std::move(details));
  track.grow(std::move(entries));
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

FileIndex::FileIndex(FileOrigin origin, ArchiveReader& archive, const Segments& segments)
    : FileIndex(std::move(origin)) {
  std::size_t stretches = 0;
  std::size_t count = 0;
  archive(facts_.starts, facts_.settings, facts_.first_event_time, facts_.last_event_time, facts_.earliest_time,
          facts_.latest_time, facts_.damage_count, stretches, count);
  ArchiveReader::require(stretches <= kMaxListedDamage && facts_.starts.size() <= kMaxResumesInFile);
  facts_.damage.resize(stretches, {.file = file().path.text(), .offset = 0, .length = 0, .reason = {}});
  for (DamagedStretch& stretch : facts_.damage) archive(stretch.offset, stretch.length, stretch.reason);

  std::vector<Track> tracks;
  for (; count > 0; --count) {
    Track track = restore_track(origin_, archive, segments);
    ArchiveReader::require(tracks.empty() || precedes(*tracks.back().metadata, *track.metadata));
    tracks.push_back(std::move(track));
  }
  auto contents = std::make_shared<FileContents>(facts_);
  contents->put(packed(std::move(tracks)));
  known_ = std::move(contents);
}

}  // namespace runboard::host
