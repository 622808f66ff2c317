#include "host/http/experiments.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace runboard::host {
namespace {

constexpr std::string_view kParameter = "experiment";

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

const Experiment* find_experiment(const StoreSnapshot& snapshot, std::string_view id) {
  const Experiments& all = *snapshot.experiments;
  if (id.empty() || all.empty()) return nullptr;
  const auto found = std::ranges::find(all, parse_number<std::int64_t>(id), &Experiment::id);
  if (found != all.end()) return &*found;
  throw NotFound(fmt::format("there is no experiment with the id {}; data/experiments lists them", in_quotes(id)));
}

void qualify_runs(Parameters& parameters, std::string_view id_in_path, const Store& store) {
  const auto given = std::ranges::find(parameters, kParameter, &Parameters::value_type::first);
  const std::string id(given != parameters.end() ? given->second : id_in_path);
  if (id.empty()) return;
  if (given == parameters.end()) parameters.emplace_back(kParameter, id);
  const auto snapshot = store.snapshot();
  for (auto& [name, value] : parameters) {
    if (name != "run") continue;
    if (const Experiment* experiment = find_experiment(*snapshot, id)) value = full_name(*snapshot, *experiment, value);
  }
}

Json list_experiments(const StoreSnapshot& snapshot) {
  Json json;
  json.array([&] {
    for (const Experiment& each : *snapshot.experiments) {
      json.object([&] { json.field("id", each.id).field("name", each.name).field("startTime", each.start_time); });
    }
  });
  return json;
}

Json list_experiment_runs(const StoreSnapshot& snapshot, std::string_view id) {
  const Experiment* experiment = find_experiment(snapshot, id);
  auto runs = snapshot.runs.all();
  std::erase_if(
      runs, [&](const StoredRun* run) { return experiment == nullptr || !experiment->run_ids.contains(run->name); });
  std::ranges::stable_sort(runs, {}, &StoredRun::start_time);
  Json json;
  json.array([&] {
    for (const StoredRun* run : runs) {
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
