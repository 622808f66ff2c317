#include "host/store/copies.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "host/store/renaming.h"
#include "runboard/detail/copy_rule.h"

namespace runboard::host {
namespace {

constexpr std::uint64_t kProbes = 8;
// Two formats of one attempt are last written within this time of each other.
constexpr double kSecondsBetweenFormats = 600;
// Beyond so many pairs of tags, a copy is known only by its own tag.
constexpr std::size_t kMostPairs = 250'000;

// Calls `visit` with each part of the track whose steps do not descend.
void for_each_stretch(const Track& track, const auto& visit) {
  std::uint64_t first = 0;
  for (const auto descent : track.details().descents)
    visit(track.entries.slice(std::exchange(first, descent), descent));
  visit(track.entries.slice(first));
}

// The entries of one tag in the better formats.
class Original {
 public:
  void add(const Track& track) {
    metadata_ = track.metadata.get();
    for_each_stretch(track, [this](const Column& stretch) {
      stretches_.push_back(stretch);
      lowest_ = std::min(lowest_, stretch.front().step);
      highest_ = std::max(highest_, stretch.back().step);
      size_ += stretch.size();
    });
  }

  [[nodiscard]] const Metadata& metadata() const { return *metadata_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] Column within_range(const Column& stretch) const {
    return stretch.slice(stretch.count_before(lowest_), stretch.count_up_to(highest_));
  }
  [[nodiscard]] Column before_range(const Column& stretch) const {
    return stretch.slice(0, stretch.count_before(lowest_));
  }
  [[nodiscard]] Column after_range(const Column& stretch) const { return stretch.slice(stretch.count_up_to(highest_)); }

  [[nodiscard]] bool has_step(std::int64_t step) const {
    return std::ranges::any_of(
        stretches_, [step](const Column& each) { return each.count_before(step) != each.count_up_to(step); });
  }

  [[nodiscard]] bool has_point(const Entry& entry) const {
    bool found = false;
    for (const Column& each : stretches_) {
      each.slice(each.count_before(entry.step), each.count_up_to(entry.step)).for_each([&](const Entry& own) {
        found = found || detail::is_about_equal(own.value(), entry.value());
        return !found;
      });
    }
    return found;
  }

 private:
  const Metadata* metadata_ = nullptr;
  std::vector<Column> stretches_;
  std::int64_t lowest_ = INT64_MAX;
  std::int64_t highest_ = INT64_MIN;
  std::uint64_t size_ = 0;
};

using Originals = std::map<Metadata::Key, Original>;

Originals originals_of(const AttemptFiles& attempt) {
  Originals originals;
  for (const FileRef& file : attempt) {
    for (const TrackRef& track : file->tracks) {
      if (!track->entries.empty()) originals[track->metadata->key()].add(*track);
    }
  }
  return originals;
}

detail::Agreement agreement_of(const Track& track, const Original& original) {
  detail::Agreement agreement;
  if (track.metadata->kind != Kind::kScalars) return agreement;
  const Column shared = original.within_range(track.first_stretch());
  const auto count = std::min(shared.size(), kProbes);
  for (std::uint64_t probe = 0; probe < count; ++probe) {
    const Entry entry = shared.at(count == 1 ? 0 : probe * (shared.size() - 1) / (count - 1));
    if (original.has_step(entry.step)) agreement.add(entry.value(), shared.front().value(), original.has_point(entry));
  }
  return agreement;
}

// The same tag, or else one with the same values under another name, as "ray/tune/loss" for "loss".
const Original* original_of(const Track& track, const Originals& originals, bool compares_all) {
  if (const auto same = originals.find(track.metadata->key()); same != originals.end()) return &same->second;
  if (!compares_all) return nullptr;
  for (const auto& [key, original] : originals) {
    const auto& [plugin, tag, kind] = key;
    if (plugin != track.metadata->plugin || kind != Kind::kScalars) continue;
    if (agreement_of(track, original).shows_a_copy(track.metadata->tag, tag)) return &original;
  }
  return nullptr;
}

// The entries at steps that the original lacks, or null if there are none.
TrackRef uncovered(const TrackRef& track, const Original& original) {
  ColumnBuilder entries;
  for_each_stretch(*track, [&](const Column& stretch) {
    entries.append(original.before_range(stretch));
    // Most copies have no more points than the original, and then they need not be read.
    if (const Column within = original.within_range(stretch); within.size() > original.size()) {
      within.for_each([&](const Entry& entry) {
        if (!original.has_step(entry.step)) entries.append(entry);
        return true;
      });
    }
    entries.append(original.after_range(stretch));
  });
  if (entries.size() == 0) return nullptr;
  // The tracks of one origin only ever grow, and this one may shrink.
  Track rest{.origin = std::make_shared<const TrackOrigin>(*track->origin), .metadata = track->metadata};
  rest.grow(std::move(entries).finish());
  return std::make_shared<const Track>(std::move(rest));
}

std::string tag_apart(const Track& track) {
  const auto* file = std::get_if<FileOrigin>(track.origin.get());
  return (file != nullptr ? file->path.name() : "other") + '/' + track.metadata->tag;
}

FileRef supplement(const FileContents& file, const Originals& originals) {
  const bool compares_all = file.tracks.size() * originals.size() <= kMostPairs;
  TracksByKey kept;
  for (TrackRef track : file.tracks) {
    const Original* original = track->entries.empty() ? nullptr : original_of(*track, originals, compares_all);
    if (original != nullptr && agreement_of(*track, *original).differs()) {
      // Another quantity of the same name, or the same against another counter.
      track = renamed(*track, {.tag = tag_apart(*track)});
    } else if (original != nullptr) {
      const Metadata& wanted = original->metadata();
      track = uncovered(track, *original);
      if (track && wanted.tag != track->metadata->tag) track = renamed(*track, {.tag = wanted.tag});
    }
    if (track) kept.emplace(track->metadata->key(), track);
  }
  auto result = with_tracks(file, kept);
  result->samples.clear();
  return result;
}

// Counts tags.
struct Votes {
  // Two trainings share their constants and their schedules, so what differs says more than what agrees.
  [[nodiscard]] auto merit() const { return std::tuple(agreeing > 0, agreeing > 0 ? -differing : 0, agreeing); }

