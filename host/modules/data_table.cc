#include "host/modules/data_table.h"

#include <algorithm>
#include <memory>

#include "host/modules/point_reads.h"
#include "host/modules/running_plugin.h"
#include "host/store/on_demand_series.h"
#include "host/store/snapshot_handle.h"
#include "runboard/interop.h"

namespace runboard::host {
namespace {

runboard_str failure() noexcept { return str(std::data(last_failure().text)); }

const runboard_snapshot* open(const runboard_host* host) noexcept {
  return std::make_unique<runboard_snapshot>(RunningPlugin::of(host).services().store->snapshot()).release();
}

void close(const runboard_snapshot* snapshot) noexcept { std::default_delete<const runboard_snapshot>()(snapshot); }

std::uint64_t version_of(const runboard_snapshot* snapshot) noexcept { return snapshot->state->version; }

runboard_status runs(const runboard_snapshot* snapshot, Visit<runboard_run> visit, void* context) noexcept {
  for (const StoredRun* run : snapshot->state->runs.all()) {
    const runboard_run shown = describe(*run);
    if (const auto status = visit(context, &shown); status != RUNBOARD_OK) return status;
  }
  return RUNBOARD_OK;
}

runboard_status visit_attempts(const StoredRun& job, std::span<const NamedAttempt> some, Visit<runboard_attempt> visit,
                               void* context) {
  for (const NamedAttempt& attempt : some) {
    const runboard_attempt shown{.name = str(attempt.name),
                                 .id = attempt.id,
                                 .run = describe(job),
                                 .number = static_cast<std::uint64_t>(&attempt - job.attempts.data()) + 1,
                                 .count = job.attempts.size(),
                                 .version = attempt.version(),
                                 .start_time = attempt.stored->start_time,
                                 .last_time = attempt.stored->last_time};
    if (const auto status = visit(context, &shown); status != RUNBOARD_OK) return status;
  }
  return RUNBOARD_OK;
}

runboard_status changed_attempts(const runboard_snapshot* snapshot, std::uint64_t since, Visit<runboard_attempt> visit,
                                 void* context) noexcept {
  return guarded([&]() -> runboard_status {
    for (const StoredRun* job : snapshot->state->jobs.changed_since(since)) {
      if (const auto status = visit_attempts(*job, job->attempts, visit, context); status != RUNBOARD_OK) return status;
    }
    return RUNBOARD_OK;
  });
}

runboard_status attempt_with_id(const runboard_snapshot* snapshot, std::uint64_t id, Visit<runboard_attempt> visit,
                                void* context) noexcept {
  return guarded([&]() -> runboard_status {
    const auto [job, attempt] = snapshot->state->attempt_with_id(id);
    return job != nullptr ? visit_attempts(*job, {attempt, 1}, visit, context) : RUNBOARD_NOT_FOUND;
  });
}

std::uint64_t catalog_version(const runboard_snapshot* snapshot) noexcept {
  return std::max(snapshot->state->catalog_version, snapshot->state->parting_version);
}

runboard_status attempts(const runboard_snapshot* snapshot, runboard_str only, Visit<runboard_attempt> visit,
                         void* context) noexcept {
  if (only.data != nullptr) {
    const auto [job, attempt] = snapshot->state->attempt_named(view(only));
    if (job == nullptr) return RUNBOARD_OK;
    return visit_attempts(*job, job->name == view(only) ? job->attempts : std::span(attempt, 1), visit, context);
  }
  return changed_attempts(snapshot, 0, visit, context);
}

const NamedAttempt* attempt_named(const StoreSnapshot& state, std::string_view name) {
  return state.attempt_named(name).second;
}

runboard_status attributes(const runboard_snapshot* snapshot, runboard_str name, Visit<runboard_pair> visit,
                           void* context) noexcept {
  return guarded([&]() -> runboard_status {
    const NamedAttempt* attempt = attempt_named(*snapshot->state, view(name));
    if (attempt == nullptr) return RUNBOARD_NOT_FOUND;
    for (const auto& [key, value] : attempt->stored->attributes()) {
      const runboard_pair shown{.name = str(key), .value = str(value)};
      if (const auto status = visit(context, &shown); status != RUNBOARD_OK) return status;
    }
    return RUNBOARD_OK;
  });
}

runboard_status parts(const runboard_snapshot* snapshot, runboard_str name, Visit<runboard_run> visit,
                      void* context) noexcept {
  const StoredRun* job = snapshot->state->job_named(view(name));
  if (job == nullptr) return RUNBOARD_NOT_FOUND;
  if (job->parts.empty()) {
    const runboard_run shown = describe(*job);
    return visit(context, &shown);
  }
  for (const RunRef& part : job->parts) {
    const runboard_run shown = describe(*part);
    if (const auto status = visit(context, &shown); status != RUNBOARD_OK) return status;
  }
  return RUNBOARD_OK;
}

runboard_str chart(const runboard_series_handle* handle) noexcept {
  const Metadata& metadata = listed(handle)->metadata();
  return str(metadata.keeps_chart ? metadata.logged_tag : metadata.tag);
}

std::int32_t is_derived(const runboard_series_handle* handle) noexcept {
  return listed(handle)->metadata().is_derived ? 1 : 0;
}

runboard_status resumes(const runboard_snapshot* snapshot, runboard_str name, Visit<runboard_resume> visit,
                        void* context) noexcept {
  const NamedAttempt* attempt = attempt_named(*snapshot->state, view(name));
  if (attempt == nullptr) return RUNBOARD_NOT_FOUND;
  for (const Resume& resume : *attempt->stored->resumes) {
    if (!resume.redoes_steps) continue;
    const runboard_resume shown{.plugin = str(resume.lead->plugin),
                                .tag = str(resume.lead->tag),
                                .step = resume.step,
                                .wall_time = resume.wall_time};
    if (const auto status = visit(context, &shown); status != RUNBOARD_OK) return status;
  }
  return RUNBOARD_OK;
}

runboard_status damage(const runboard_snapshot* snapshot, runboard_str name, Visit<runboard_damage> visit,
                       void* context) noexcept {
  const StoredRun* found = snapshot->state->attempt_named(view(name)).first;
  if (found == nullptr || found->name != view(name)) return RUNBOARD_NOT_FOUND;
  for (const DamagedStretch& stretch : found->damage) {
    const runboard_damage shown{
        .file = str(stretch.file), .reason = str(stretch.reason), .offset = stretch.offset, .length = stretch.length};
    if (const auto status = visit(context, &shown); status != RUNBOARD_OK) return status;
  }
  return RUNBOARD_OK;
}

// Visits those of one run's or attempt's series that the query selects.
struct SeriesWalk {
  [[nodiscard]] std::span<const ListedSeries> candidates(const SeriesList& list) const {
    if (query->plugin.data == nullptr) return list;
    return query->tag.data == nullptr ? series_of(list, view(query->plugin))
                                      : series_of(list, view(query->plugin), view(query->tag));
  }

