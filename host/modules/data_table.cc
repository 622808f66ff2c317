#include "host/modules/data_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>

#include "host/ingest/tensor_loader.h"
#include "host/modules/running_plugin.h"
#include "host/store/store.h"
#include "runboard/interop.h"

struct runboard_snapshot {
  std::shared_ptr<const runboard::host::StoreSnapshot> state;
};

namespace runboard::host {
namespace {

template <typename Item>
using Visit = runboard_status (*)(void*, const Item*);
using VisitPoints = runboard_status (*)(void*, const runboard_point*, std::size_t);

// NOLINTBEGIN(cppcoreguidelines-pro-type-reinterpret-cast): the handle is opaque, and only ever cast back.
const runboard_series_handle* handle_of(const StoredSeries& series) {
  return reinterpret_cast<const runboard_series_handle*>(&series);
}
const StoredSeries& series_of(const runboard_series_handle* handle) {
  return *reinterpret_cast<const StoredSeries*>(handle);
}
// NOLINTEND(cppcoreguidelines-pro-type-reinterpret-cast)

// Gathers entries into the chunks that a visitor is given.
class Chunks {
 public:
  Chunks(Kind kind, VisitPoints visit, void* context) : kind_(kind), visit_(visit), context_(context) {}

  // These return whether the visitor wants more.
  bool add(const Entry& entry) {
    const bool is_scalar = kind_ == Kind::kScalars;
    points_[count_++] = {.step = entry.step,
                         .wall_time = entry.wall_time,
                         .value = is_scalar ? entry.value() : std::numeric_limits<double>::quiet_NaN(),
                         .item = is_scalar ? 0 : entry.payload};
    return count_ < points_.size() || flush() == RUNBOARD_OK;
  }

  bool add_all(const Column& column, std::uint64_t first, std::uint64_t last) {
    column.for_each_part(first, last, [this](const BlockRef& block, auto begin, auto end, auto /*position*/) {
      while (begin < end && add(block->at(begin))) ++begin;
      return status_ == RUNBOARD_OK;
    });
    return status_ == RUNBOARD_OK;
  }

  runboard_status flush() {
    if (count_ != 0 && status_ == RUNBOARD_OK) status_ = visit_(context_, points_.data(), count_);
    count_ = 0;
    return status_;
  }

