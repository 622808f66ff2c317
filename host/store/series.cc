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

std::uint64_t StoredSeries::unchanged_since(std::uint64_t version) const {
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
