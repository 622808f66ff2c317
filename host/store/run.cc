#include "host/store/run.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "host/base/limits.h"

namespace runboard::host {
namespace {

using Files = std::span<const std::shared_ptr<const FileContents>>;

struct PlacedTrack {
  std::string_view plugin;
  std::string_view tag;
  std::size_t file;
  const TrackRef* track;
};

// TensorFlow 1 names a tag's plugin only once, even if it goes on in another file.
void adopt_unlabelled(std::vector<PlacedTrack>& tracks) {
  const auto is_unlabelled = [](const PlacedTrack& placed) { return placed.plugin.empty(); };
  if (std::ranges::none_of(tracks, is_unlabelled)) return;
  const auto key = [](const PlacedTrack& placed) { return std::pair(placed.tag, (*placed.track)->metadata->kind); };
  std::map<std::pair<std::string_view, Kind>, std::string_view> plugins;
  for (const auto& placed : tracks) {
    if (!is_unlabelled(placed)) plugins.emplace(key(placed), placed.plugin);
  }
  for (auto& placed : tracks) {
    if (!is_unlabelled(placed)) continue;
    if (const auto found = plugins.find(key(placed)); found != plugins.end()) placed.plugin = found->second;
  }
  // An unlabelled number was kept both as a scalar and as a tensor. One of the two is enough.
  std::erase_if(tracks, [&](const PlacedTrack& placed) {
    return is_unlabelled(placed) &&
           (key(placed).second == Kind::kScalars || plugins.contains({placed.tag, Kind::kScalars}));
  });
}

// By plugin, tag and file.
std::vector<PlacedTrack> sorted_tracks(Files files) {
  std::vector<PlacedTrack> tracks;
  for (std::size_t file = 0; file < files.size(); ++file) {
    for (const TrackRef& track : files[file]->tracks) {
      tracks.push_back({.plugin = track->metadata->plugin, .tag = track->metadata->tag, .file = file, .track = &track});
    }
  }
  adopt_unlabelled(tracks);
  std::ranges::stable_sort(tracks, {}, [](const PlacedTrack& placed) { return std::tie(placed.plugin, placed.tag); });
  return tracks;
}

// Adds the Starts of later files that lack the tag, since those restart every tag of the run.
std::vector<TrackRef> with_foreign_starts(std::span<const PlacedTrack> own, Files files,
                                          std::span<const std::size_t> files_with_starts) {
  std::vector<TrackRef> tracks;
  auto next = std::ranges::upper_bound(files_with_starts, own.front().file);
  for (const auto& placed : own) {
    for (; next != files_with_starts.end() && *next <= placed.file; ++next) {
      if (*next < placed.file) tracks.push_back(files[*next]->starts_alone);
    }
    tracks.push_back(*placed.track);
  }
  for (; next != files_with_starts.end(); ++next) tracks.push_back(files[*next]->starts_alone);
  return tracks;
}

void add_series(RunDraft& draft, std::span<const PlacedTrack> own, std::vector<TrackRef> tracks,
                const StoredRun* previous) {
  const auto labelled = std::ranges::find(own, own.front().plugin, [](const PlacedTrack& placed) -> std::string_view {
    return (*placed.track)->metadata->plugin;
  });
  const auto& metadata = (*labelled->track)->metadata;
  // A tag cannot hold both scalars and tensors for one plugin. Its first kind counts.
  std::erase_if(tracks,
                [&](const TrackRef& track) { return track->metadata && track->metadata->kind != metadata->kind; });

  const auto found =
      previous != nullptr ? previous->series_of(metadata->plugin, metadata->tag) : std::span<const SeriesRef>();
  const StoredSeries* before = found.empty() ? nullptr : found.front().get();
  if (before != nullptr && std::ranges::equal(before->tracks(), tracks)) {
    return draft.run.series.push_back(found.front());
  }
  draft.has_other_tags = draft.has_other_tags || before == nullptr || &before->metadata() != metadata.get();
  auto series = std::make_shared<StoredSeries>(metadata, std::move(tracks), before);
  draft.changed_series.push_back(series.get());
  draft.run.series.push_back(std::move(series));
}

void add_file_facts(StoredRun& run, const FileContents& file) {
  run.start_time = std::min(run.start_time, file.earliest_time);
  run.last_time = std::max(run.last_time, file.latest_time);
  run.damage_count += file.damage_count;
  for (const auto& stretch : file.damage) {
    if (run.damage.size() < kMaxListedDamage) run.damage.push_back(stretch);
  }
}

}  // namespace

StoredSeries::StoredSeries(std::shared_ptr<const Metadata> metadata, std::vector<TrackRef> tracks,
                           const StoredSeries* previous)
    : metadata_(std::move(metadata)), tracks_(std::move(tracks)) {
  if (previous != nullptr && only_appends_to(*previous)) epoch_ = previous->epoch_;
}

const History& StoredSeries::history() const {
  std::call_once(is_replayed_, [this] { history_ = std::make_unique<const History>(replay(tracks_)); });
  return *history_;
}

void StoredSeries::stamp(std::uint64_t version) {
  version_ = version;
  if (epoch_ == 0) epoch_ = version;
}

// May say no to an append that only a replay would reveal as one, but never says yes wrongly.
bool StoredSeries::only_appends_to(const StoredSeries& previous) const {
  if (tracks_.size() != previous.tracks_.size()) return false;
  if (!std::equal(tracks_.begin(), tracks_.end() - 1, previous.tracks_.begin())) return false;
  const Track& now = *tracks_.back();
  const Track& before = *previous.tracks_.back();
  const auto old_size = before.entries.size();
  if (now.origin != before.origin || now.starts != before.starts) return false;
  if (now.entries.size() <= old_size || now.ascends_from > old_size) return false;
  const auto first_new_step = now.entries.at(old_size).step;
  return std::ranges::all_of(previous.tracks_, [&](const auto& track) { return track->highest_step < first_new_step; });
}

std::span<const SeriesRef> StoredRun::series_of(std::string_view plugin) const {
  return std::ranges::equal_range(series, plugin, {},
                                  [](const SeriesRef& one) -> std::string_view { return one->metadata().plugin; });
}

std::span<const SeriesRef> StoredRun::series_of(std::string_view plugin, std::string_view tag) const {
  using Key = std::pair<std::string_view, std::string_view>;
  return std::ranges::equal_range(series, Key(plugin, tag), {}, [](const SeriesRef& one) {
    return Key(one->metadata().plugin, one->metadata().tag);
  });
}

RunDraft assemble_run(std::string name, std::string directory, Files files, const StoredRun* previous) {
  RunDraft draft{.run = {.name = std::move(name), .directory = std::move(directory)}};
  std::vector<std::size_t> files_with_starts;
  for (std::size_t index = 0; index < files.size(); ++index) {
    add_file_facts(draft.run, *files[index]);
    if (files[index]->starts_alone) files_with_starts.push_back(index);
  }
  const auto tracks = sorted_tracks(files);
  for (auto first = tracks.begin(); first != tracks.end();) {
    const auto last = std::find_if(first, tracks.end(), [&](const PlacedTrack& placed) {
      return placed.tag != first->tag || placed.plugin != first->plugin;
    });
    const std::span own(std::exchange(first, last), last);
    add_series(draft, own, with_foreign_starts(own, files, files_with_starts), previous);
  }
  if (previous == nullptr || previous->series.size() != draft.run.series.size()) draft.has_other_tags = true;
  return draft;
}

}  // namespace runboard::host
