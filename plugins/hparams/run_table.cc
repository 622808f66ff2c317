#include "run_table.h"

#include <algorithm>
#include <ranges>

#include "runboard/scalar_routes.h"

namespace runboard::hparams {

std::optional<Metric::Kind> Metric::kind_named(std::string_view name) {
  if (name == "last") return Kind::kLast;
  if (name == "min") return Kind::kMin;
  return name == "max" ? std::optional(Kind::kMax) : std::nullopt;
}

Metric Metric::parse(std::string_view text) {
  const auto colon = text.find(':');
  const auto kind = colon == std::string_view::npos ? std::nullopt : kind_named(text.substr(0, colon));
  if (!kind) throw BadRequest("a metric is last:TAG, min:TAG or max:TAG, not " + in_quotes(text));
  return {.kind = *kind, .tag = std::string(text.substr(colon + 1))};
}

RunTable::RunTable(const Snapshot& snapshot)
    : snapshot_(&snapshot), attempts_(snapshot.attempts()), sessions_(sessions_of_attempts(snapshot)) {
  join_sub_runs();
  std::set<const Attempt*> without_row;
  for (const auto& [parent, sub_run] : joined_) without_row.insert(sub_run);
  for (const Attempt& attempt : attempts_) {
    if (!without_row.contains(&attempt)) rows_.push_back(row_of(attempt));
  }
  mark_trials();
  for (const auto& [attempt, session] : sessions_) {
    for (const auto& [name, value] : session.hparams) hparams_[name].insert(value);
  }
}

std::span<const Attempt> RunTable::attempts_of(std::string_view run) const {
  return std::ranges::equal_range(attempts_, run, {}, [](const Attempt& attempt) { return attempt.run.name; });
}

const Attempt* RunTable::beside(const Attempt& attempt, std::string_view run) const {
  const auto others = attempts_of(run);
  if (others.empty()) return nullptr;
  if (others.size() == attempt.count) return &others[attempt.number - 1];
  const double middle = (attempt.start_time / 2) + (attempt.last_time / 2);
  const Attempt* found = &others.front();
  for (const Attempt& other : others) {
    if (other.start_time <= middle) found = &other;
  }
  return found;
}

// add_hparams ends the session as it begins it, in a folder below the writer's. Where one attempt makes several such
// folders, they are the trials of a sweep, and stay apart.
void RunTable::join_sub_runs() {
  std::map<const Attempt*, std::vector<const Attempt*>> below;
  for (const Attempt& attempt : attempts_) {
    const auto folder = parent_of(attempt.run.name);
    const Attempt* parent = folder && sessions_.contains(attempt.name) ? beside(attempt, *folder) : nullptr;
    if (parent != nullptr && !sessions_.contains(parent->name)) below[parent].push_back(&attempt);
  }
  for (const auto& [parent, sub_runs] : below) {
    const Session& session = sessions_.at(sub_runs.front()->name);
    if (sub_runs.size() == 1 && session.has_ended && session.start_time == 0) joined_.emplace(parent, sub_runs.front());
  }
}

const Session* RunTable::session_of_attempt(const Attempt& attempt) const {
  const auto joined = joined_.find(&attempt);
  const auto found = sessions_.find(joined != joined_.end() ? joined->second->name : attempt.name);
  return found != sessions_.end() ? &found->second : nullptr;
}

Row RunTable::row_of(const Attempt& attempt) const {
  const auto joined = joined_.find(&attempt);
  Row row{.attempt = &attempt,
          .session = session_of_attempt(attempt),
          .joined = joined != joined_.end() ? joined->second : nullptr};
  if (row.session != nullptr) return row;
  const auto has_session = [&](std::string_view run) {
    const Attempt* above = beside(attempt, run);
    // The top folder holds other experiments too, so its joined session is not handed down.
    return above != nullptr && session_of_attempt(*above) != nullptr && (run != "." || !joined_.contains(above));
  };
  if (const auto above = session_of(attempt.run.name, has_session)) {
    row.session = session_of_attempt(*beside(attempt, above->first));
    row.part = above->second;
  }
  return row;
}

void RunTable::mark_trials() {
  std::set<std::pair<std::uint64_t, Values>> later;
  for (Row& row : std::views::reverse(rows_)) {
    if (row.attempt->count == 1) continue;
    const bool is_new = row.session != nullptr && later.emplace(row.attempt->run.id, row.session->hparams).second;
    row.is_trial = row.attempt->is_latest() || is_new;
  }
}

std::set<std::string> RunTable::tags() const {
  std::map<std::uint64_t, std::string_view> parts;
  for (const Row& row : rows_) {
    if (!row.part.empty()) parts[row.attempt->id] = row.part;
  }
  std::set<std::pair<std::string_view, std::string_view>> distinct;
  for (const Series& series : snapshot_->series({.plugin = kScalarType, .each_attempt = true})) {
    distinct.emplace("", series.tag());
    if (const auto part = parts.find(series.run_id()); part != parts.end())
      distinct.emplace(part->second, series.tag());
  }
  std::set<std::string> names;
  for (const auto& [part, tag] : distinct) names.insert(part.empty() ? std::string(tag) : run_below(part, tag));
  return names;
}

bool RunTable::has_tag(std::string_view tag) const {
  return std::ranges::any_of(rows_, [&](const Row& row) { return series_of(row, tag).has_value(); });
}

std::optional<Value> RunTable::hparam(const Row& row, std::string_view name) {
  return row.session != nullptr ? value_in(row.session->hparams, name) : std::nullopt;
}

std::optional<Series> RunTable::series_of(const Row& row, std::string_view tag) const {
  auto found = scalars_of(*snapshot_, row.attempt->name, tag);
  if (!found && row.joined != nullptr) found = scalars_of(*snapshot_, row.joined->name, tag);
  if (row.session == nullptr || !row.part.empty()) return found;
  const auto run = row.attempt->run.name;
  for (auto slash = tag.find('/'); !found && slash != std::string_view::npos; slash = tag.find('/', slash + 1)) {
    for (const Attempt& part : attempts_of(run_below(run, tag.substr(0, slash)))) {
      if (beside(part, run) == row.attempt) found = scalars_of(*snapshot_, part.name, tag.substr(slash + 1));
    }
  }
  return found;
}

std::optional<double> RunTable::measure(const Row& row, const Metric& metric) const {
  const auto series = series_of(row, metric.tag);
  if (!series || series->size() == 0) return std::nullopt;
  if (metric.kind == Metric::Kind::kLast) return series->at(series->size() - 1).value;
  // One bucket for all steps: the store has its extremes ready.
  double extreme = std::numeric_limits<double>::quiet_NaN();
  series->for_each({.bucket_steps = std::uint64_t{1} << 63U}, [&](const Point& point) {
    if (!std::isfinite(point.value)) return;
    extreme = metric.kind == Metric::Kind::kMin ? std::fmin(extreme, point.value) : std::fmax(extreme, point.value);
  });
  return extreme;
}

std::optional<std::int64_t> RunTable::last_step(const Row& row) const {
  std::optional<std::int64_t> last;
  for (const Series& series : snapshot_->series({.run = row.attempt->name, .each_attempt = true})) {
    if (series.size() == 0 || series.plugin() == kName) continue;
    last = std::max(last, std::optional(series.at(series.size() - 1).step));
  }
  return last;
}

}  // namespace runboard::hparams
