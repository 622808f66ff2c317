// Reading the logs from a plugin: a Snapshot lists runs and series, and a Series hands over its points.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "runboard/abi.h"
#include "runboard/interop.h"
#include "runboard/tensor.h"

namespace runboard {

using Point = runboard_point;
using Restart = runboard_restart;
using Attributes = std::map<std::string_view, std::string_view>;

// The strings in Run, Attempt, Resume, Damage and Series are valid while a copy of their Snapshot exists.
struct Run {
  std::string_view name;
  std::string_view directory;
  std::uint64_t id;
  std::uint64_t version;
  double start_time;
  double last_time;
  std::uint64_t damage_count;
};

// A job from its beginning. It has a name and an id like a run's, and the latest has those of its job.
struct Attempt {
  [[nodiscard]] bool is_latest() const { return number == count; }
  // Whether it has changed, or has become an earlier attempt, since that version of the data.
  [[nodiscard]] bool has_changed_since(std::uint64_t seen) const { return run.version > seen; }

  std::string_view name;
  std::uint64_t id;
  Run run;               // The job.
  std::uint64_t number;  // From 1.
  std::uint64_t count;   // Of the job's attempts.
  std::uint64_t version;
  double start_time;
  double last_time;
};

// The job went back to `step`. The series that shows it best is that of `plugin` and `tag`.
struct Resume {
  std::string_view plugin;
  std::string_view tag;
  std::int64_t step;
  double wall_time;
};

struct Damage {
  std::string_view file;
  std::string_view reason;
  std::uint64_t offset;
  std::uint64_t length;
};

using SeriesFile = runboard_series_file;

// Each field that is set narrows the search.
struct Query {
  std::optional<std::string_view> plugin{};
  std::optional<std::string_view> run{};
  std::optional<std::string_view> tag{};
  std::uint64_t changed_since = 0;
  // The series of each attempt of each job, in place of each run's. Their run() and run_id() are then the attempt's.
  bool each_attempt = false;
};

enum class Points : std::uint8_t {
  kCurrent = RUNBOARD_CURRENT,
  kSuperseded = RUNBOARD_SUPERSEDED,
  kWritten = RUNBOARD_WRITTEN,
  kRepeated = RUNBOARD_REPEATED,
};

// By default, every current point. See runboard_selection.
struct Selection {
  [[nodiscard]] runboard_selection plain() const {
    return {.points = static_cast<std::int32_t>(points), .first = first, .count = count, .bucket_steps = bucket_steps};
  }

  Points points = Points::kCurrent;
  std::uint64_t first = 0;
  std::uint64_t count = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t bucket_steps = 0;
};

// Valid while a copy of its Snapshot exists. Methods that read points throw OutOfReach if those cannot be had just now.
class Series {
 public:
  Series(const runboard_data& data, const runboard_attempts& attempts, const runboard_series& series)
      : data_(&data), attempts_(&attempts), series_(series) {}

  // To name it in a table.
  [[nodiscard]] const runboard_series_handle* handle() const { return series_.handle; }

  [[nodiscard]] std::string_view run() const { return view(series_.run); }
  [[nodiscard]] std::uint64_t run_id() const { return series_.run_id; }
  [[nodiscard]] std::string_view tag() const { return view(series_.tag); }
  // The name of the chart that it belongs on. It is the tag, unless the job has renamed that.
  [[nodiscard]] std::string_view chart() const { return view(attempts_->chart(series_.handle)); }
  [[nodiscard]] std::string_view plugin() const { return view(series_.plugin); }
  [[nodiscard]] std::string_view plugin_content() const { return view(series_.plugin_content); }
  [[nodiscard]] std::string_view display_name() const { return view(series_.display_name); }
  [[nodiscard]] std::string_view description() const { return view(series_.description); }
  [[nodiscard]] bool holds_scalars() const { return series_.kind == RUNBOARD_SCALARS; }
  // Whether a plugin has computed it from others.
  [[nodiscard]] bool is_derived() const { return attempts_->is_derived(series_.handle) != 0; }
  // Whether its points lie in a database, so that each read may cost a query. See Snapshot::for_each_prefetched().
  [[nodiscard]] bool is_on_demand() const { return attempts_->is_on_demand(series_.handle) != 0; }
  // Moves with any change.
  [[nodiscard]] std::uint64_t version() const { return series_.version; }
  // Stands still while points are only appended, so work on the earlier ones can be kept.
  [[nodiscard]] std::uint64_t epoch() const { return series_.epoch; }
  // Where the epoch has moved: how many of the first current points are sure to be as they were at that version().
  [[nodiscard]] std::uint64_t unchanged_since(std::uint64_t version) const {
    std::uint64_t count = 0;
    check(attempts_->unchanged_since(series_.handle, version, &count));
    return count;
  }

