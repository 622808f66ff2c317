#include "host/ingest/segment_writer.h"

#include <utility>

#include "host/base/limits.h"
#include "host/ingest/track_builder.h"

namespace runboard::host {

SegmentWriter::SegmentWriter(std::span<const FileRef> files, const std::function<bool(const SegmentRef&)>& may_stay) {
  for (const FileRef& file : files) {
    for (const TrackRef& track : file->tracks) {
      if (track->entries.size() <= kLongestPackedTrack) continue;
      std::uint64_t position = 0;
      track->entries.for_each_part([&](const ExtentRef& extent, std::size_t begin, std::size_t end) {
        const SegmentRef segment = extent->place().segment;
        const bool stays = end - begin < extent->size() || (segment && may_stay(segment));
        if (!stays) movers_.push_back({.extent = extent.get(), .track = track.get(), .position = position});
        position += end - begin;
        return true;
      });
    }
  }
}

void SegmentWriter::leave_tails() {
  std::erase_if(movers_, [](const Mover& mover) {
    return mover.extent->size() < Block::kCapacity &&
           mover.position + mover.extent->size() == mover.track->entries.size();
  });
}

std::uint64_t SegmentWriter::byte_count() const {
  std::uint64_t count = 0;
  for (const Mover& mover : movers_) count += mover.extent->summary().byte_count;
  return count;
}

SegmentRef SegmentWriter::move_to(CacheDraft& draft, std::uint64_t id, std::shared_ptr<LogRereader> rereader) const {
  constexpr std::size_t kWriteBytes = 256 * kKiB;
  std::string bytes;
  for (const Mover& mover : movers_) {
    mover.extent->write(bytes);
    if (bytes.size() < kWriteBytes) continue;
    draft.write(bytes);
    bytes.clear();
  }
  draft.write(bytes);

  auto segment = std::make_shared<Segment>(draft.file(), draft.size(), draft.path());
  segment->id = id;
  segment->rereader = std::move(rereader);
  std::uint64_t offset = 0;
  for (const Mover& mover : movers_) {
    mover.extent->move_to(
        {.segment = segment, .offset = offset, .tag = mover.track->metadata, .position = mover.position});
    offset += mover.extent->summary().byte_count;
  }
  return segment;
}

}  // namespace runboard::host
