#include "run_table.h"

#include <algorithm>

#include "runboard/scalar_routes.h"

namespace runboard::hparams {
namespace {

// add_hparams ends the session as it begins it, in a folder below the writer's. With several such folders, they are
// the trials of a sweep, and stay apart.
std::map<std::string_view, Run> joined_sub_runs(const std::vector<Run>& runs, const Sessions& sessions) {
  std::map<std::string_view, std::vector<Run>> below;
  for (const Run& run : runs) {
    const auto parent = parent_of(run.name);
    if (parent && sessions.contains(run.name) && !sessions.contains(*parent)) below[*parent].push_back(run);
  }
  std::map<std::string_view, Run> joined;
  for (const Run& run : runs) {
    const auto found = below.find(run.name);
    if (found == below.end() || found->second.size() != 1) continue;
    const Session& session = sessions.at(found->second.front().name);
    if (session.has_ended && session.start_time == 0) joined.emplace(run.name, found->second.front());
  }
  return joined;
}

}  // namespace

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

RunTable::RunTable(const Snapshot& snapshot) : snapshot_(&snapshot), sessions_(logged_sessions(snapshot)) {
  const auto runs = snapshot.runs();
  const auto joined = joined_sub_runs(runs, sessions_);
  // The top folder holds other experiments too, so its joined session is not handed down.
  const auto has_session = [&](std::string_view run) {
    return sessions_.contains(run) || (joined.contains(run) && run != ".");
  };
  for (const Run& run : runs) {
    const auto sibling = joined.find(parent_of(run.name).value_or(""));
    if (sibling != joined.end() && sibling->second.id == run.id) continue;
    Row& row = rows_.emplace_back(Row{.run = run});
    if (const auto own = joined.find(run.name); own != joined.end()) {
      row.joined = own->second;
      row.session = &sessions_.at(own->second.name);
    } else if (const auto above = session_of(run.name, has_session)) {
      row.session = &sessions_.at(joined.contains(above->first) ? joined.at(above->first).name : above->first);
      row.part = above->second;
    }
  }
  for (const auto& [run, session] : sessions_) {
    for (const auto& [name, value] : session.hparams) hparams_[name].insert(value);
  }
}

std::set<std::string> RunTable::tags() const {
  std::map<std::uint64_t, std::string_view> parts;
  for (const Row& row : rows_) {
    if (!row.part.empty()) parts[row.run.id] = row.part;
  }
  std::set<std::pair<std::string_view, std::string_view>> distinct;
  for (const Series& series : snapshot_->series({.plugin = kScalarType})) {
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
  auto found = snapshot_->find(kScalarType, row.run.name, tag);
  if (!found && row.joined) found = snapshot_->find(kScalarType, row.joined->name, tag);
  if (row.session == nullptr || !row.part.empty()) return found;
  for (auto slash = tag.find('/'); !found && slash != std::string_view::npos; slash = tag.find('/', slash + 1)) {
    found = snapshot_->find(kScalarType, run_below(row.run.name, tag.substr(0, slash)), tag.substr(slash + 1));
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
  for (const Series& series : snapshot_->series({.run = row.run.name})) {
    if (series.size() == 0 || series.plugin() == kName) continue;
    last = std::max(last, std::optional(series.at(series.size() - 1).step));
  }
  return last;
}

}  // namespace runboard::hparams
