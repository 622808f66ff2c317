// Appends entries to a track, and notes where among them the file had a Start.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "host/store/track.h"

namespace runboard::host {

class TrackBuilder {
 public:
  explicit TrackBuilder(Track known);

  [[nodiscard]] const Metadata& metadata() const { return *track_.metadata; }
  [[nodiscard]] std::uint64_t size() const { return entries_.size(); }
  // For what ingest knows of a track. Its entries there are still those that it began with.
  [[nodiscard]] Track& track() { return track_; }

  // `starts` counts the file's Starts so far.
  void append(const Entry& entry, std::size_t starts = 0, std::size_t block_size = Block::kCapacity) {
    if (starts_seen_ != starts) [[unlikely]] {
      note_starts(starts);
    }
    entries_.append(entry, block_size);
  }

  [[gnu::always_inline]] void prefetch() const { entries_.prefetch(); }

  // No Start came between these.
  void append(const Column& later, std::size_t starts);

  // Keeps `metadata` too, unless its content is what the track has had last.
  void revise(MetadataRef metadata);

  [[nodiscard]] Track finish() &&;

 private:
  void note_starts(std::size_t starts);

  // What append() touches comes first, and so shares a line of the processor's cache.
  std::size_t starts_seen_;
  ColumnBuilder entries_;
  Track track_;
  std::vector<StartMark> new_marks_;
  std::vector<MetadataRef> new_metadata_;
};

// Each tag holds up to a block uncompressed, which with thousands of tags would outweigh all that is compressed.
[[nodiscard]] constexpr std::size_t block_size_for(std::size_t tags) { return tags < 1024 ? Block::kCapacity : 64; }

inline constexpr std::uint64_t kLongestPackedTrack = 32;

// Puts the short ones into shared blocks. A run may have a million tracks of a few entries, and a block of its own
// would cost each of them many times what its entries do.
[[nodiscard]] std::vector<TrackRef> packed(std::vector<Track> tracks);

}  // namespace runboard::host
