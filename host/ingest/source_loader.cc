#include "host/ingest/source_loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "host/base/limits.h"
#include "host/base/log.h"
#include "host/base/sleep.h"
#include "host/base/threads.h"
#include "host/ingest/track_builder.h"
#include "runboard/detail/backoff.h"
#include "runboard/detail/names.h"
#include "runboard/folder_walk.h"
#include "runboard/interop.h"

namespace runboard::host {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr Clock::duration kWaitForLogs = 10ms;
constexpr detail::Throttle kUpdates{.factor = 4, .shortest = 250ms, .longest = 30s};

MetadataRef metadata_of(const runboard_source_series& series) {
  return intern(Metadata{.plugin = detail::as_name(view(series.plugin)),
                         .tag = detail::as_name(view(series.tag)),
                         .kind = series.kind == RUNBOARD_SCALARS ? Kind::kScalars : Kind::kTensors,
                         .plugin_content = std::string(view(series.plugin_content)),
                         .display_name = detail::as_name(view(series.display_name)),
                         .description = detail::as_name(view(series.description))});
}

}  // namespace

// The sink of one update. It publishes each run as soon as the next begins.
class SourceLoader::Update {
 public:
  Update(SourceLoader& loader, std::stop_token stop) : loader_(&loader), stop_(std::move(stop)) {}

  [[nodiscard]] runboard_sink sink() {
    return {.self = this, .experiment = take, .run = take, .series = take, .points = take, .damage = take};
  }

  // Removes what the source no longer has.
  void finish() {
    publish_run();
    std::erase_if(loader_->runs_, [this](const auto& entry) { return !run_ids_.contains(entry.first); });
    std::set<std::string> names;
    for (const auto& [id, run] : loader_->runs_) names.insert(run.published->name);
    for (const std::string& name : std::exchange(loader_->published_names_, names)) {
      if (!names.contains(name)) loader_->store_->remove(name);
    }
    Experiments::List experiments;
    for (auto& [id, experiment] : experiments_) experiments.push_back(std::move(experiment));
    loader_->experiments_->replace(loader_->setup_.producer, std::move(experiments));
  }

 private:
  // The run that is being described.
  struct Draft {
    KnownRun* known;
    std::string name;
    double start_time;
    std::map<std::int64_t, TrackRef> tracks{};
    std::set<std::pair<std::string, std::string>> keys{};  // Plugins and tags.
    TrackRef* latest = nullptr;
    std::optional<TrackBuilder> builder{};  // For the latest, once it has new points.
    FileContents contents{};
  };

  template <typename... Arguments>
  static runboard_status take(void* self, Arguments... arguments) noexcept {
    auto& update = *static_cast<Update*>(self);
    runboard_error unread{};
    return status_of(&unread, [&] {
      if (update.stop_.stop_requested()) return RUNBOARD_CANCELLED;
      return update.add(arguments...) ? RUNBOARD_OK : RUNBOARD_INVALID;
    });
  }

  // These return whether it came in a proper place.
  bool add(const runboard_source_experiment* given) {
    const double start_time = std::isfinite(given->start_time) ? given->start_time : 0;
    return experiments_.try_emplace(given->id, given->id, detail::as_name(view(given->name)), start_time).second;
  }

  bool add(const runboard_source_run* run) {
    publish_run();
    const bool is_new = run_ids_.insert(run->id).second;
    if (!is_new) return false;
    draft_ = {.known = &loader_->runs_[run->id],
              .name = names_.take(detail::name_below(loader_->setup_.prefix, view(run->name))),
              .start_time = run->start_time};
    if (const auto found = experiments_.find(run->experiment_id); found != experiments_.end()) {
      found->second.run_ids.emplace(draft_->name, run->id);
    }
    return true;
  }

  bool add(const runboard_source_series* series) {
    if (!draft_ || draft_->tracks.contains(series->id) || series->plugin.size == 0) return false;
    const bool is_new = draft_->keys.emplace(view(series->plugin), view(series->tag)).second;
    if (!is_new) return false;
    finish_series(*draft_);
    if (auto known = draft_->known->tracks.extract(series->id); known && series->continues != 0) {
      draft_->latest = &draft_->tracks.insert(std::move(known)).position->second;
      return true;
    }
    auto origin =
        std::make_shared<const TrackOrigin>(SourceOrigin{.source = loader_->setup_.source, .series_id = series->id});
    draft_->latest = &draft_->tracks[series->id];
    *draft_->latest =
        std::make_shared<const Track>(Track{.origin = std::move(origin), .metadata = metadata_of(*series)});
    return series->continues == 0;
  }

