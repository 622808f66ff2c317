// Reads the points of series that a source answers for on demand. Each function throws if the source fails.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "host/store/series.h"

namespace runboard::host {

// Takes points of one role, and returns RUNBOARD_OK if it wants more.
using TakePoints = std::function<runboard_status(const runboard_point*, std::size_t, std::int32_t role)>;

[[nodiscard]] std::uint64_t seek_on_demand(const OnDemandSeries& series, std::int64_t step);

// As read() in runboard_attempts, but of one attempt.
[[nodiscard]] runboard_status read_on_demand(const StoredSeries& series, runboard_selection selection,
                                             const TakePoints& take);

// While it exists, its thread's reads of these selections are answered from it. It passes over other series.
class Prefetched {
 public:
  Prefetched(std::span<const StoredSeries* const> series, std::span<const runboard_selection> selections);
  Prefetched(const Prefetched&) = delete;
  Prefetched& operator=(const Prefetched&) = delete;
  ~Prefetched();

  // Nothing unless it has all of the selection, which must end within the series.
  [[nodiscard]] std::optional<std::span<const runboard_point>> find(const OnDemandSeries& series,
                                                                    const runboard_selection& selection) const;

 private:
  struct Answer {
    runboard_selection selection;
    std::vector<runboard_point> points{};
  };

  std::map<const OnDemandSeries*, Answer> answers_;
  const Prefetched* outer_ = nullptr;
};

}  // namespace runboard::host
