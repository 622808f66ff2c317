// What one attempt logged under one tag. Once the store has published a series, it never changes.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "host/store/history.h"
#include "host/store/on_demand_series.h"
#include "host/store/written_order.h"

namespace runboard::host {

class StoredSeries {
 public:
  // `previous` is the same series in the run's last state, if it had one.
  StoredSeries(MetadataRef metadata, SeriesInput input, const StoredSeries* previous);
  StoredSeries(MetadataRef metadata, OnDemandSeries on_demand, const StoredSeries* previous);

  // Null for most. Otherwise the series has no tracks, and so no history() or written_order().
  [[nodiscard]] const OnDemandSeries* on_demand() const { return on_demand_.get(); }
  [[nodiscard]] const Metadata& metadata() const { return *metadata_; }
  [[nodiscard]] const MetadataRef& shared_metadata() const { return metadata_; }
  [[nodiscard]] const SeriesInput& input() const { return state_->input; }

  // As the SDK's tables give them.
  [[nodiscard]] runboard_history shown_history() const;
  [[nodiscard]] runboard_census census() const;
  [[nodiscard]] std::vector<std::uint64_t> file_counts() const;

  // Worked out on first use, so that loading pays nothing for series that nobody looks at.
  [[nodiscard]] const History& history() const;
  [[nodiscard]] const WrittenOrder& written_order() const;

  // The store's version when the series last changed, and when it last did other than by an append to its main line.
  [[nodiscard]] std::uint64_t version() const { return state_->version; }
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }
  // How many of the main line's first entries are sure to be those that it had at that version of the series.
  [[nodiscard]] std::uint64_t unchanged_since(std::uint64_t version) const;
  // For the store, before any reader can see the series.
  void stamp(std::uint64_t version);

 private:
  struct Kinship {
    std::uint64_t version;
    std::uint64_t unchanged;
  };

  struct State {
    SeriesInput input;
    std::uint64_t version = 0;
    std::once_flag is_replayed{};
    std::once_flag is_ordered{};
    std::unique_ptr<const History> history{};
    std::unique_ptr<const WrittenOrder> written_order{};
    std::vector<Kinship> kin{};  // With the last few states that were replayed before it.
  };

  // The state whose history was worked out last. All states of a series share it, so that each can go on from there.
  struct LatestReplay {
    std::mutex mutex;
    std::shared_ptr<const State> state;
  };

  MetadataRef metadata_;
  std::shared_ptr<State> state_;
  std::shared_ptr<LatestReplay> latest_;  // Null while the series is one ascending track, which needs no work.
  std::unique_ptr<const OnDemandSeries> on_demand_;
  std::uint64_t epoch_ = 0;
};

using SeriesRef = std::shared_ptr<const StoredSeries>;

// A series as a run or an attempt lists it.
struct ListedSeries {
  [[nodiscard]] const StoredSeries* operator->() const { return latest.get(); }
  [[nodiscard]] const StoredSeries& operator*() const { return *latest; }
  // Those of all attempts that it stands for, in their order.
  [[nodiscard]] std::vector<const StoredSeries*> attempts() const;

  SeriesRef latest;
  // In a run's list: the same tag in attempts before the run's latest, if any has it. `latest` may be the last of them.
  std::shared_ptr<const std::vector<SeriesRef>> earlier{};
};

// By plugin, then tag.
using SeriesList = std::vector<ListedSeries>;

[[nodiscard]] std::span<const ListedSeries> series_of(const SeriesList& list, std::string_view plugin);
[[nodiscard]] std::span<const ListedSeries> series_of(const SeriesList& list, std::string_view plugin,
                                                      std::string_view tag);

}  // namespace runboard::host
