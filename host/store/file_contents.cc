#include "host/store/file_contents.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "host/base/limits.h"

namespace runboard::host {
namespace {

constexpr int kSamplesOfRhythm = 3;
constexpr std::size_t kMostSamples = 24;

bool track_precedes(const TrackRef& left, const TrackRef& right) { return precedes(*left->metadata, *right->metadata); }

// Tags with equally many entries up to the same step were logged together.
std::vector<const Track*> samples_of(std::span<const TrackRef> tracks) {
  std::map<std::tuple<Kind, std::uint64_t, std::int64_t>, int> taken;
  std::vector<const Track*> samples;
  for (const TrackRef& track : tracks) {
    if (track->entries.empty()) continue;
    int& count = taken[{track->metadata->kind, track->entries.size(), track->highest_step}];
    ++count;
    if (count <= kSamplesOfRhythm) samples.push_back(track.get());
  }
  std::ranges::stable_sort(samples, std::greater{}, [](const Track* track) {
    const auto count = track->entries.size();
    return weight_of(track->metadata->kind, track->details().repeats + 1 < count, count);
  });
  return {samples.begin(), samples.begin() + static_cast<std::ptrdiff_t>(std::min(samples.size(), kMostSamples))};
}

}  // namespace

double in_seconds(double wall_time) {
  if (!std::isfinite(wall_time)) return 0;
  while (wall_time >= kMaxWallTime) wall_time /= 1000;
  return wall_time;
}

bool precedes(const Metadata& left, const Metadata& right) {
  return std::tie(left.tag, left.plugin, left.kind) < std::tie(right.tag, right.plugin, right.kind);
}

void FileContents::put(std::vector<TrackRef> changed) {
  std::ranges::sort(changed, track_precedes);
  std::vector<TrackRef> added;
  auto place = tracks.begin();
  for (TrackRef& track : changed) {
    has_unlabelled = has_unlabelled || track->metadata->plugin.empty();
    place = std::lower_bound(place, tracks.end(), track, track_precedes);
    if (place != tracks.end() && !track_precedes(track, *place)) {
      *place = std::move(track);
    } else {
      added.push_back(std::move(track));
    }
  }
  const auto middle = tracks.insert(tracks.end(), std::move_iterator(added.begin()), std::move_iterator(added.end()));
  std::ranges::inplace_merge(tracks, middle, track_precedes);
  samples = samples_of(tracks);
}

std::span<const TrackRef> FileContents::tracks_of(std::string_view tag) const {
  return std::ranges::equal_range(tracks, tag, {},
                                  [](const TrackRef& track) -> std::string_view { return track->metadata->tag; });
}

const Track* FileContents::find(const Metadata& metadata) const {
  for (const TrackRef& track : tracks_of(metadata.tag)) {
    if (track->metadata->key() == metadata.key() && !track->entries.empty()) return track.get();
  }
  return nullptr;
}

const Path& FileContents::path() const {
  static const Path kNone;
  const auto* file = std::get_if<FileOrigin>(origin.get());
  return file != nullptr ? file->path : kNone;
}

double last_time_of(std::span<const FileRef> files) {
  const auto is_copy = [&](const FileContents& file) {
    return !file.samples.empty() && std::ranges::any_of(files, [&](const FileRef& other) {
      return other->precedence < file.precedence && other->has_times() &&
             other->find(*file.samples.front()->metadata) != nullptr;
    });
  };
  double last = kBeforeAllTime;
  for (const FileRef& file : files) {
    if (file->has_times() || !is_copy(*file)) last = std::max(last, file->latest_time);
  }
  return last;
}

std::string_view FileContents::attribute(std::string_view key) const {
  if (!attributes) return {};
  const auto found = attributes->find(key);
  return found != attributes->end() ? std::string_view(found->second) : std::string_view();
}

}  // namespace runboard::host