  int agreeing = 0;
  int differing = 0;
};

Votes votes_on(std::span<const FileRef> files, const Originals& originals) {
  Votes votes;
  for (const FileRef& file : files) {
    const bool compares_all = file->tracks.size() * originals.size() <= kMostPairs;
    for (const TrackRef& track : file->tracks) {
      const Original* original = track->entries.empty() ? nullptr : original_of(*track, originals, compares_all);
      if (original == nullptr) continue;
      const auto agreement = agreement_of(*track, *original);
      if (agreement.agrees()) ++votes.agreeing;
      if (agreement.differs()) ++votes.differing;
    }
  }
  return votes;
}

double last_modified(std::span<const FileRef> files) {
  return std::ranges::max(files, {}, &FileContents::modified)->modified;
}

bool has_samples(std::span<const FileRef> files) {
  return std::ranges::any_of(files, [](const FileRef& file) { return !file->samples.empty(); });
}

}  // namespace

void add_lesser_format(std::vector<AttemptFiles>& attempts, std::span<const FileRef> files) {
  if (!has_samples(attempts.back())) {
    attempts.back().insert(attempts.back().end(), files.begin(), files.end());
    return;
  }
  std::size_t best = 0;
  Votes best_votes;
  for (std::size_t index = 0; index < attempts.size(); ++index) {
    const Votes votes = votes_on(files, originals_of(attempts[index]));
    if (index > 0 && votes.merit() < best_votes.merit()) continue;
    best = index;
    best_votes = votes;
  }

  const double modified = last_modified(files);
  const bool are_snapshots = files.front()->is_snapshot && attempts[best].front()->is_snapshot;
  const bool is_much_later = modified > last_modified(attempts.back()) + kSecondsBetweenFormats;
  if (best_votes.differing > 0 && (are_snapshots || is_much_later)) {
    const auto later = std::ranges::find_if(attempts, [&](const auto& each) { return last_modified(each) > modified; });
    attempts.emplace(later, files.begin(), files.end());
    return;
  }
  const Originals originals = originals_of(attempts[best]);
  for (const FileRef& file : files) attempts[best].push_back(supplement(*file, originals));
}

void insert_supplement(AttemptFiles& attempt, const FileContents& file) {
  const FileRef added = supplement(file, {});
  const Originals originals = originals_of({added});
  for (FileRef& other : attempt) {
    if (other->precedence > file.precedence) other = supplement(*other, originals);
  }
  const auto is_no_better = [&](const FileRef& other) { return other->precedence >= file.precedence; };
  attempt.insert(std::ranges::find_if(attempt, is_no_better), added);
}

}  // namespace runboard::host
