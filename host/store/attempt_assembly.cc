#include "host/store/attempt_assembly.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace runboard::host {
namespace {

// A track that a series gains or loses. One that has grown is both.
struct TrackChange {
  const MetadataRef* series;
  const TrackRef* track;
  std::uint32_t file;
  std::int32_t precedence;
  bool is_gained;
};

using TrackChanges = std::span<const TrackChange>;

// The metadata whose key is that of the track's series, or null if it belongs to none.
const MetadataRef* series_of(const Track& track, const Labels& labels) {
  if (track.entries.empty()) return nullptr;
  const Metadata& own = *track.metadata;
  if (!own.plugin.empty()) return &track.metadata;
  if (const auto found = labels.find({own.tag, own.kind}); found != labels.end()) return &found->second;
  // An unlabelled number was kept both as a scalar and as a tensor. One of the two is enough.
  return own.kind == Kind::kScalars || labels.contains({own.tag, Kind::kScalars}) ? nullptr : &track.metadata;
}

void add_changes(std::span<const TrackRef> before, const FileContents& contents, std::size_t file, const Labels& labels,
                 std::vector<TrackChange>& changes) {
  std::span<const TrackRef> now = contents.tracks;
  const auto take = [&](std::span<const TrackRef>& tracks, bool is_gained) {
    if (const MetadataRef* series = series_of(*tracks.front(), labels)) {
      changes.push_back({series, &tracks.front(), static_cast<std::uint32_t>(file), contents.precedence, is_gained});
    }
    tracks = tracks.subspan(1);
  };
  while (!before.empty() || !now.empty()) {
    if (!before.empty() && !now.empty() && before.front() == now.front()) {
      before = before.subspan(1);
      now = now.subspan(1);
    } else if (now.empty() || (!before.empty() && precedes(*before.front()->metadata, *now.front()->metadata))) {
      take(before, false);
    } else {
      take(now, true);
    }
  }
}

// Comparing addresses is much quicker than comparing tags, so a million tracks are first gathered by their metadata.
std::vector<TrackChanges> sorted_by_series(std::vector<TrackChange>& changes) {
  const auto address_of = [](const TrackChange& change) { return change.series->get(); };
  std::ranges::sort(changes, {}, address_of);
  std::vector<TrackChanges> groups;
  for (auto first = changes.begin(); first != changes.end();) {
    const auto last = std::ranges::upper_bound(first, changes.end(), address_of(*first), {}, address_of);
    groups.emplace_back(std::exchange(first, last), last);
  }
  std::ranges::sort(groups, {}, [](const TrackChanges& group) { return (*group.front().series)->key(); });
  return groups;
}

// In a file that has both, the unlabelled entries came before the first labelled one.
auto order_of(const FileTrack& each) { return std::pair(each.file, !each.track->metadata->plugin.empty()); }

std::vector<FileTrack> changed_tracks(const StoredSeries* before, std::span<const TrackChanges> groups) {
  std::vector<FileTrack> gained;
  std::vector<const Track*> lost;
  for (const TrackChanges& group : groups) {
    for (const TrackChange& change : group) {
      if (change.is_gained)
        gained.push_back({.track = *change.track, .file = change.file, .precedence = change.precedence});
      if (!change.is_gained) lost.push_back(change.track->get());
    }
  }
  std::ranges::sort(gained, {}, order_of);
  if (before == nullptr) return gained;
  std::ranges::sort(lost);
  std::vector<FileTrack> tracks;
  tracks.reserve(before->input().tracks.size() - lost.size() + gained.size());
  std::ranges::copy_if(before->input().tracks, std::back_inserter(tracks),
                       [&](const FileTrack& each) { return !std::ranges::binary_search(lost, each.track.get()); });
  const auto middle = tracks.insert(tracks.end(), gained.begin(), gained.end());
  std::ranges::inplace_merge(tracks, middle, {}, order_of);
  return tracks;
}

class SeriesAssembler {
 public:
  SeriesAssembler(StoredAttempt& attempt, std::span<const ListedSeries> before, RunDraft& draft)
      : attempt_(&attempt), before_(before), draft_(&draft) {
    attempt.series.reserve(before.size());
  }

