#include "host/ingest/on_demand_jobs.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <span>

#include "host/base/limits.h"
#include "runboard/detail/names.h"
#include "runboard/interop.h"

namespace runboard::host {
namespace {

// Plugins index by these counts, so they are not taken on trust.
bool adds_up(const runboard_on_demand_series& series) {
  std::uint64_t superseded = 0;
  for (const runboard_restart& restart : std::span(series.history.restarts, series.history.restart_count)) {
    if (restart.first != superseded || restart.count == 0) return false;
    superseded += restart.count;
  }
  const std::span files(series.file_counts, series.file_count);
  const auto total = std::accumulate(files.begin(), files.end(), std::uint64_t{0});
  return total > 0 && superseded == series.census.superseded_count &&
         total == series.history.current_count + series.census.repeated_count + superseded;
}

bool is_sound_attempt(const runboard_on_demand_attempt& attempt) {
  std::set<std::tuple<std::string_view, std::string_view, bool>> keys;
  return std::ranges::all_of(std::span(attempt.series, attempt.series_count), [&](const auto& series) {
    const bool is_new = keys.emplace(view(series.plugin), view(series.tag), series.kind == RUNBOARD_SCALARS).second;
    return is_new && series.plugin.size > 0 && adds_up(series);
  });
}

std::shared_ptr<StoredSeries> stored_series_of(const runboard_on_demand_source& source,
                                               const runboard_on_demand_series& given, const StoredSeries* previous) {
  const auto copy = []<typename Item>(const Item* items, std::size_t count) {
    return std::vector<Item>(items, items + count);
  };
  OnDemandSeries series{.source = &source,
                        .id = given.id,
                        .revision = given.revision,
                        .current_count = given.history.current_count,
                        .census = given.census,
                        .restarts = copy(given.history.restarts, given.history.restart_count),
                        .file_counts = copy(given.file_counts, given.file_count),
                        .rewrites = copy(given.rewrites, given.rewrite_count),
                        .contents = {}};
  for (const runboard_str content : std::span(given.contents, given.content_count))
    series.contents.emplace_back(view(content));
  auto metadata = intern({.plugin = detail::as_name(view(given.plugin)),
                          .tag = detail::as_name(view(given.tag)),
                          .kind = given.kind == RUNBOARD_SCALARS ? Kind::kScalars : Kind::kTensors,
                          .plugin_content = std::string(view(given.plugin_content)),
                          .display_name = detail::as_name(view(given.display_name)),
                          .description = detail::as_name(view(given.description)),
                          .logged_tag = detail::as_name(view(given.chart)),
                          .keeps_chart = given.chart.size > 0});
  return std::make_shared<StoredSeries>(std::move(metadata), std::move(series), previous);
}

// The store finds an attempt's attributes in its files.
FileRef file_with_attributes_of(const runboard_on_demand_attempt& given) {
  auto attributes = std::make_shared<AttributeMap>();
  for (const runboard_pair& pair : std::span(given.attributes, given.attribute_count))
    (*attributes)[detail::as_name(view(pair.name))] = view(pair.value);
  auto file = std::make_shared<FileContents>();
  file->attributes = std::move(attributes);
  return file;
}

std::shared_ptr<const Resumes> stored_resumes_of(const runboard_on_demand_attempt& given) {
  auto resumes = std::make_shared<Resumes>();
  for (const runboard_resume& resume : std::span(given.resumes, given.resume_count)) {
    resumes->push_back(
        {.file = 0,
         .wall_time = resume.wall_time,
         .lead = intern({.plugin = detail::as_name(view(resume.plugin)), .tag = detail::as_name(view(resume.tag))}),
         .step = resume.step,
         .first_abandoned = resume.step,
         .reach = 0});
  }
  return resumes;
}

// Shares the series that have not changed with `previous`, which may be null.
std::shared_ptr<StoredAttempt> stored_attempt_of(const runboard_on_demand_source& source,
                                                 const runboard_on_demand_attempt& given, const StoredAttempt* previous,
                                                 RunDraft& draft) {
  auto attempt = std::make_shared<StoredAttempt>(StoredAttempt{.start_time = given.start_time,
                                                               .last_time = given.last_time,
                                                               .files = {file_with_attributes_of(given)},
                                                               .resumes = stored_resumes_of(given),
                                                               .series = {}});
  std::map<std::uint64_t, SeriesRef> known;
  if (previous != nullptr) {
    for (const ListedSeries& series : previous->series) known.emplace(series->on_demand()->id, series.latest);
  }
  for (const runboard_on_demand_series& series : std::span(given.series, given.series_count)) {
    const SeriesRef& before = known[series.id];
    if (before && before->on_demand()->revision == series.revision) {
      attempt->series.push_back({.latest = before});
      continue;
    }
    auto made = stored_series_of(source, series, before.get());
    draft.changed_series.push_back(made.get());
    attempt->series.push_back({.latest = std::move(made)});
  }
  std::ranges::sort(attempt->series, {}, [](const ListedSeries& each) { return each->metadata().key(); });

  const auto metadata_of = [](const ListedSeries& each) { return each->shared_metadata(); };
  const bool has_same_tags = previous != nullptr && previous->attributes() == attempt->attributes() &&
                             std::ranges::equal(previous->series, attempt->series, {}, metadata_of, metadata_of);
  if (!has_same_tags) draft.has_other_tags = true;
  draft.changed_attempts.push_back(attempt.get());
  return attempt;
}

}  // namespace

struct OnDemandJobs::Sink {
  static runboard_status put(void* self, const runboard_on_demand_job* job) noexcept {
    return static_cast<Sink*>(self)->unless_stopping([job](OnDemandJobs& jobs) {
      const std::span attempts(job->attempts, job->attempt_count);
      if (attempts.empty() || !std::ranges::all_of(attempts, is_sound_attempt)) return RUNBOARD_INVALID;
      jobs.put(*job);
      return RUNBOARD_OK;
    });
  }

