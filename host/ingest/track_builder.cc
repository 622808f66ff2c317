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
