#include "host/modules/on_demand_reads.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "runboard/interop.h"

namespace runboard::host {
namespace {

const Prefetched*& innermost_prefetched() {
  thread_local const Prefetched* prefetched = nullptr;
  return prefetched;
}

std::optional<std::uint64_t> count_among(const OnDemandSeries& series, std::int32_t points) {
  if (points == RUNBOARD_CURRENT) return series.current_count;
  if (points == RUNBOARD_REPEATED) return series.census.repeated_count;
  if (points == RUNBOARD_SUPERSEDED) return series.census.superseded_count;
  if (points != RUNBOARD_WRITTEN) return std::nullopt;
  return std::accumulate(series.file_counts.begin(), series.file_counts.end(), std::uint64_t{0});
}

runboard_selection cut_to(runboard_selection selection, std::uint64_t size) {
  selection.first = std::min(selection.first, size);
  selection.count = std::min(selection.count, size - selection.first);
  return selection;
}

// `take` is given the place of the read, and then the arguments of TakePoints.
runboard_status ask_source(const runboard_on_demand_source& source, std::span<const runboard_on_demand_read> reads,
                           const auto& take) {
  runboard_status of_taker = RUNBOARD_OK;
  Visitor visitor([&](std::size_t read, const runboard_point* points, std::size_t count, std::int32_t role) {
    of_taker = take(read, points, count, role);
    if (of_taker != RUNBOARD_OK) throw std::runtime_error("no more points are wanted");
  });
  runboard_error error{};
  const auto status = source.read(source.self, reads.data(), reads.size(), &decltype(visitor)::call, &visitor, &error);
  if (of_taker != RUNBOARD_OK) return of_taker;
  visitor.rethrow();
  if (status != RUNBOARD_OK) throw std::runtime_error(message_of(error));
  return RUNBOARD_OK;
}

runboard_status read_one(const OnDemandSeries& series, const runboard_selection& selection, std::uint64_t file,
                         const TakePoints& take) {
  if (selection.count == 0) return RUNBOARD_OK;
  const runboard_on_demand_read read{.series_id = series.id, .selection = selection, .file = file};
  return ask_source(*series.source, {&read, 1}, [&](std::size_t /*read*/, auto... chunk) { return take(chunk...); });
}

runboard_status read_files(const OnDemandSeries& series, runboard_selection selection, const TakePoints& take) {
  for (std::size_t file = 0; file < series.file_counts.size(); ++file) {
    const auto part = cut_to(selection, series.file_counts[file]);
    if (const auto status = read_one(series, part, file, take); status != RUNBOARD_OK) return status;
    selection.first -= part.first;
    selection.count -= part.count;
  }
  return RUNBOARD_OK;
}

}  // namespace

std::uint64_t seek_on_demand(const OnDemandSeries& series, std::int64_t step) {
  std::uint64_t count = 0;
  runboard_error error{};
  if (series.source->seek(series.source->self, series.id, step, &count, &error) != RUNBOARD_OK)
    throw std::runtime_error(message_of(error));
  return std::min(count, series.current_count);  // The source may know of more points by now.
}

runboard_status read_on_demand(const StoredSeries& series, runboard_selection selection, const TakePoints& take) {
  const OnDemandSeries& known = *series.on_demand();
  const auto size = count_among(known, selection.points);
  if (!size) return RUNBOARD_INVALID;
  selection = cut_to(selection, *size);
  if (selection.points == RUNBOARD_WRITTEN) return read_files(known, selection, take);
  const Prefetched* prefetched = innermost_prefetched();
  if (const auto points = prefetched != nullptr ? prefetched->find(known, selection) : std::nullopt)
    return points->empty() ? RUNBOARD_OK : take(points->data(), points->size(), RUNBOARD_CURRENT);
  return read_one(known, selection, 0, take);
}

Prefetched::Prefetched(std::span<const StoredSeries* const> series, std::span<const runboard_selection> selections) {
  struct Batch {
    std::vector<runboard_on_demand_read> reads;
    std::vector<Answer*> answers;
  };
  std::map<const runboard_on_demand_source*, Batch> batches;
  for (std::size_t index = 0; index < series.size(); ++index) {
    const OnDemandSeries* known = series[index]->on_demand();
    if (known == nullptr || selections[index].points != RUNBOARD_CURRENT) continue;
    if (series[index]->metadata().kind != Kind::kScalars && selections[index].bucket_steps != 0) continue;
    const auto selection = cut_to(selections[index], known->current_count);
    const auto [answer, is_new] = answers_.try_emplace(known, selection);
    if (!is_new || selection.count == 0) continue;
    batches[known->source].reads.push_back({.series_id = known->id, .selection = selection, .file = 0});
    batches[known->source].answers.push_back(&answer->second);
  }
  for (const auto& [source, batch] : batches) {
    const auto keep = [&](std::size_t read, const runboard_point* points, std::size_t count, std::int32_t /*role*/) {
      auto& kept = batch.answers.at(read)->points;
      kept.insert(kept.end(), points, points + count);
      return RUNBOARD_OK;
    };
    std::ignore = ask_source(*source, batch.reads, keep);
  }
  outer_ = std::exchange(innermost_prefetched(), this);
}

Prefetched::~Prefetched() { innermost_prefetched() = outer_; }

std::optional<std::span<const runboard_point>> Prefetched::find(const OnDemandSeries& series,
                                                                const runboard_selection& selection) const {
  const auto found = answers_.find(&series);
  if (found == answers_.end() || selection.points != RUNBOARD_CURRENT) return std::nullopt;
  const auto& [held, points] = found->second;
  if (held.bucket_steps != selection.bucket_steps) return std::nullopt;
  if (held.first == selection.first && held.count == selection.count) return points;
  const bool is_within =
      selection.first >= held.first && selection.first + selection.count <= held.first + points.size();
  if (held.bucket_steps != 0 || !is_within) return std::nullopt;
  return std::span(points).subspan(selection.first - held.first, selection.count);
}

}  // namespace runboard::host
