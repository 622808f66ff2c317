#include "host/modules/point_reads.h"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>

#include "host/ingest/tensor_loader.h"
#include "host/modules/on_demand_reads.h"
#include "host/store/bin_landmarks.h"

namespace runboard::host::point_reads {
namespace {

// Gathers entries into the chunks that a visitor is given.
class Chunks {
 public:
  using Deliver = std::function<runboard_status(const runboard_point*, std::size_t)>;

  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): points are written before they are read.
  Chunks(Kind kind, Deliver deliver) : kind_(kind), deliver_(std::move(deliver)) {}

  // Returns whether the visitor wants more.
  bool add(const Entry& entry) {
    if (status_ != RUNBOARD_OK) return false;
    const bool is_scalar = kind_ == Kind::kScalars;
    points_[count_++] = {.step = entry.step,
                         .wall_time = entry.wall_time,
                         .value = is_scalar ? entry.value() : std::numeric_limits<double>::quiet_NaN(),
                         .item = is_scalar ? 0 : entry.payload};
    return count_ < points_.size() || flush() == RUNBOARD_OK;
  }

  void add_all(const Column& column) {
    column.for_each([this](const Entry& entry) { return add(entry); });
  }

  runboard_status flush() {
    if (count_ != 0 && status_ == RUNBOARD_OK) status_ = deliver_(points_.data(), count_);
    count_ = 0;
    return status_;
  }

 private:
  Kind kind_;
  Deliver deliver_;
  runboard_status status_ = RUNBOARD_OK;
  std::size_t count_ = 0;
  std::array<runboard_point, Block::kCapacity> points_;
};

runboard_status read_written(const ListedSeries& series, std::uint64_t first, std::uint64_t last, VisitPoints visit,
                             void* context) {
  Chunks chunks(series->metadata().kind,
                [&](const runboard_point* points, std::size_t count) { return visit(context, points, count); });
  for (const StoredSeries* attempt : series.attempts()) {
    for (const FileTrack& each : attempt->input().tracks) {
      const Column& entries = each.track->entries;
      chunks.add_all(entries.slice(first, last));
      first -= std::min(first, entries.size());
      last -= std::min(last, entries.size());
    }
  }
  return chunks.flush();
}

runboard_status read_from_source(const ListedSeries& series, runboard_selection selection, VisitPoints visit,
                                 void* context) {
  const auto take = [&](const runboard_point* points, std::size_t count, std::int32_t /*role*/) {
    selection.count -= std::min<std::uint64_t>(selection.count, count);
    return visit(context, points, count);
  };
  if (selection.points != RUNBOARD_WRITTEN) return read_on_demand(*series, selection, take);
  for (const StoredSeries* attempt : series.attempts()) {
    if (const auto status = read_on_demand(*attempt, selection, take); status != RUNBOARD_OK) return status;
    for (const auto count : attempt->file_counts()) selection.first -= std::min(selection.first, count);
  }
  return RUNBOARD_OK;
}

const Column* column_of(const History& history, std::int32_t points) {
  if (points == RUNBOARD_CURRENT) return &history.main_line;
  if (points == RUNBOARD_REPEATED) return &history.repeats;
  return points == RUNBOARD_SUPERSEDED ? &history.abandoned : nullptr;
}

// Bins need scalars whose steps do not descend, as they do from one restart's points to the next one's.
bool can_be_binned(const StoredSeries& series, std::int32_t points, std::uint64_t first, std::uint64_t last) {
  if (series.metadata().kind != Kind::kScalars || points == RUNBOARD_WRITTEN) return false;
  if (points != RUNBOARD_SUPERSEDED) return true;
  const runboard_history shown = series.shown_history();
  const std::span restarts(shown.restarts, shown.restart_count);
  const auto next = std::ranges::upper_bound(restarts, first, {}, &runboard_restart::first);
  return next == restarts.end() || next->first >= last;
}

}  // namespace