  // The changes to one series. Series come in their order.
  void apply(std::span<const TrackChanges> groups) {
    const MetadataRef& label = *groups.front().front().series;
    const auto found = std::ranges::lower_bound(before_, label->key(), {},
                                                [](const ListedSeries& one) { return one->metadata().key(); });
    keep(static_cast<std::size_t>(found - before_.begin()));
    const bool is_known = !before_.empty() && before_.front()->metadata().key() == label->key();
    const StoredSeries* previous = is_known ? before_.front().latest.get() : nullptr;
    if (is_known) before_ = before_.subspan(1);

    auto tracks = changed_tracks(previous, groups);
    if (tracks.empty()) {
      draft_->has_other_tags = true;
      return;
    }
    const auto labelled = std::ranges::find_if(tracks, [](const FileTrack& each) { return order_of(each).second; });
    MetadataRef metadata =
        labelled != tracks.end() ? labelled->track->metadata : *series_of(*tracks.front().track, draft_->run.labels);
    add(std::move(metadata), std::move(tracks), previous);
  }

  void finish() { keep(before_.size()); }

 private:
  void keep(std::size_t count) {
    for (const ListedSeries& series : before_.first(count)) {
      if (series->input().resumes == attempt_->resumes) {
        attempt_->series.push_back(series);
      } else {
        add(series->shared_metadata(), series->input().tracks, series.latest.get());
      }
    }
    before_ = before_.subspan(count);
  }

  void add(MetadataRef metadata, std::vector<FileTrack> tracks, const StoredSeries* previous) {
    if (previous == nullptr || previous->shared_metadata() != metadata) draft_->has_other_tags = true;
    auto series = std::make_shared<StoredSeries>(
        std::move(metadata), SeriesInput{.tracks = std::move(tracks), .resumes = attempt_->resumes}, previous);
    draft_->changed_series.push_back(series.get());
    attempt_->series.push_back({.latest = std::move(series)});
  }

  StoredAttempt* attempt_;
  std::span<const ListedSeries> before_;  // Those that are still to be passed.
  RunDraft* draft_;
};

void add_series(StoredAttempt& attempt, const StoredAttempt* previous, RunDraft& draft) {
  std::vector<TrackChange> changes;
  for (std::size_t file = 0; file < attempt.files.size(); ++file) {
    const FileContents* before =
        previous != nullptr && file < previous->files.size() ? previous->files[file].get() : nullptr;
    if (before == attempt.files[file].get()) continue;
    add_changes(before != nullptr ? before->tracks : std::span<const TrackRef>(), *attempt.files[file], file,
                draft.run.labels, changes);
  }
  const auto groups = sorted_by_series(changes);
  const auto key_of = [](const TrackChanges& group) { return (*group.front().series)->key(); };
  SeriesAssembler assembler(attempt, previous != nullptr ? previous->series : std::span<const ListedSeries>(), draft);
  for (auto first = groups.begin(); first != groups.end();) {
    const auto last = std::find_if(first + 1, groups.end(),
                                   [&](const TrackChanges& group) { return key_of(group) != key_of(*first); });
    assembler.apply({std::exchange(first, last), last});
  }
  assembler.finish();
}

}  // namespace

Labels find_labels(std::span<const FileRef> files) {
  Labels labels;
  std::vector<std::string_view> tags;
  for (const FileRef& file : files) {
    if (!file->has_unlabelled) continue;
    for (const TrackRef& track : file->tracks) {
      if (track->metadata->plugin.empty()) tags.push_back(track->metadata->tag);
    }
  }
  std::ranges::sort(tags);
  tags.erase(std::ranges::unique(tags).begin(), tags.end());
  for (const std::string_view tag : tags) {
    for (const FileRef& file : files) {
      for (const TrackRef& track : file->tracks_of(tag)) {
        if (track->metadata->plugin.empty() || track->entries.empty()) continue;
        labels.try_emplace({std::string(tag), track->metadata->kind}, track->metadata);
      }
    }
  }
  return labels;
}

std::shared_ptr<const StoredAttempt> assemble_attempt(std::span<const FileRef> files,
                                                      const std::shared_ptr<const StoredAttempt>& previous,
                                                      RunDraft& draft) {
  if (previous && std::ranges::equal(previous->files, files)) return previous;
  auto attempt = std::make_shared<StoredAttempt>();
  attempt->files.assign(files.begin(), files.end());
  // A writer that was opened and never used is no sign of life of the attempt before it.
  std::vector<FileRef> used;
  std::ranges::copy_if(files, std::back_inserter(used), [](const FileRef& file) { return !file->tracks.empty(); });
  if (used.empty()) used = attempt->files;
  for (const FileRef& file : used) attempt->start_time = std::min(attempt->start_time, file->earliest_time);
  attempt->last_time = last_time_of(used);
  auto resumes = find_resumes(files);
  const bool has_same_resumes = previous && *previous->resumes == resumes;
  attempt->resumes = has_same_resumes ? previous->resumes : std::make_shared<const Resumes>(std::move(resumes));
  add_series(*attempt, previous.get(), draft);
  draft.changed_attempts.push_back(attempt.get());
  return attempt;
}

}  // namespace runboard::host