  // The number of current points.
  [[nodiscard]] std::uint64_t size() const { return history().current_count; }

  [[nodiscard]] std::uint64_t repeated_count() const { return census().repeated_count; }
  [[nodiscard]] std::uint64_t superseded_count() const { return census().superseded_count; }
  // Of all three kinds.
  [[nodiscard]] std::uint64_t total_count() const { return size() + repeated_count() + superseded_count(); }
  // Whether its steps mostly repeat or cycle, so that the order of writing says more.
  [[nodiscard]] bool goes_by_order() const { return census().goes_by_order != 0; }

  [[nodiscard]] std::span<const Restart> restarts() const {
    const auto found = history();
    return {found.restarts, found.restart_count};
  }

  // The number of current points before `step`.
  [[nodiscard]] std::uint64_t seek(std::int64_t step) const {
    std::uint64_t count = 0;
    check(data_->seek(series_.handle, step, &count));
    return count;
  }

  // Calls `visit(const Point&)` for each selected point, in constant memory.
  void for_each(const Selection& selection, const auto& visit) const {
    const runboard_selection plain = selection.plain();
    Visitor visitor([&](const Point* points, std::size_t count) {
      for (const Point& point : std::span(points, count)) visit(point);
    });
    const auto status = attempts_->read(series_.handle, &plain, &decltype(visitor)::call, &visitor);
    visitor.rethrow();
    check(status);
  }

  // Calls `visit(const Point&, Points)` for each point in the order of writing, with kCurrent, kRepeated or
  // kSuperseded. `first` and `count` narrow that.
  void for_each_with_role(const auto& visit, std::uint64_t first = 0, std::uint64_t count = UINT64_MAX) const {
    Visitor visitor([&](const Point* points, std::size_t size, std::int32_t role) {
      for (const Point& point : std::span(points, size)) visit(point, static_cast<Points>(role));
    });
    const auto status = attempts_->read_roles(series_.handle, first, count, &decltype(visitor)::call, &visitor);
    visitor.rethrow();
    check(status);
  }

  // Of one attempt. In the order of writing, its points come file after file.
  [[nodiscard]] std::vector<SeriesFile> files() const {
    std::vector<SeriesFile> result;
    Visitor visitor([&](const SeriesFile* file) { result.push_back(*file); });
    attempts_->files(series_.handle, &decltype(visitor)::call, &visitor);
    visitor.rethrow();
    return result;
  }

  // Each plugin_content() that the tag has had, the latest last. See runboard_attempts.
  [[nodiscard]] std::vector<std::string_view> plugin_contents() const {
    std::vector<std::string_view> result;
    Visitor visitor([&](const runboard_str* content) { result.push_back(view(*content)); });
    attempts_->contents(series_.handle, &decltype(visitor)::call, &visitor);
    visitor.rethrow();
    return result;
  }

  [[nodiscard]] std::vector<Point> points(const Selection& selection = {}) const {
    std::vector<Point> result;
    for_each(selection, [&](const Point& point) { result.push_back(point); });
    return result;
  }

  // Throws std::out_of_range unless index < size().
  [[nodiscard]] Point at(std::uint64_t index, Points among = Points::kCurrent) const {
    return points({.points = among, .first = index, .count = 1}).at(0);
  }

  // The current point at exactly this step.
  [[nodiscard]] std::optional<Point> at_step(std::int64_t step) const {
    const auto found = points({.first = seek(step), .count = 1});
    return !found.empty() && found.front().step == step ? std::optional(found.front()) : std::nullopt;
  }

  // Reads the tensor of one of this series' points from disk. Throws OutOfReach, or std::runtime_error if it is
  // malformed.
  [[nodiscard]] Tensor load(const Point& point) const {
    Tensor result;
    Visitor visitor([&](const runboard_tensor* tensor) { result = copy_of(*tensor); });
    runboard_error error{};
    const auto status = data_->load(series_.handle, &point, &decltype(visitor)::call, &visitor, &error);
    visitor.rethrow();
    check_loaded(status, error);
    return result;
  }

 private:
  void check(runboard_status status) const {
    if (status == RUNBOARD_FAILED) throw OutOfReach(std::string(view(attempts_->failure())));
    if (status != RUNBOARD_OK) throw std::runtime_error("the host could not read the series");
  }

