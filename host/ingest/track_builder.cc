#include "host/ingest/track_builder.h"

#include <algorithm>
#include <memory>

namespace runboard::host {

TrackBuilder::TrackBuilder(Track known)
    : starts_seen_(known.details().start_marks.empty() ? known.starts_before
                                                       : known.details().start_marks.back().starts),
      entries_(known.entries),
      track_(std::move(known)) {}

void TrackBuilder::note_starts(std::size_t starts) {
  starts_seen_ = starts;
  if (size() == 0) {
    track_.starts_before = static_cast<std::uint16_t>(starts);
  } else {
    new_marks_.push_back({.starts = starts, .position = size()});
  }
}

void TrackBuilder::append(const Column& later, std::size_t starts) {
  if (later.empty()) return;
  if (starts_seen_ != starts) note_starts(starts);
  entries_.append(later);
}

void TrackBuilder::revise(MetadataRef metadata) {
  const auto& known = new_metadata_.empty() ? track_.details().later_metadata : new_metadata_;
  const Metadata& latest = known.empty() ? *track_.metadata : *known.back();
  if (latest.plugin_content != metadata->plugin_content) new_metadata_.push_back(std::move(metadata));
}

Track TrackBuilder::finish() && {
  if (!new_marks_.empty() || !new_metadata_.empty()) {
    auto details = std::make_shared<TrackDetails>(track_.details());
    details->start_marks.insert(details->start_marks.end(), new_marks_.begin(), new_marks_.end());
    details->later_metadata.insert(details->later_metadata.end(), new_metadata_.begin(), new_metadata_.end());
    track_.rare = std::move(details);
  }
  track_.grow(std::move(entries_).finish());
  return std::move(track_);
}

std::vector<TrackRef> packed(std::vector<Track> tracks) {
  std::vector<TrackRef> result;
  result.reserve(tracks.size());
  const auto short_ones =
      std::ranges::partition(tracks, [](const Track& track) { return track.entries.size() > kLongestPackedTrack; });
  for (Track& track : std::span(tracks.begin(), short_ones.begin())) {
    result.push_back(std::make_shared<const Track>(std::move(track)));
  }
  if (short_ones.empty()) return result;

  const auto together = std::make_shared<std::vector<Track>>(std::move_iterator(short_ones.begin()),
                                                             std::move_iterator(short_ones.end()));
  ColumnBuilder builder;
  for (const Track& track : *together) builder.append(track.entries);
  const Column entries = std::move(builder).finish();
  std::uint64_t first = 0;
  for (Track& track : *together) {
    track.entries = entries.slice(first, first + track.entries.size());
    first += track.entries.size();
    result.emplace_back(together, &track);
  }
  return result;
}

}  // namespace runboard::host
