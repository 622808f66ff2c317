#include "host/ingest/track_builder.h"

namespace runboard::host {

void StartLog::add(std::int64_t step, double wall_time) {
  while (!lows_.empty() && lows_.back().step >= step) lows_.pop_back();
  lows_.push_back({.number = count_++, .step = step, .wall_time = wall_time});
}

Start StartLog::lowest_since(std::uint64_t seen, std::uint64_t position) const {
  const auto lowest = std::ranges::lower_bound(lows_, seen, {}, &Numbered::number);
  return {.position = position, .step = lowest->step, .wall_time = lowest->wall_time};
}

void StartLog::restore(ArchiveReader& archive) {
  archive(count_, lows_);
  ArchiveReader::require(lows_.empty() ? count_ == 0 : count_ > 0 && lows_.back().number == count_ - 1);
}

void TrackBuilder::note_starts(const StartLog& starts) {
  if (starts_seen_ == starts.count()) return;
  track_.starts.push_back(starts.lowest_since(starts_seen_, entries_.size()));
  starts_seen_ = starts.count();
}

void TrackBuilder::append(TrackBuilder&& later, const StartLog& starts) {
  if (later.is_empty()) return;
  note_starts(starts);
  const Column column = later.entries_.snapshot();
  if (later.track_.ascends_from > 0 || column.at(0).step <= last_step_) {
    track_.ascends_from = entries_.size() + later.track_.ascends_from;
  }
  last_step_ = later.last_step_;
  track_.highest_step = std::max(track_.highest_step, later.track_.highest_step);
  track_.latest_time = std::max(track_.latest_time, later.track_.latest_time);
  entries_.append(column);
}

void TrackBuilder::save(ArchiveWriter& archive) {
  const Column column = entries_.snapshot();
  archive(track_.starts, track_.latest_time, track_.highest_step, track_.ascends_from, last_step_, starts_seen_,
          column.block_count());
  column.for_each_part(0, column.size(), [&](const BlockRef& block, auto... /*all of it*/) {
    block->save(archive);
    return true;
  });
}

void TrackBuilder::restore(ArchiveReader& archive, const StartLog& starts) {
  std::size_t blocks = 0;
  archive(track_.starts, track_.latest_time, track_.highest_step, track_.ascends_from, last_step_, starts_seen_,
          blocks);
  for (; blocks > 0; --blocks) entries_.append(std::make_shared<const Block>(archive));
  ArchiveReader::require(starts_seen_ <= starts.count() &&
                         std::ranges::is_sorted(track_.starts, {}, &Start::position) &&
                         (track_.starts.empty() || track_.starts.back().position <= entries_.size()));
}

TrackRef TrackBuilder::snapshot(const StartLog& starts) {
  if (!published_ || published_->entries.size() != entries_.size() || starts_published_ != starts.count()) {
    auto track = std::make_shared<Track>(track_);
    track->entries = entries_.snapshot();
    if (starts_seen_ != starts.count()) track->starts.push_back(starts.lowest_since(starts_seen_, entries_.size()));
    published_ = std::move(track);
    starts_published_ = starts.count();
  }
  return published_;
}

}  // namespace runboard::host
