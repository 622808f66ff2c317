#include "host/http/experiment_routes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace runboard::host {
namespace {

constexpr std::string_view kParameter = "experiment";

// Returns the id, which is empty if the path has no prefix.
std::string_view take_prefix(std::string_view& path) {
  constexpr std::string_view kPrefix = "/experiment/";
  if (!path.starts_with(kPrefix)) return {};
  const auto id = path.substr(kPrefix.size(), path.find('/', kPrefix.size()) - kPrefix.size());
  path.remove_prefix(kPrefix.size() + id.size());
  return id;
}

std::vector<const StoredRun*> runs_in(const StoreSnapshot& snapshot, const Experiment* experiment) {
  auto runs = snapshot.runs.all();
  if (experiment != nullptr)
    std::erase_if(runs, [experiment](const StoredRun* run) { return !experiment->run_ids.contains(run->name); });
  std::ranges::stable_sort(runs, {}, &StoredRun::start_time);
  return runs;
}

// A value that is no run's name, such as a pattern, stays as it is.
std::string full_name(const StoreSnapshot& snapshot, const Experiment& experiment, const std::string& run) {
  auto qualified = run == "." ? experiment.name : experiment.name + '/' + run;
  if (experiment.run_ids.contains(qualified)) return qualified;
  if (experiment.run_ids.contains(run) || snapshot.run_named(run) == nullptr) return run;
  throw NotFound(fmt::format("the experiment {} has no run {}", in_quotes(experiment.name), in_quotes(run)));
}

void write_tags(Json& json, const StoredRun& run) {
  auto series = run.series();
  std::ranges::stable_sort(series, {}, [](const ListedSeries& one) -> std::string_view { return one->metadata().tag; });
  json.array([&] {
    for (const ListedSeries& one : series) {
      const auto& origin = std::get<SourceOrigin>(*one->input().tracks.front().track->origin);
      json.object([&] {
        json.field("id", origin.series_id).field("displayName", one->metadata().display_name);
        json.field("name", one->metadata().tag).field("pluginName", one->metadata().plugin);
      });
    }
  });
}

}  // namespace

std::shared_ptr<const Experiment> ExperimentRoutes::find(std::string_view id) const {
  const auto all = experiments_->all();
  if (id.empty() || all->empty()) return nullptr;
  const auto found = std::ranges::find(*all, parse_number<std::int64_t>(id), &Experiment::id);
  if (found != all->end()) return {all, &*found};
  throw NotFound(fmt::format("there is no experiment with the id {}; data/experiments lists them", in_quotes(id)));
}

void ExperimentRoutes::resolve(std::string_view& path, Parameters& parameters) const {
  const auto id_in_path = take_prefix(path);
  const auto given = std::ranges::find(parameters, kParameter, &Parameters::value_type::first);
  const std::string id(given != parameters.end() ? given->second : id_in_path);
  if (id.empty()) return;
  if (given == parameters.end()) parameters.emplace_back(kParameter, id);
  const auto snapshot = store_->snapshot();
  for (auto& [name, value] : parameters) {
    if (name != "run") continue;
    if (const auto experiment = find(id)) value = full_name(*snapshot, *experiment, value);
  }
}

std::vector<const StoredRun*> ExperimentRoutes::runs_of(const Request& request, const StoreSnapshot& snapshot) const {
  return runs_in(snapshot, find(request.param(kParameter).value_or("")).get());
}

Json ExperimentRoutes::list() const {
  const auto all = experiments_->all();
  Json json;
  json.array([&] {
    for (const Experiment& each : *all) {
      json.object([&] { json.field("id", each.id).field("name", each.name).field("startTime", each.start_time); });
    }
  });
  return json;
}

Json ExperimentRoutes::list_runs(const Request& request) const {
  const auto experiment = find(request.param(kParameter).value_or(""));
  const auto snapshot = store_->snapshot();
  Json json;
  json.array([&] {
    if (!experiment) return;
    for (const StoredRun* run : runs_in(*snapshot, experiment.get())) {
      json.object([&] {
        json.field("id", experiment->run_ids.at(run->name)).field("name", run->name);
        json.field("startTime", std::abs(run->start_time) < 1e18 ? static_cast<std::int64_t>(run->start_time) : 0);
        write_tags(json.key("tags"), *run);
      });
    }
  });
  return json;
}

}  // namespace runboard::host
