// Collects the entries of one tag in one file, and notes where among them the job started again.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "host/store/track.h"

namespace runboard::host {

// The Starts of a file. Several in a row undo as much as the lowest of them, so a track asks for that one only when
// it is next written, and the cost does not multiply by the number of tags.
class StartLog {
 public:
  void add(std::int64_t step, double wall_time);
  [[nodiscard]] std::uint64_t count() const { return count_; }

  // The lowest Start after the first `seen`, which must be less than count(), placed at `position`.
  [[nodiscard]] Start lowest_since(std::uint64_t seen, std::uint64_t position) const;

  void save(ArchiveWriter& archive) const { archive(count_, lows_); }
  void restore(ArchiveReader& archive);

 private:
  struct Numbered {
    std::uint64_t number;
    std::int64_t step;
    double wall_time;
  };

  std::uint64_t count_ = 0;
  std::vector<Numbered> lows_;  // Each Start that is lower than all after it.
};

class TrackBuilder {
 public:
  TrackBuilder(std::shared_ptr<const TrackOrigin> origin, std::shared_ptr<const Metadata> metadata)
      : track_{.origin = std::move(origin), .metadata = std::move(metadata)} {}

  // The same track, with no entries yet.
  [[nodiscard]] TrackBuilder blank() const { return {track_.origin, track_.metadata}; }
  [[nodiscard]] const Metadata& metadata() const { return *track_.metadata; }
  [[nodiscard]] bool is_empty() const { return entries_.size() == 0; }

  void append(const Entry& entry, const StartLog& starts, std::size_t block_size = Block::kCapacity) {
    if (starts_seen_ != starts.count()) [[unlikely]] {
      note_starts(starts);
    }
    if (entry.step <= last_step_) [[unlikely]] {
      track_.ascends_from = entries_.size();
    }
    last_step_ = entry.step;
    track_.highest_step = std::max(track_.highest_step, entry.step);
    track_.latest_time = std::max(track_.latest_time, entry.wall_time);
    entries_.append(entry, block_size);
  }

  // `later` began blank, and has had no Start.
  void append(TrackBuilder&& later, const StartLog& starts);

  // Returns the same object for as long as nothing changes.
  [[nodiscard]] TrackRef snapshot(const StartLog& starts);

  // All but the origin and the metadata.
  void save(ArchiveWriter& archive);
  void restore(ArchiveReader& archive, const StartLog& starts);

 private:
  void note_starts(const StartLog& starts);

  Track track_;  // All but its entries.
  ColumnBuilder entries_;
  std::int64_t last_step_ = std::numeric_limits<std::int64_t>::min();
  std::uint64_t starts_seen_ = 0;
  TrackRef published_;
  std::uint64_t starts_published_ = 0;
};

}  // namespace runboard::host
