// Results over all points of a series, kept up to date at the cost of its new points alone.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "runboard/data.h"
#include "runboard/host.h"

namespace runboard {

// Ranks that write side by side keep replacing a series' last points. With kKept, a copy of the state from before those
// spares starting afresh each time.
enum class Checkpoint : std::uint8_t { kNone, kKept };

// restore() is given what saved() returned, and returns whether it could use that.
template <typename State>
concept Saveable = requires(State state, std::string_view bytes) {
  { std::as_const(state).saved() } -> std::same_as<std::string>;
  { state.restore(bytes) } -> std::same_as<bool>;
};

// Keeps a default-constructible State for each series that it is asked about. Safe from any thread.
template <typename State, Checkpoint kCheckpoint = Checkpoint::kNone>
class SeriesFolds {
 public:
  SeriesFolds() = default;
  // The states of long series then outlast the process, in the cache. A change to what they mean needs another `name`.
  SeriesFolds(Host host, std::string name)
    requires Saveable<State>
      : host_(host), name_(std::move(name)) {}

  // Calls `add(State&, const Point&)` for each current point that the state has not had, and returns
  // `read(const State&)`. If points that it has had have changed, the state starts afresh.
  auto with(const Series& series, const auto& add, const auto& read) {
    const auto slot = slot_of(series);
    const std::scoped_lock lock(slot->mutex);
    // A request with an older snapshot may see fewer points than the state has had.
    const auto sound = slot->epoch == series.epoch() ? series.size() : series.unchanged_since(slot->version);
    slot->epoch = series.epoch();
    slot->version = series.version();
    if (slot->checkpoint && sound < slot->checkpoint->count) slot->checkpoint.reset();
    if (sound < slot->latest.count) slot->go_back(series, sound, add);
    if constexpr (Saveable<State>) {
      if (slot->latest.count == 0) load(series, *slot);
    }
    slot->latest.advance(series, series.size(), add);
    if constexpr (Saveable<State>) save(series, *slot);
    return read(std::as_const(slot->latest.state));
  }

  // Frees the states of runs that are gone.
  void drop_removed(const Snapshot& snapshot) {
    std::set<std::uint64_t> existing;
    for (const Attempt& attempt : snapshot.attempts()) existing.insert(attempt.id);
    const std::scoped_lock lock(mutex_);
    std::erase_if(runs_, [&](const auto& run) { return !existing.contains(run.first); });
  }

 private:
  struct Progress {
    void advance(const Series& series, std::uint64_t end, const auto& add) {
      if (count >= end) return;
      series.for_each({.first = count, .count = end - count}, [&](const Point& point) {
        add(state, point);
        ++count;
      });
    }

    std::uint64_t count = 0;
    State state{};
  };

  struct Slot {
    // To a state that has had at most the first `sound` points.
    void go_back(const Series& series, std::uint64_t sound, const auto& add) {
      const auto depth = std::exchange(latest, {}).count - sound;
      if constexpr (kCheckpoint == Checkpoint::kKept) {
        if (sound == 0) return;
        margin = std::max(margin, 2 * depth);
        if (!checkpoint) checkpoint = std::make_unique<Progress>();
        checkpoint->advance(series, sound - std::min(sound, margin), add);
        latest = *checkpoint;
      }
    }

    std::mutex mutex;
    std::uint64_t epoch = 0;
    std::uint64_t version = 0;
    Progress latest;
    std::unique_ptr<Progress> checkpoint;
    std::uint64_t saved_count = 0;
    std::uint64_t margin = 0;  // Twice as far as a change has reached back.
  };

  // Fewer points are read sooner than a file is.
  static constexpr std::uint64_t kPointsWorthSaving = 8192;

  void load(const Series& series, Slot& slot) const {
    slot.saved_count = 0;
    if (!host_ || series.size() < kPointsWorthSaving) return;
    Visitor take([&](std::uint64_t count, runboard_str bytes) {
      Progress saved{.count = count};
      if (saved.state.restore(view(bytes))) slot.latest = std::move(saved);
    });
    host_->table<runboard_results>(RUNBOARD_RESULTS_ID)
        .load(host_->handle(), series.handle(), str(name_), &decltype(take)::call, &take);
    take.rethrow();
    slot.saved_count = slot.latest.count;
  }

  void save(const Series& series, Slot& slot) const {
    if (!host_ || slot.latest.count < slot.saved_count + kPointsWorthSaving) return;
    slot.saved_count = slot.latest.count;
    host_->table<runboard_results>(RUNBOARD_RESULTS_ID)
        .save(host_->handle(), series.handle(), str(name_), slot.saved_count, str(slot.latest.state.saved()));
  }

  std::shared_ptr<Slot> slot_of(const Series& series) {
    const std::scoped_lock lock(mutex_);
    auto& slot = runs_[series.run_id()][{std::string(series.plugin()), std::string(series.tag())}];
    if (!slot) slot = std::make_shared<Slot>();
    return slot;
  }

  std::optional<Host> host_;
  std::string name_;
  std::mutex mutex_;
  // By run, then by plugin and tag.
  std::map<std::uint64_t, std::map<std::pair<std::string, std::string>, std::shared_ptr<Slot>>> runs_;
};

}  // namespace runboard