runboard_status seek(const runboard_series_handle* handle, std::int64_t step, std::uint64_t* count) noexcept {
  return guarded([&] {
    const StoredSeries& series = *listed(handle);
    *count = series.on_demand() != nullptr ? seek_on_demand(*series.on_demand(), step)
                                           : series.history().main_line.count_before(step);
    return RUNBOARD_OK;
  });
}

runboard_status read_any(const runboard_series_handle* handle, const runboard_selection* selection, VisitPoints visit,
                         void* context) noexcept {
  return guarded([&]() -> runboard_status {
    const ListedSeries& series = listed(handle);
    const auto first = selection->first;
    const auto last = first + std::min(selection->count, std::numeric_limits<std::uint64_t>::max() - first);
    if (selection->bucket_steps != 0 && !can_be_binned(*series, selection->points, first, last))
      return RUNBOARD_INVALID;
    if (series->on_demand() != nullptr) return read_from_source(series, *selection, visit, context);
    if (selection->points == RUNBOARD_WRITTEN) return read_written(series, first, last, visit, context);
    const Column* column = column_of(series->history(), selection->points);
    if (column == nullptr) return RUNBOARD_INVALID;
    Chunks chunks(series->metadata().kind,
                  [&](const runboard_point* points, std::size_t count) { return visit(context, points, count); });
    if (selection->bucket_steps == 0) {
      chunks.add_all(column->slice(first, last));
    } else {
      for_each_landmark(column->slice(first, last), selection->bucket_steps,
                        [&](const Entry& entry) { return chunks.add(entry); });
    }
    return chunks.flush();
  });
}

runboard_status read(const runboard_series_handle* handle, const runboard_selection* selection, VisitPoints visit,
                     void* context) noexcept {
  const bool is_known =
      selection->bucket_steps == 0 ? selection->points != RUNBOARD_REPEATED : selection->points == RUNBOARD_CURRENT;
  return is_known ? read_any(handle, selection, visit, context) : RUNBOARD_INVALID;
}

runboard_status read_roles(const runboard_series_handle* handle, std::uint64_t first, std::uint64_t count,
                           runboard_status (*visit)(void*, const runboard_point*, std::size_t, std::int32_t),
                           void* context) noexcept {
  return guarded([&] {
    const StoredSeries& series = *listed(handle);
    if (series.on_demand() != nullptr) {
      return read_on_demand(series, {.points = RUNBOARD_WRITTEN, .first = first, .count = count, .bucket_steps = 0},
                            [&](auto... chunk) { return visit(context, chunk...); });
    }
    std::int32_t gathered = RUNBOARD_CURRENT;
    Chunks chunks(series.metadata().kind, [&](const runboard_point* points, std::size_t size) {
      return visit(context, points, size, gathered);
    });
    series.written_order().for_each(first, first + std::min(count, UINT64_MAX - first),
                                    [&](const Entry& entry, std::int32_t role) {
                                      if (role != gathered) chunks.flush();
                                      gathered = role;
                                      return chunks.add(entry);
                                    });
    return chunks.flush();
  });
}

runboard_status prefetch(const runboard_series_handle* const* handles, const runboard_selection* selections,
                         std::size_t count, runboard_status (*then)(void*), void* context) noexcept {
  return guarded([&] {
    std::vector<const StoredSeries*> series;
    for (const auto* handle : std::span(handles, count)) series.push_back(listed(handle).latest.get());
    const Prefetched prefetched(series, {selections, count});
    return then(context);
  });
}

runboard_status load(const runboard_series_handle* handle, const runboard_point* point, Visit<runboard_tensor> visit,
                     void* context, runboard_error* error) noexcept {
  const Entry entry{.step = point->step, .wall_time = point->wall_time, .payload = point->item};
  return lend_loaded([&] { return load_tensor(listed(handle), entry); }, visit, context, error);
}

}  // namespace runboard::host::point_reads
