#include "host/store/series.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace runboard::host {
namespace {

constexpr std::size_t kMostKin = 32;

}  // namespace

StoredSeries::StoredSeries(MetadataRef metadata, SeriesInput input, const StoredSeries* previous)
    : metadata_(std::move(metadata)), state_(std::make_shared<State>(std::move(input))) {
  const SeriesInput& own = state_->input;
  if (previous != nullptr) {
    latest_ = previous->latest_;
    if (only_appends(own, previous->input())) epoch_ = previous->epoch_;
  }
  const bool is_plain = own.tracks.size() == 1 && own.tracks.front().track->ascends() && own.resumes->empty();
  if (!latest_ && !is_plain) latest_ = std::make_shared<LatestReplay>();
}

StoredSeries::StoredSeries(MetadataRef metadata, OnDemandSeries on_demand, const StoredSeries* previous)
    : metadata_(std::move(metadata)), state_(std::make_shared<State>(SeriesInput())) {
  if (previous != nullptr) {
    const OnDemandSeries& before = *previous->on_demand_;
    const auto recent = std::span(before.earlier).last(std::min(before.earlier.size(), kMostKin - 1));
    on_demand.earlier.assign(recent.begin(), recent.end());
    on_demand.earlier.push_back({previous->version(), before.revision, before.current_count});
    const bool has_same_others = on_demand.census.repeated_count == before.census.repeated_count &&
                                 on_demand.census.superseded_count == before.census.superseded_count;
    if (has_same_others && on_demand.unchanged_since_revision(before.revision) >= before.current_count)
      epoch_ = previous->epoch_;
  }
  on_demand_ = std::make_unique<const OnDemandSeries>(std::move(on_demand));
}

const History& StoredSeries::history() const {
  std::call_once(state_->is_replayed, [this] {
    if (!latest_) {
      state_->history = std::make_unique<const History>(replay(input()));
      return;
    }
    const std::scoped_lock lock(latest_->mutex);
    const auto known = latest_->state;
    try {
      if (known) state_->history = std::make_unique<const History>(replay(input(), known->input, *known->history));
    } catch (const std::runtime_error&) {
      latest_->state = nullptr;  // Its log has been replaced, and the cache has lost its points.
    }
    if (state_->history) {
      const auto recent = std::span(known->kin).last(std::min(known->kin.size(), kMostKin - 1));
      state_->kin.assign(recent.begin(), recent.end());
      state_->kin.push_back({.version = known->version, .unchanged = UINT64_MAX});
      for (Kinship& each : state_->kin) each.unchanged = std::min(each.unchanged, state_->history->unchanged);
    } else {
      state_->history = std::make_unique<const History>(replay(input()));
    }
    latest_->state = state_;
  });
  return *state_->history;
}

const WrittenOrder& StoredSeries::written_order() const {
  std::call_once(state_->is_ordered,
                 [this] { state_->written_order = std::make_unique<const WrittenOrder>(input(), history()); });
  return *state_->written_order;
}

runboard_history StoredSeries::shown_history() const {
  const auto& restarts = on_demand_ ? on_demand_->restarts : history().restarts;
  return {.current_count = on_demand_ ? on_demand_->current_count : history().main_line.size(),
          .restarts = restarts.data(),
          .restart_count = restarts.size()};
}

runboard_census StoredSeries::census() const {
  if (on_demand_) return on_demand_->census;
  return {.repeated_count = history().repeats.size(),
          .superseded_count = history().abandoned.size(),
          .goes_by_order = history().goes_by_order() ? 1 : 0};
}

std::vector<std::uint64_t> StoredSeries::file_counts() const {
  if (on_demand_) return on_demand_->file_counts;
  std::vector<std::uint64_t> counts;
  for (const FileTrack& each : input().tracks) counts.push_back(each.track->entries.size());
  return counts;
}

std::uint64_t StoredSeries::unchanged_since(std::uint64_t version) const {
  if (on_demand_) {
    if (version == state_->version) return on_demand_->current_count;
    const auto then = std::ranges::find(on_demand_->earlier, version, &OnDemandSeries::Earlier::version);
    if (then == on_demand_->earlier.end()) return 0;
    return std::min(then->count, on_demand_->unchanged_since_revision(then->revision));
  }
  const auto size = history().main_line.size();
  if (version == state_->version) return size;
  const auto found = std::ranges::find(state_->kin, version, &Kinship::version);
  return found != state_->kin.end() ? found->unchanged : 0;
}

void StoredSeries::stamp(std::uint64_t version) {
  state_->version = version;
  if (epoch_ == 0) epoch_ = version;
}

std::vector<const StoredSeries*> ListedSeries::attempts() const {
  std::vector<const StoredSeries*> all;
  if (earlier)
    std::ranges::transform(*earlier, std::back_inserter(all), [](const SeriesRef& one) { return one.get(); });
  if (all.empty() || all.back() != latest.get()) all.push_back(latest.get());
  return all;
}

std::span<const ListedSeries> series_of(const SeriesList& list, std::string_view plugin) {
  // Most runs have scalars alone, and each step of a search is a miss in the processor's cache.
  if (!list.empty() && list.front()->metadata().plugin == list.back()->metadata().plugin)
    return list.front()->metadata().plugin == plugin ? list : std::span<const ListedSeries>();
  return std::ranges::equal_range(list, plugin, {},
                                  [](const ListedSeries& one) -> std::string_view { return one->metadata().plugin; });
}

std::span<const ListedSeries> series_of(const SeriesList& list, std::string_view plugin, std::string_view tag) {
  using Key = std::pair<std::string_view, std::string_view>;
  return std::ranges::equal_range(list, Key(plugin, tag), {}, [](const ListedSeries& one) {
    return Key(one->metadata().plugin, one->metadata().tag);
  });
}

}  // namespace runboard::host
