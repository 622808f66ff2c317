#include "host/store/history.h"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "host/store/sorted_entries.h"

namespace runboard::host {
namespace {

// The current entries of the file that is being replayed.
class OwnEntries {
 public:
  [[nodiscard]] bool ends_before(std::int64_t step) const {
    return in_order_.ends_before(step) && (stragglers_.empty() || stragglers_.rbegin()->first < step);
  }

  [[nodiscard]] bool contains(std::int64_t step) const {
    return !ends_before(step) && (in_order_.contains(step) || stragglers_.contains(step));
  }

  void append(const BlockRef& block) { in_order_.append(block); }

  void insert(const Entry& entry) {
    if (in_order_.ends_before(entry.step)) {
      in_order_.append(entry);
    } else {
      stragglers_.emplace(entry.step, entry);
    }
  }

  SortedEntries split_off(std::int64_t step) {
    SortedEntries late;
    for (auto found = stragglers_.lower_bound(step); found != stragglers_.end(); found = stragglers_.erase(found)) {
      late.append(found->second);
    }
    SortedEntries rest = in_order_.split_off(step);
    rest.merge(late);
    return rest;
  }

  SortedEntries take_all() {
    if (stragglers_.empty()) return std::exchange(in_order_, {});
    return split_off(std::numeric_limits<std::int64_t>::min());
  }

 private:
  SortedEntries in_order_;
  std::map<std::int64_t, Entry> stragglers_;  // Kept apart, so that any order of arrival costs O(log n) an entry.
};

// The current entries of the files before it. Merging each file into all the others would cost files × entries where
// many workers write side by side, so only layers of equally many files are merged.
class EarlierEntries {
 public:
  void add(SortedEntries file) {
    layers_.push_back(std::move(file));
    for (auto carry = ++files_; carry % 2 == 0; carry /= 2) {
      layers_[layers_.size() - 2].merge(layers_.back());
      layers_.pop_back();
    }
  }

  [[nodiscard]] bool ends_before(std::int64_t step) const {
    return std::ranges::all_of(layers_, [step](const SortedEntries& layer) { return layer.ends_before(step); });
  }

  SortedEntries split_off(std::int64_t step) {
    SortedEntries rest;
    for (SortedEntries& layer : layers_) rest.merge(layer.split_off(step));
    return rest;
  }

  SortedEntries take_all() {
    SortedEntries all;
    for (const SortedEntries& layer : std::exchange(layers_, {})) all.merge(layer);
    return all;
  }

 private:
  std::vector<SortedEntries> layers_;  // Oldest first.
  std::uint64_t files_ = 0;
};

class Replay {
 public:
  void play(const Track& track) {
    std::uint64_t position = 0;
    for (const Start& start : track.starts) {
      play_entries(track, std::exchange(position, start.position), start.position);
      restart(start.step, start.wall_time);
    }
    play_entries(track, position, track.entries.size());
    earlier_.add(own_.take_all());
    latest_time_ = std::max(latest_time_, track.latest_time);
  }

  History finish() && {
    ColumnBuilder current;
    earlier_.take_all().append_to(current);
    return {.current = current.snapshot(), .superseded = superseded_.snapshot(), .restarts = std::move(restarts_)};
  }

 private:
  void play_entries(const Track& track, std::uint64_t first, std::uint64_t last) {
    if (first == last) return;
    if (first == 0) {
      if (const Entry entry = track.entries.at(0); entry.wall_time > latest_time_) restart(entry.step, entry.wall_time);
    }
    track.entries.for_each_part(first, last, [this](const BlockRef& block, auto begin, auto end, auto /*position*/) {
      if (end - begin == block->size() && block->is_ascending() && own_.ends_before(block->first_step())) {
        own_.append(block);
        entries_since_restart_ += block->size();
      } else {
        for (; begin < end; ++begin) play_entry(block->at(begin));
      }
      return true;
    });
  }

  void play_entry(const Entry& entry) {
    if (own_.contains(entry.step)) {
      const bool is_repeat = is_last_step(entry.step);
      restart(entry.step, entry.wall_time);
      if (is_repeat) count_as_repeat();
    }
    own_.insert(entry);
    ++entries_since_restart_;
  }

  [[nodiscard]] bool is_last_step(std::int64_t step) const {
    return step == std::numeric_limits<std::int64_t>::max() ||
           (own_.ends_before(step + 1) && earlier_.ends_before(step + 1));
  }

  void restart(std::int64_t step, double wall_time) {
    SortedEntries undone = earlier_.split_off(step);
    undone.merge(own_.split_off(step));
    // Not worth a mark: a job's first start, the first entry after a Start, and a new file for each evaluation.
    if (std::exchange(entries_since_restart_, 0) < 2 && undone.empty()) return;
    const auto first = superseded_.size();
    undone.append_to(superseded_);
    restarts_.push_back(
        {.step = step, .wall_time = wall_time, .first = first, .count = superseded_.size() - first, .repeats = 0});
  }

  // Whoever logs without a step writes step 0 a million times. That is told as one event.
  void count_as_repeat() {
    restarts_.back().repeats = 1;
    if (restarts_.size() < 2) return;
    auto& before = restarts_[restarts_.size() - 2];
    if (before.repeats == 0 || before.step != restarts_.back().step) return;
    ++before.repeats;
    ++before.count;
    restarts_.pop_back();
  }

  EarlierEntries earlier_;
  OwnEntries own_;
  double latest_time_ = kBeforeAllTime;  // In the earlier files.
  std::uint64_t entries_since_restart_ = 0;
  ColumnBuilder superseded_;
  std::vector<runboard_restart> restarts_;
};

}  // namespace

History replay(std::span<const TrackRef> tracks) {
  if (tracks.size() == 1 && tracks.front()->starts.empty() && tracks.front()->ascends_from == 0) {
    return {.current = tracks.front()->entries, .superseded = {}, .restarts = {}};
  }
  Replay replay;
  for (const TrackRef& track : tracks) replay.play(*track);
  return std::move(replay).finish();
}

}  // namespace runboard::host
