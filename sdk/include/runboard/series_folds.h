// Results over all points of a series, kept up to date at the cost of its new points alone.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "runboard/data.h"

namespace runboard {

// Keeps a default-constructible State for each run and tag that it is asked about. Safe from any thread.
template <typename State>
class SeriesFolds {
 public:
  // Calls `add(State&, const Point&)` for each current point that the state has not had, and returns
  // `read(const State&)`. If the series changed other than by growing, the state starts afresh.
  auto with(const Series& series, const auto& add, const auto& read) {
    const auto fold = fold_of(series);
    const std::scoped_lock lock(fold->mutex);
    // A request with an older snapshot may see fewer points than the state has had.
    if (fold->epoch != series.epoch() || fold->count > series.size()) {
      fold->state = State();
      fold->epoch = series.epoch();
      fold->count = 0;
    }
    if (fold->count < series.size()) {
      series.for_each({.first = fold->count}, [&](const Point& point) {
        add(fold->state, point);
        ++fold->count;
      });
    }
    return read(std::as_const(fold->state));
  }

  // Frees the states of runs that are gone.
  void drop_removed(const Snapshot& snapshot) {
    std::set<std::uint64_t> existing;
    for (const Attempt& attempt : snapshot.attempts()) existing.insert(attempt.id);
    const std::scoped_lock lock(mutex_);
    std::erase_if(runs_, [&](const auto& run) { return !existing.contains(run.first); });
  }

 private:
  struct Fold {
    std::mutex mutex;
    std::uint64_t epoch = 0;
    std::uint64_t count = 0;
    State state{};
  };

  std::shared_ptr<Fold> fold_of(const Series& series) {
    const std::scoped_lock lock(mutex_);
    auto& tags = runs_[series.run_id()];
    const auto found = tags.find(series.tag());
    return found != tags.end() ? found->second : tags.emplace(series.tag(), std::make_shared<Fold>()).first->second;
  }

  std::mutex mutex_;
  std::map<std::uint64_t, std::map<std::string, std::shared_ptr<Fold>, std::less<>>> runs_;
};

}  // namespace runboard
