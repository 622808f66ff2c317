#include "host/ingest/derived_series.h"

#include <fmt/format.h>

#include <bit>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "host/store/snapshot_handle.h"
#include "runboard/detail/names.h"
#include "runboard/interop.h"

namespace runboard::host {

// The sink of one call. It publishes each attempt as soon as the next begins.
class DerivedSeries::Round {
 public:
  Round(DerivedSeries& owner, const runboard_deriver* deriver, const StoreSnapshot& snapshot, std::stop_token stop)
      : owner_(&owner), deriver_(deriver), snapshot_(&snapshot), stop_(std::move(stop)) {}

  [[nodiscard]] runboard_derived_sink sink() { return {.self = this, .attempt = take, .series = take, .points = take}; }

  void finish_attempt() {
    finish_series();
    if (attempt_ == nullptr) return;
    OfAttempt& derived = owner_->attempts_[attempt_->id];
    derived.job = job_->name;
    derived.by_deriver[deriver_] = std::exchange(made_, {});
    owner_->publish(std::exchange(attempt_, nullptr)->id, derived);
  }

 private:
  struct Draft {
    MetadataRef metadata;
    std::shared_ptr<StoredSeries> previous;
    bool keeps_all = false;
    Track track{};
    ColumnBuilder entries{};
    std::optional<std::int64_t> last_step{};
  };

  template <typename... Arguments>
  static runboard_status take(void* self, Arguments... arguments) noexcept {
    auto& round = *static_cast<Round*>(self);
    runboard_error unread{};
    return status_of(&unread, [&] {
      if (round.stop_.stop_requested()) return RUNBOARD_CANCELLED;
      return round.add(arguments...) ? RUNBOARD_OK : RUNBOARD_INVALID;
    });
  }

  // These three return whether it came in a proper place.
  bool add(runboard_str attempt) {
    finish_attempt();
    std::tie(job_, attempt_) = snapshot_->attempt_named(view(attempt));
    return attempt_ != nullptr;
  }

  bool add(runboard_str tag, runboard_str description, std::uint64_t kept) {
    finish_series();
    if (attempt_ == nullptr) return false;
    const auto metadata = intern({.plugin = "scalars",
                                  .tag = detail::as_name(view(tag)),
                                  .description = detail::as_name(view(description)),
                                  .is_derived = true});
    Draft& draft = draft_.emplace(Draft{.metadata = metadata, .previous = known(metadata->tag)});
    const Track* before = draft.previous ? draft.previous->input().tracks.front().track.get() : nullptr;
    if (kept > (before != nullptr ? before->entries.size() : 0)) return false;
    draft.keeps_all = before != nullptr && kept == before->entries.size();
    // Only tracks of one origin count as one that has grown.
    draft.track =
        draft.keeps_all ? *before : Track{.origin = std::make_shared<TrackOrigin>(SourceOrigin{}), .metadata = {}};
    draft.track.metadata = metadata;
    if (kept == 0 || before == nullptr) return true;
    draft.entries = ColumnBuilder(before->entries.slice(0, kept));
    draft.last_step = before->entries.at(kept - 1).step;
    return true;
  }

  bool add(const runboard_point* points, std::size_t count) {
    if (!draft_) return false;
    for (const runboard_point& point : std::span(points, count)) {
      if (draft_->last_step >= point.step) return false;
      draft_->last_step = point.step;
      draft_->entries.append(
          {.step = point.step, .wall_time = point.wall_time, .payload = std::bit_cast<std::uint64_t>(point.value)});
    }
    return true;
  }

  [[nodiscard]] std::shared_ptr<StoredSeries> known(std::string_view tag) const {
    const SeriesByTag& series = owner_->attempts_[attempt_->id].by_deriver[deriver_];
    const auto found = series.find(tag);
    return found != series.end() ? found->second : nullptr;
  }

  void finish_series() {
    if (!draft_) return;
    Draft draft = std::move(*draft_);
    draft_.reset();
    if (draft.entries.size() == 0) return;
    const bool is_same = draft.keeps_all && draft.entries.size() == draft.track.entries.size() &&
                         draft.metadata == draft.previous->shared_metadata();
    auto& series = made_[draft.metadata->tag];
    series = draft.previous;
    if (is_same) return;
    static const auto kNoResumes = std::make_shared<const Resumes>();
    draft.track.grow(std::move(draft.entries).finish());
    SeriesInput input{.tracks = {{.track = std::make_shared<const Track>(std::move(draft.track)), .file = 0}},
                      .resumes = kNoResumes};
    series = std::make_shared<StoredSeries>(draft.metadata, std::move(input), draft.previous.get());
  }

  DerivedSeries* owner_;
  const runboard_deriver* deriver_;
  const StoreSnapshot* snapshot_;
  std::stop_token stop_;
  const StoredRun* job_ = nullptr;
  const NamedAttempt* attempt_ = nullptr;
  SeriesByTag made_;
  std::optional<Draft> draft_;
};

void DerivedSeries::update(const Derivers& derivers, const std::stop_token& stop) {
  if (derivers.empty()) return;
  const runboard_snapshot snapshot{store_->snapshot()};
  if (snapshot.state->version <= failed_version_) return;
  std::vector<Problem> problems;
  for (const auto& [plugin, table] : derivers) {
    Round round(*this, table, *snapshot.state, stop);
    const runboard_derived_sink sink = round.sink();
    runboard_error error{};
    const auto seen = std::exchange(seen_versions_[table], snapshot.state->version);
    // A run that has left a job is a job again, and has not changed by that.
    const auto since = snapshot.state->parting_version > seen ? 0 : seen;
    if (table->derive(table->self, &snapshot, since, &sink, &error) == RUNBOARD_OK) {
      round.finish_attempt();
      continue;
    }
    withdraw(table);
    problems.push_back({.path = "", .message = fmt::format("The plugin {} failed: {}.", plugin, message_of(error))});
  }
  store_->set_problems(kDerivers, problems);
  if (!problems.empty()) failed_version_ = store_->snapshot()->version;

  if (pruned_version_ == snapshot.state->catalog_version) return;
  pruned_version_ = snapshot.state->catalog_version;
  std::erase_if(attempts_, [&](const auto& entry) {
    const StoredRun* job = snapshot.state->job_named(entry.second.job);
    return job == nullptr || std::ranges::count(job->attempts, entry.first, &NamedAttempt::id) == 0;
  });
}

void DerivedSeries::publish(std::uint64_t attempt_id, const OfAttempt& derived) {
  SeriesByTag by_tag;
  for (const auto& [deriver, series] : derived.by_deriver) by_tag.insert(series.begin(), series.end());
  SeriesList all;
  std::vector<StoredSeries*> changed;
  for (const auto& [tag, series] : by_tag) {
    all.push_back({.latest = series});
    if (series->version() == 0) changed.push_back(series.get());
  }
  store_->publish_derived(derived.job, attempt_id, std::move(all), changed);
}

void DerivedSeries::withdraw(const runboard_deriver* deriver) {
  seen_versions_.erase(deriver);
  for (auto& [id, derived] : attempts_) {
    const bool had_any = derived.by_deriver.erase(deriver) != 0;
    if (had_any) publish(id, derived);
  }
}

}  // namespace runboard::host