  [[nodiscard]] runboard_history history() const {
    runboard_history result{};
    check(data_->history(series_.handle, &result));
    return result;
  }

  [[nodiscard]] runboard_census census() const {
    runboard_census result{};
    check(attempts_->census(series_.handle, &result));
    return result;
  }

  const runboard_data* data_;
  const runboard_attempts* attempts_;
  runboard_series series_;
};

// All runs at one moment. Cheap to take and to copy; it never changes, and never holds up loading.
// Its methods refuse a temporary, because what they return points into it.
class Snapshot {
 public:
  Snapshot(const runboard_data& data, const runboard_attempts& attempts, const runboard_host& host)
      : data_(&data), attempts_(&attempts), snapshot_(data.open(&host), data.close) {}
  // Of one that a caller has lent. It is valid only during that call.
  Snapshot(const runboard_data& data, const runboard_attempts& attempts, const runboard_snapshot* lent)
      : data_(&data), attempts_(&attempts), snapshot_(std::shared_ptr<void>(), lent) {}

  // To lend it through a table.
  [[nodiscard]] const runboard_snapshot* handle() const { return snapshot_.get(); }

  [[nodiscard]] std::uint64_t version() const { return data_->version(snapshot_.get()); }
  // Stands still while no job, attempt, tag or attribute comes or goes.
  [[nodiscard]] std::uint64_t catalog_version() const { return attempts_->catalog_version(snapshot_.get()); }

  [[nodiscard]] std::vector<Run> runs() const&& = delete;
  [[nodiscard]] std::vector<Run> runs() const& {
    std::vector<Run> result;
    Visitor visitor([&](const runboard_run* run) { result.push_back(run_of(*run)); });
    data_->runs(snapshot_.get(), &decltype(visitor)::call, &visitor);
    visitor.rethrow();
    return result;
  }

  // Ordered by job, then number. `only` names one job, run or earlier attempt.
  [[nodiscard]] std::vector<Attempt> attempts(std::optional<std::string_view> only = {}) const&& = delete;
  [[nodiscard]] std::vector<Attempt> attempts(std::optional<std::string_view> only = {}) const& {
    return attempts_from(attempts_->attempts, narrow(only));
  }

  // Those of the jobs that have changed since that version. It costs next to nothing for the others.
  [[nodiscard]] std::vector<Attempt> attempts_changed_since(std::uint64_t version) const&& = delete;
  [[nodiscard]] std::vector<Attempt> attempts_changed_since(std::uint64_t version) const& {
    return attempts_from(attempts_->changed, version);
  }

  [[nodiscard]] std::optional<Attempt> attempt_with_id(std::uint64_t id) const&& = delete;
  [[nodiscard]] std::optional<Attempt> attempt_with_id(std::uint64_t id) const& {
    const auto found = attempts_from(attempts_->with_id, id);
    return found.empty() ? std::nullopt : std::optional(found.front());
  }

  // The runs that a job consists of.
  [[nodiscard]] std::vector<Run> parts(std::string_view job) const&& = delete;
  [[nodiscard]] std::vector<Run> parts(std::string_view job) const& {
    std::vector<Run> result;
    Visitor visitor([&](const runboard_run* run) { result.push_back(run_of(*run)); });
    attempts_->parts(snapshot_.get(), str(job), &decltype(visitor)::call, &visitor);
    visitor.rethrow();
    return result;
  }

  // See runboard_output.
  [[nodiscard]] Attributes attributes(std::string_view attempt) const&& = delete;
  [[nodiscard]] Attributes attributes(std::string_view attempt) const& {
    Attributes result;
    Visitor visitor([&](const runboard_pair* pair) { result.emplace(view(pair->name), view(pair->value)); });
    attempts_->attributes(snapshot_.get(), str(attempt), &decltype(visitor)::call, &visitor);
    visitor.rethrow();
    return result;
  }

  [[nodiscard]] std::vector<Resume> resumes(std::string_view attempt) const&& = delete;
  [[nodiscard]] std::vector<Resume> resumes(std::string_view attempt) const& {
    std::vector<Resume> result;
    Visitor visitor([&](const runboard_resume* resume) {
      result.push_back({view(resume->plugin), view(resume->tag), resume->step, resume->wall_time});
    });
    attempts_->resumes(snapshot_.get(), str(attempt), &decltype(visitor)::call, &visitor);
    visitor.rethrow();
    return result;
  }