  [[nodiscard]] runboard_status through(const SeriesList& list, const std::string& name, std::uint64_t id) const {
    for (const ListedSeries& series : candidates(list)) {
      const Metadata& metadata = series->metadata();
      if (series->version() <= query->changed_since) continue;
      if (query->tag.data != nullptr && metadata.tag != view(query->tag)) continue;
      const runboard_series shown{.handle = handle_of(series),
                                  .run = str(name),
                                  .tag = str(metadata.tag),
                                  .plugin = str(metadata.plugin),
                                  .plugin_content = str(metadata.plugin_content),
                                  .display_name = str(metadata.display_name),
                                  .description = str(metadata.description),
                                  .run_id = id,
                                  .version = series->version(),
                                  .epoch = series->epoch(),
                                  .kind = metadata.kind == Kind::kScalars ? RUNBOARD_SCALARS : RUNBOARD_TENSORS};
      if (const auto status = visit(context, &shown); status != RUNBOARD_OK) return status;
    }
    return RUNBOARD_OK;
  }

  [[nodiscard]] runboard_status through(const NamedAttempt* attempt) const {
    return attempt == nullptr ? RUNBOARD_OK : through(attempt->series(), attempt->name, attempt->id);
  }

  const runboard_query* query;
  Visit<runboard_series> visit;
  void* context;
};

runboard_status series_of_runs(const runboard_snapshot* snapshot, const runboard_query* query,
                               Visit<runboard_series> visit, void* context) noexcept {
  const StoreSnapshot& state = *snapshot->state;
  const SeriesWalk walk{.query = query, .visit = visit, .context = context};
  if (query->run.data != nullptr) {
    // A run may have its job's name. The page asks by that name for tags that only the job has.
    const auto [owner, attempt] = state.attempt_named(view(query->run));
    if (owner == nullptr || owner->name != view(query->run)) return walk.through(attempt);
    const StoredRun* own = query->tag.data == nullptr ? state.run_named(owner->name).get() : nullptr;
    const StoredRun& run = own != nullptr ? *own : *owner;
    return walk.through(run.series(), run.name, run.id);
  }
  for (const StoredRun* run : state.runs.changed_since(query->changed_since)) {
    if (const auto status = walk.through(run->series(), run->name, run->id); status != RUNBOARD_OK) return status;
  }
  return RUNBOARD_OK;
}

runboard_status series_of_attempts(const runboard_snapshot* snapshot, const runboard_query* query,
                                   Visit<runboard_series> visit, void* context) noexcept {
  const SeriesWalk walk{.query = query, .visit = visit, .context = context};
  if (query->run.data != nullptr) return walk.through(attempt_named(*snapshot->state, view(query->run)));
  for (const StoredRun* job : snapshot->state->jobs.changed_since(query->changed_since)) {
    for (const NamedAttempt& attempt : job->attempts) {
      if (const auto status = walk.through(&attempt); status != RUNBOARD_OK) return status;
    }
  }
  return RUNBOARD_OK;
}

runboard_status history(const runboard_series_handle* handle, runboard_history* shown) noexcept {
  return guarded([&] {
    *shown = listed(handle)->shown_history();
    return RUNBOARD_OK;
  });
}

runboard_status census(const runboard_series_handle* handle, runboard_census* shown) noexcept {
  return guarded([&] {
    *shown = listed(handle)->census();
    return RUNBOARD_OK;
  });
}

runboard_status unchanged_since(const runboard_series_handle* handle, std::uint64_t version,
                                std::uint64_t* count) noexcept {
  return guarded([&] {
    *count = listed(handle)->unchanged_since(version);
    return RUNBOARD_OK;
  });
}

runboard_status contents(const runboard_series_handle* handle, Visit<runboard_str> visit, void* context) noexcept {
  const std::string* latest = nullptr;
  runboard_status status = RUNBOARD_OK;
  const auto offer = [&](const std::string& text) {
    if (status != RUNBOARD_OK || (latest != nullptr && *latest == text)) return;
    latest = &text;
    const runboard_str content = str(text);
    status = visit(context, &content);
  };
  const auto offer_from = [&](const MetadataRef& metadata) {
    if (!metadata->plugin.empty()) offer(metadata->plugin_content);
  };
  if (const OnDemandSeries* on_demand = listed(handle)->on_demand()) std::ranges::for_each(on_demand->contents, offer);
  for (const FileTrack& each : listed(handle)->input().tracks) {
    offer_from(each.track->metadata);
    std::ranges::for_each(each.track->details().later_metadata, offer_from);
  }
  return status;
}

runboard_status files(const runboard_series_handle* handle, Visit<runboard_series_file> visit, void* context) noexcept {
  return guarded([&]() -> runboard_status {
    const StoredSeries& series = *listed(handle);
    const auto counts = series.file_counts();
    for (std::size_t index = 0; index < counts.size(); ++index) {
      runboard_series_file shown{.count = counts[index], .precedence = 0, .file = 0, .fingerprint = 0};
      if (series.on_demand() == nullptr) {
        const auto& [track, file, precedence] = series.input().tracks[index];
        shown = {.count = counts[index], .precedence = precedence, .file = file, .fingerprint = track->fingerprint};
      }
      if (const auto status = visit(context, &shown); status != RUNBOARD_OK) return status;
    }
    return RUNBOARD_OK;
  });
}

std::int32_t is_on_demand(const runboard_series_handle* handle) noexcept {
  return listed(handle)->on_demand() != nullptr ? 1 : 0;
}

}  // namespace

const runboard_data& data_table() {
  static constexpr runboard_data kTable{.open = open,
                                        .close = close,
                                        .version = version_of,
                                        .runs = runs,
                                        .damage = damage,
                                        .series = series_of_runs,
                                        .history = history,
                                        .seek = point_reads::seek,
                                        .read = point_reads::read,
                                        .load = point_reads::load};
  return kTable;
}

const runboard_attempts& attempts_table() {
  static constexpr runboard_attempts kTable{.attempts = attempts,
                                            .resumes = resumes,
                                            .series = series_of_attempts,
                                            .census = census,
                                            .read = point_reads::read_any,
                                            .read_roles = point_reads::read_roles,
                                            .contents = contents,
                                            .unchanged_since = unchanged_since,
                                            .attributes = attributes,
                                            .parts = parts,
                                            .chart = chart,
                                            .is_derived = is_derived,
                                            .changed = changed_attempts,
                                            .with_id = attempt_with_id,
                                            .catalog_version = catalog_version,
                                            .failure = failure,
                                            .files = files,
                                            .is_on_demand = is_on_demand,
                                            .prefetch = point_reads::prefetch};
  return kTable;
}

}  // namespace runboard::host