 private:
  Kind kind_;
  VisitPoints visit_;
  void* context_;
  runboard_status status_ = RUNBOARD_OK;
  std::size_t count_ = 0;
  std::array<runboard_point, Block::kCapacity> points_{};
};

const runboard_snapshot* open(const runboard_host* host) noexcept {
  return std::make_unique<runboard_snapshot>(RunningPlugin::of(host).services().store->snapshot()).release();
}

void close(const runboard_snapshot* snapshot) noexcept { std::default_delete<const runboard_snapshot>()(snapshot); }

std::uint64_t version_of(const runboard_snapshot* snapshot) noexcept { return snapshot->state->version; }

runboard_status runs(const runboard_snapshot* snapshot, Visit<runboard_run> visit, void* context) noexcept {
  for (const RunRef& run : snapshot->state->runs) {
    const runboard_run shown{.name = str(run->name),
                             .directory = str(run->directory),
                             .id = run->id,
                             .version = run->version,
                             .start_time = run->start_time,
                             .last_time = run->last_time,
                             .damage_count = run->damage_count};
    if (const auto status = visit(context, &shown); status != RUNBOARD_OK) return status;
  }
  return RUNBOARD_OK;
}

runboard_status damage(const runboard_snapshot* snapshot, runboard_str name, Visit<runboard_damage> visit,
                       void* context) noexcept {
  const auto found = snapshot->state->runs_named(view(name));
  if (found.empty()) return RUNBOARD_NOT_FOUND;
  for (const DamagedStretch& stretch : found.front()->damage) {
    const runboard_damage shown{
        .file = str(stretch.file), .reason = str(stretch.reason), .offset = stretch.offset, .length = stretch.length};
    if (const auto status = visit(context, &shown); status != RUNBOARD_OK) return status;
  }
  return RUNBOARD_OK;
}

runboard_series describe(const StoredRun& run, const StoredSeries& series) {
  const Metadata& metadata = series.metadata();
  return {.handle = handle_of(series),
          .run = str(run.name),
          .tag = str(metadata.tag),
          .plugin = str(metadata.plugin),
          .plugin_content = str(metadata.plugin_content),
          .display_name = str(metadata.display_name),
          .description = str(metadata.description),
          .run_id = run.id,
          .version = series.version(),
          .epoch = series.epoch(),
          .kind = metadata.kind == Kind::kScalars ? RUNBOARD_SCALARS : RUNBOARD_TENSORS};
}

std::span<const SeriesRef> candidates(const StoredRun& run, const runboard_query& query) {
  if (run.version <= query.changed_since) return {};
  if (query.plugin.data == nullptr) return run.series;
  return query.tag.data == nullptr ? run.series_of(view(query.plugin))
                                   : run.series_of(view(query.plugin), view(query.tag));
}

runboard_status series(const runboard_snapshot* snapshot, const runboard_query* query, Visit<runboard_series> visit,
                       void* context) noexcept {
  const StoreSnapshot& state = *snapshot->state;
  for (const RunRef& run : query->run.data == nullptr ? std::span(state.runs) : state.runs_named(view(query->run))) {
    for (const SeriesRef& candidate : candidates(*run, *query)) {
      if (candidate->version() <= query->changed_since) continue;
      if (query->tag.data != nullptr && candidate->metadata().tag != view(query->tag)) continue;
      const runboard_series shown = describe(*run, *candidate);
      if (const auto status = visit(context, &shown); status != RUNBOARD_OK) return status;
    }
  }
  return RUNBOARD_OK;
}

// A series is replayed on first use, which takes memory.
runboard_status with_history(const runboard_series_handle* handle, const auto& use) noexcept {
  runboard_error unread;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is only written.
  return status_of(&unread, [&] {
    use(series_of(handle).history());
    return RUNBOARD_OK;
  });
}

runboard_status history(const runboard_series_handle* handle, runboard_history* shown) noexcept {
  return with_history(handle, [shown](const History& found) {
    *shown = {.current_count = found.current.size(),
              .restarts = found.restarts.data(),
              .restart_count = found.restarts.size()};
  });
}

runboard_status seek(const runboard_series_handle* handle, std::int64_t step, std::uint64_t* count) noexcept {
  return with_history(handle, [&](const History& found) { *count = found.current.seek(step); });
}

void read_written(const StoredSeries& series, std::uint64_t first, std::uint64_t last, Chunks& chunks) {
  for (const TrackRef& track : series.tracks()) {
    if (!chunks.add_all(track->entries, first, last)) return;
    first -= std::min(first, track->entries.size());
    last -= std::min(last, track->entries.size());
  }
}

runboard_status read(const runboard_series_handle* handle, const runboard_selection* selection, VisitPoints visit,
                     void* context) noexcept {
  if (with_history(handle, [](const History& /*replayed*/) {}) != RUNBOARD_OK) return RUNBOARD_FAILED;
  const StoredSeries& series = series_of(handle);
  const auto first = selection->first;
  const auto last = first + std::min(selection->count, std::numeric_limits<std::uint64_t>::max() - first);
  Chunks chunks(series.metadata().kind, visit, context);
  if (selection->bucket_steps != 0) {
    if (selection->points != RUNBOARD_CURRENT || series.metadata().kind != Kind::kScalars) return RUNBOARD_INVALID;
    series.history().current.for_each_landmark(first, last, selection->bucket_steps,
                                               [&](const Entry& entry) { return chunks.add(entry); });
  } else if (selection->points == RUNBOARD_CURRENT) {
    chunks.add_all(series.history().current, first, last);
  } else if (selection->points == RUNBOARD_SUPERSEDED) {
    chunks.add_all(series.history().superseded, first, last);
  } else if (selection->points == RUNBOARD_WRITTEN) {
    read_written(series, first, last, chunks);
  } else {
    return RUNBOARD_INVALID;
  }
  return chunks.flush();
}

runboard_status load(const runboard_series_handle* handle, const runboard_point* point, Visit<runboard_tensor> visit,
                     void* context, runboard_error* error) noexcept {
  const Entry entry{.step = point->step, .wall_time = point->wall_time, .payload = point->item};
  return lend_loaded([&] { return load_tensor(series_of(handle), entry); }, visit, context, error);
}

}  // namespace

const runboard_data& data_table() {
  static constexpr runboard_data kTable{.open = open,
                                        .close = close,
                                        .version = version_of,
                                        .runs = runs,
                                        .damage = damage,
                                        .series = series,
                                        .history = history,
                                        .seek = seek,
                                        .read = read,
                                        .load = load};
  return kTable;
}

}  // namespace runboard::host