  [[nodiscard]] std::vector<Damage> damage(std::string_view run) const&& = delete;
  [[nodiscard]] std::vector<Damage> damage(std::string_view run) const& {
    std::vector<Damage> result;
    Visitor visitor([&](const runboard_damage* damage) {
      result.push_back({.file = view(damage->file),
                        .reason = view(damage->reason),
                        .offset = damage->offset,
                        .length = damage->length});
    });
    data_->damage(snapshot_.get(), str(run), &decltype(visitor)::call, &visitor);
    visitor.rethrow();
    return result;
  }

  // Ordered by run, then plugin, then tag.
  [[nodiscard]] std::vector<Series> series(const Query& query) const&& = delete;
  [[nodiscard]] std::vector<Series> series(const Query& query) const& {
    const runboard_query plain{.plugin = narrow(query.plugin),
                               .run = narrow(query.run),
                               .tag = narrow(query.tag),
                               .changed_since = query.changed_since};
    std::vector<Series> result;
    Visitor visitor([&](const runboard_series* series) { result.emplace_back(*data_, *attempts_, *series); });
    const auto walk = query.each_attempt ? attempts_->series : data_->series;
    walk(snapshot_.get(), &plain, &decltype(visitor)::call, &visitor);
    visitor.rethrow();
    return result;
  }

  // `run` may also name an earlier attempt.
  [[nodiscard]] std::optional<Series> find(std::string_view plugin, std::string_view run,
                                           std::string_view tag) const&& = delete;
  [[nodiscard]] std::optional<Series> find(std::string_view plugin, std::string_view run, std::string_view tag) const& {
    const auto found = series({.plugin = plugin, .run = run, .tag = tag});
    return found.empty() ? std::nullopt : std::optional(found.front());
  }

  // Calls `visit(const Series&)` for each series, with one query for many of those that are on demand. For such a one,
  // `selection_of(const Series&)` gives the current points that `visit` will read, or nothing. If they are in bins,
  // there are about `bin_count` of those.
  void for_each_prefetched(std::span<const Series> all, std::uint64_t bin_count, const auto& selection_of,
                           const auto& visit) const {
    constexpr std::uint64_t kMostPoints = 400'000;
    constexpr std::uint64_t kPointsInBin = 4;
    while (!all.empty()) {
      std::vector<const runboard_series_handle*> handles;
      std::vector<runboard_selection> selections;
      std::size_t taken = 0;
      for (std::uint64_t points = 0; taken < all.size() && points < kMostPoints; ++taken) {
        const std::optional<Selection> wanted = all[taken].is_on_demand() ? selection_of(all[taken]) : std::nullopt;
        if (!wanted) continue;
        handles.push_back(all[taken].handle());
        selections.push_back(wanted->plain());
        points += std::min(wanted->count, wanted->bucket_steps == 0 ? kMostPoints : kPointsInBin * bin_count);
      }
      Visitor visitor([&] { std::ranges::for_each(all.first(taken), visit); });
      const auto status =
          attempts_->prefetch(handles.data(), selections.data(), handles.size(), &decltype(visitor)::call, &visitor);
      visitor.rethrow();
      if (status != RUNBOARD_OK) throw OutOfReach(std::string(view(attempts_->failure())));
      all = all.subspan(taken);
    }
  }

 private:
  // A default-made view has no data, and must still mean the empty name.
  static runboard_str narrow(std::optional<std::string_view> name) {
    return name ? str(name->empty() ? "" : *name) : runboard_str{};
  }

  template <typename Walk, typename Argument>
  [[nodiscard]] std::vector<Attempt> attempts_from(Walk walk, Argument argument) const {
    std::vector<Attempt> result;
    Visitor visitor([&](const runboard_attempt* attempt) {
      result.push_back({.name = view(attempt->name),
                        .id = attempt->id,
                        .run = run_of(attempt->run),
                        .number = attempt->number,
                        .count = attempt->count,
                        .version = attempt->version,
                        .start_time = attempt->start_time,
                        .last_time = attempt->last_time});
    });
    walk(snapshot_.get(), argument, &decltype(visitor)::call, &visitor);
    visitor.rethrow();
    return result;
  }

  static Run run_of(const runboard_run& run) {
    return {.name = view(run.name),
            .directory = view(run.directory),
            .id = run.id,
            .version = run.version,
            .start_time = run.start_time,
            .last_time = run.last_time,
            .damage_count = run.damage_count};
  }

  const runboard_data* data_;
  const runboard_attempts* attempts_;
  std::shared_ptr<const runboard_snapshot> snapshot_;
};

}  // namespace runboard
