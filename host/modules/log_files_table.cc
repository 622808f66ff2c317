#include "host/modules/log_files_table.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <iterator>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "host/base/limits.h"
#include "host/ingest/file_index.h"
#include "host/ingest/legacy_forms.h"
#include "host/ingest/tensor_location.h"
#include "host/ingest/track_builder.h"
#include "host/modules/series_handle.h"
#include "host/store/snapshot_handle.h"

namespace runboard::host {
namespace {

runboard_status list_log_files(const runboard_snapshot* snapshot, runboard_str name, Visit<runboard_log_file> visit,
                               void* context) noexcept {
  const NamedAttempt* attempt = snapshot->state->attempt_named(view(name)).second;
  if (attempt == nullptr) return RUNBOARD_NOT_FOUND;
  for (const FileRef& file : attempt->stored->files) {
    const auto& restored = file->restored;
    const runboard_log_file shown{.path = str(file->path().text()),
                                  .node = str(file->node),
                                  .opened = file->has_times() ? file->first_event_time : NAN,
                                  .closed = file->has_times() ? file->last_event_time : NAN,
                                  .starts = file->starts.data(),
                                  .start_count = file->starts.size(),
                                  .lost_id = restored ? restored->id : 0,
                                  .precedence = file->precedence};
    if (const auto status = visit(context, &shown); status != RUNBOARD_OK) return status;
  }
  return RUNBOARD_OK;
}

void note_lost_time(FileContents& file, double wall_time) {
  if (std::isnan(wall_time)) return;
  file.earliest_time = std::min(file.earliest_time, wall_time);
  if (wall_time < kMaxWallTime) file.latest_time = std::max(file.latest_time, wall_time);
  file.last_event_time = std::fmax(file.last_event_time, wall_time);
}

MetadataRef metadata_of(const runboard_lost_series& series) {
  return intern({.plugin = std::string(view(series.plugin)),
                 .tag = std::string(view(series.tag)),
                 .kind = series.kind == RUNBOARD_SCALARS ? Kind::kScalars : Kind::kTensors,
                 .plugin_content = std::string(view(series.plugin_content)),
                 .display_name = std::string(view(series.display_name)),
                 .description = std::string(view(series.description)),
                 .logged_tag = std::string(view(series.chart)),
                 .keeps_chart = series.chart.size > 0});
}

// The times show which of the file's Starts came before a point.
Track lost_track(const runboard_lost_series& series, FileContents& file) {
  TrackBuilder builder({.origin = file.origin, .metadata = metadata_of(series), .fingerprint = series.fingerprint});
  std::size_t starts = 0;
  for (const runboard_point& point : std::span(series.points, series.count)) {
    while (starts < file.starts.size() && file.starts[starts].wall_time <= point.wall_time) ++starts;
    const auto payload = series.kind == RUNBOARD_SCALARS ? std::bit_cast<std::uint64_t>(point.value) : point.item;
    builder.append({.step = point.step, .wall_time = point.wall_time, .payload = payload}, starts);
    note_lost_time(file, point.wall_time);
  }
  return std::move(builder).finish();
}

FileRef contents_of(const runboard_lost_file& lost) {
  if (lost.attempt == 0) throw std::invalid_argument("attempts are counted from 1");
  auto file = std::make_shared<FileContents>();
  // No tensor's location has this number, so none is looked for here.
  file->origin = std::make_shared<const TrackOrigin>(
      FileOrigin{.path = Path(std::string(view(lost.file.path))), .number = TensorLocation::kFileNumbers});
  file->restored = {.id = lost.file.lost_id, .placement = lost.placement, .attempt = lost.attempt};
  file->precedence = lost.file.precedence;
  file->node = view(lost.file.node);
  std::ranges::copy(std::span(lost.file.starts, std::min(lost.file.start_count, kMaxResumesInFile)),
                    std::back_inserter(file->starts));
  note_lost_time(*file, lost.file.opened);
  note_lost_time(*file, lost.file.closed);
  std::vector<Track> tracks;
  for (const runboard_lost_series& series : std::span(lost.series, lost.series_count)) {
    tracks.push_back(lost_track(series, *file));
    if (view(series.plugin) == kHparamsPlugin) add_settings(view(series.plugin_content), file->settings);
  }
  file->put(packed(std::move(tracks)));
  if (file->has_times()) file->first_event_time = std::isnan(lost.file.opened) ? file->earliest_time : lost.file.opened;
  file->modified = file->closed();
  return file;
}

const StoredRun& job_in(const runboard_snapshot& snapshot, runboard_str name) {
  const StoredRun* job = snapshot.state->job_named(view(name));
  if (job == nullptr) throw std::invalid_argument("the snapshot has no such job");
  return *job;
}

runboard_status restore_job(const runboard_snapshot* snapshot, runboard_str name, const runboard_lost_file* lost,
                            std::size_t count, const runboard_snapshot* earlier, const runboard_snapshot** restored,
                            runboard_error* error) noexcept {
  static std::atomic<std::uint64_t> next_version = std::uint64_t{1} << 62U;  // Far above those of the real store.
  return status_of(error, [&] {
    const StoredRun& job = job_in(*snapshot, name);
    const StoredRun* previous = earlier != nullptr ? &job_in(*earlier, name) : nullptr;
    auto files = job.files;
    if (previous != nullptr) {
      std::ranges::copy_if(previous->files, std::back_inserter(files),
                           [](const FileRef& file) { return file->restored.has_value(); });
    }
    std::ranges::transform(std::span(lost, count), std::back_inserter(files), contents_of);
    std::ranges::stable_sort(files, {}, [](const FileRef& file) { return file->path().name(); });
    RunDraft draft = assemble_run(job.name, job.directory, files, previous);
    draft.run.parts = job.parts;
    Store store(next_version++);
    store.publish(std::move(draft));
    *restored = std::make_unique<runboard_snapshot>(store.snapshot()).release();
    return RUNBOARD_OK;
  });
}

}  // namespace

const runboard_log_files& log_files_table() {
  static constexpr runboard_log_files kTable{.list = list_log_files, .restore = restore_job};
  return kTable;
}

}  // namespace runboard::host