  bool add(const runboard_point* points, std::size_t count) {
    if (!draft_ || draft_->latest == nullptr) return false;
    if (count == 0) return true;
    auto& builder = draft_->builder;
    if (!builder) builder.emplace(**draft_->latest);
    const bool holds_scalars = builder->metadata().kind == Kind::kScalars;
    for (const runboard_point& point : std::span(points, count)) {
      const auto payload = holds_scalars ? std::bit_cast<std::uint64_t>(point.value) : point.item;
      builder->append({.step = point.step, .wall_time = point.wall_time, .payload = payload});
    }
    return true;
  }

  bool add(const runboard_damage* damage) {
    if (!draft_) return false;
    ++draft_->contents.damage_count;
    if (draft_->contents.damage_count > kMaxListedDamage) return true;
    draft_->contents.damage.push_back({.file = detail::as_name(view(damage->file)),
                                       .offset = damage->offset,
                                       .length = damage->length,
                                       .reason = detail::as_name(view(damage->reason))});
    return true;
  }

  static void finish_series(Draft& draft) {
    if (draft.builder) *draft.latest = std::make_shared<const Track>(std::move(*draft.builder).finish());
    draft.builder.reset();
  }

  void publish_run() {
    if (!draft_) return;
    finish_series(*draft_);
    Draft draft = std::move(*draft_);
    draft_.reset();
    KnownRun& known = *draft.known;
    known.tracks = std::move(draft.tracks);
    auto contents = std::make_shared<FileContents>(std::move(draft.contents));
    std::vector<TrackRef> tracks;
    for (const auto& [id, track] : known.tracks) {
      if (track->entries.empty()) continue;
      tracks.push_back(track);
      contents->earliest_time = std::min(contents->earliest_time, track->entries.front().wall_time);
      contents->latest_time = std::max(contents->latest_time, track->entries.back().wall_time);
    }
    contents->first_event_time = contents->earliest_time;
    contents->last_event_time = contents->latest_time;
    contents->put(std::move(tracks));
    if (draft.start_time > 0) contents->earliest_time = draft.start_time;

    const StoredRun* before = known.published && known.published->name == draft.name ? known.published.get() : nullptr;
    const FileRef file = std::move(contents);
    auto run = assemble_run(std::move(draft.name), "", {&file, 1}, before);
    const bool is_same = before != nullptr && run.changed_series.empty() && !run.has_other_tags &&
                         run.run.damage_count == before->damage_count && run.run.start_time == before->start_time;
    if (!is_same) known.published = loader_->store_->publish(std::move(run));
    loader_->published_names_.insert(known.published->name);
  }

  SourceLoader* loader_;
  std::stop_token stop_;
  std::map<std::int64_t, Experiment> experiments_;
  std::set<std::int64_t> run_ids_;
  detail::DistinctNames names_;
  std::optional<Draft> draft_;
};

SourceLoader::SourceLoader(Setup setup, Store& store, Experiments& experiments)
    : setup_(std::move(setup)), store_(&store), experiments_(&experiments) {
  if (setup_.on_demand != nullptr) on_demand_.emplace(*setup_.on_demand, setup_.prefix, store);
  store.set_progress(setup_.producer, Progress());
  thread_ = start_thread([this](const std::stop_token& stop) { follow(stop); });
}

void SourceLoader::follow(const std::stop_token& stop) {
  const Store* logs = setup_.replaced;
  for (; logs != nullptr && logs->snapshot()->progress && !stop.stop_requested();
       sleep_unless_stopped(kWaitForLogs, stop)) {
    store_->set_progress(setup_.producer, logs->snapshot()->progress.value_or(Progress()));
  }
  while (!stop.stop_requested()) {
    const auto began = Clock::now();
    update(stop);
    auto problems = logs != nullptr ? logs->snapshot()->problems : std::vector<Problem>();
    if (!failure_.empty()) problems.push_back({Problem::Cause::kUnreadable, std::string(setup_.location()), failure_});
    store_->set_problems(setup_.producer, std::move(problems));
    store_->set_progress(setup_.producer, std::nullopt);
    sleep_unless_stopped(kUpdates.pause_after(Clock::now() - began), stop);
  }
}

runboard_status SourceLoader::take_runs(const std::stop_token& stop, runboard_error& error) {
  Update update(*this, stop);
  const runboard_sink sink = update.sink();
  const auto status = setup_.source->update(setup_.source->self, &sink, &error);
  if (status == RUNBOARD_OK && !stop.stop_requested()) update.finish();
  return status;
}

void SourceLoader::update(const std::stop_token& stop) {
  runboard_error error{};
  const auto status = on_demand_ ? on_demand_->update(stop, error) : take_runs(stop, error);
  if (stop.stop_requested()) return;
  if (status == RUNBOARD_OK || status == RUNBOARD_DECLINED) return failure_.clear();
  auto failure = fmt::format("{} is not up to date: {}.", setup_.location(), message_of(error));
  if (failure != failure_) log_warning(failure);
  failure_ = std::move(failure);
}

}  // namespace runboard::host