  static runboard_status remove(void* self, runboard_str name) noexcept {
    return static_cast<Sink*>(self)->unless_stopping([name](OnDemandJobs& jobs) {
      jobs.remove(view(name));
      return RUNBOARD_OK;
    });
  }

  [[nodiscard]] runboard_status unless_stopping(const auto& work) const {
    runboard_error unread{};
    if (stop.stop_requested()) return RUNBOARD_CANCELLED;
    return status_of(&unread, [&] { return work(*owner); });
  }

  OnDemandJobs* owner;
  std::stop_token stop;
};

runboard_status OnDemandJobs::update(const std::stop_token& stop, runboard_error& error) {
  Sink state{.owner = this, .stop = stop};
  const runboard_job_sink sink{.self = &state, .put = Sink::put, .remove = Sink::remove};
  return source_->update(source_->self, &sink, &error);
}

void OnDemandJobs::put(const runboard_on_demand_job& job) {
  RunDraft draft{.run = {.name = detail::name_below(prefix_, view(job.name)), .directory = "", .is_on_demand = true}};
  StoredRun& run = draft.run;
  RunRef& published = published_[run.name];
  // If an attempt has gone, a tag may fall back to an earlier one's series, whose old version would hide the change.
  const StoredRun* previous = published && published->attempts.size() <= job.attempt_count ? published.get() : nullptr;
  for (std::size_t index = 0; index < job.attempt_count; ++index) {
    const bool is_known = previous != nullptr && index < previous->attempts.size();
    auto attempt = stored_attempt_of(*source_, job.attempts[index],
                                     is_known ? previous->attempts[index].stored.get() : nullptr, draft);
    run.start_time = std::min(run.start_time, attempt->start_time);
    run.last_time = std::max(run.last_time, attempt->last_time);
    run.attempts.push_back({.name = {}, .id = 0, .stored = std::move(attempt)});
  }
  if (run.attempts.size() > 1) join_attempts(run, nullptr);
  run.damage_count = job.damage_count;
  for (const runboard_damage& damage : std::span(job.damage, std::min(job.damage_count, kMaxListedDamage))) {
    run.damage.push_back({.file = detail::as_name(view(damage.file)),
                          .offset = damage.offset,
                          .length = damage.length,
                          .reason = detail::as_name(view(damage.reason))});
  }
  published = store_->publish(std::move(draft));
}

void OnDemandJobs::remove(std::string_view name) {
  const auto full_name = detail::name_below(prefix_, name);
  const bool was_published = published_.erase(full_name) != 0;
  if (was_published) store_->remove(full_name);
}

}  // namespace runboard::host
