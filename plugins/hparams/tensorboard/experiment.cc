#include "tensorboard/experiment.h"

#include <algorithm>
#include <set>

#include "runboard/scalar_routes.h"

namespace runboard::hparams {
namespace {

constexpr std::array<std::string_view, 4> kTypeNames{"DATA_TYPE_UNSET", "DATA_TYPE_STRING", "DATA_TYPE_BOOL",
                                                     "DATA_TYPE_FLOAT64"};
constexpr std::array<std::string_view, 3> kDatasetNames{"DATASET_UNKNOWN", "DATASET_TRAINING", "DATASET_VALIDATION"};

Type type_of(const Value& value) { return std::array{Type::kNumber, Type::kBool, Type::kString}.at(value.index()); }

// Mixed types are shown as text.
Type common_type(Type one, Type other) {
  if (one == Type::kUnset || other == Type::kUnset) return std::max(one, other);
  return one == other ? one : Type::kString;
}

void widen(std::optional<std::pair<double, double>>& interval, std::pair<double, double> more) {
  const auto [low, high] = interval.value_or(more);
  interval = {std::min(low, more.first), std::max(high, more.second)};
}

void unite(HparamInfo& known, const HparamInfo& other) {
  known.type = common_type(known.type, other.type);
  if (other.interval) widen(known.interval, *other.interval);
  if (!other.choices) return;
  auto& choices = known.choices ? *known.choices : known.choices.emplace();
  choices.insert(choices.end(), other.choices->begin(), other.choices->end());
}

// Leaves one domain that has all that was declared, or none if that is an interval and text.
void settle_domain(HparamInfo& info) {
  if (!info.choices) return;
  auto& choices = *info.choices;
  if (!info.interval) {
    std::set<Value> seen;
    std::erase_if(choices, [&](const Value& choice) { return !seen.insert(choice).second; });
    return;
  }
  if (std::ranges::all_of(choices, [](const Value& choice) { return type_of(choice) == Type::kNumber; })) {
    for (const Value& choice : choices) widen(info.interval, {std::get<double>(choice), std::get<double>(choice)});
  } else {
    info.interval.reset();
  }
  info.choices.reset();
}

HparamInfo inferred(std::string_view name, const std::set<Value>& values) {
  HparamInfo info;
  info.name = name;
  for (const Value& value : values) info.type = common_type(info.type, type_of(value));
  if (info.type == Type::kNumber) {
    info.interval = {std::get<double>(*values.begin()), std::get<double>(*values.rbegin())};
  } else {
    info.choices.emplace(values.begin(), values.end());
  }
  return info;
}

std::map<std::string_view, std::set<Value>> values_by_name(const Sessions& sessions) {
  std::map<std::string_view, std::set<Value>> found;
  for (const auto& [run, session] : sessions) {
    for (const auto& [name, value] : session.hparams) found[name].insert(value);
  }
  return found;
}

std::vector<MetricInfo> metrics_of_sessions(const Snapshot& snapshot, const Sessions& sessions) {
  std::set<std::pair<std::string_view, std::string_view>> names;
  for (const Series& series : snapshot.series({.plugin = kScalarType})) {
    const auto owner = session_of(series.run(), [&](std::string_view run) { return sessions.contains(run); });
    if (owner) names.emplace(owner->second, series.tag());
  }
  std::vector<MetricInfo> metrics;
  for (const auto& [group, tag] : names) metrics.emplace_back().name = {std::string(group), std::string(tag)};
  return metrics;
}

void write_hparam(Json& json, const HparamInfo& info, bool differs) {
  json.field("name", info.name).field("displayName", info.display_name).field("description", info.description);
  json.field("type", kTypeNames.at(static_cast<std::size_t>(info.type))).field("differs", differs);
  if (info.choices) {
    json.key("domainDiscrete").array([&] {
      for (const Value& choice : *info.choices) write_value(json, choice);
    });
  } else if (info.interval) {
    json.key("domainInterval").object([&, range = *info.interval] {
      json.field("minValue", range.first).field("maxValue", range.second);
    });
  }
}

}  // namespace

Experiment united_experiment(const Snapshot& snapshot, const Sessions& sessions) {
  const auto declared = logged_experiments(snapshot);
  Experiment united = declared.empty() ? Experiment() : declared.front();
  united.hparams.clear();
  united.metrics.clear();
  std::map<std::string_view, std::size_t> places;
  std::set<std::pair<std::string_view, std::string_view>> metrics;
  for (const Experiment& each : declared) {
    for (const HparamInfo& info : each.hparams) {
      const auto [place, is_new] = places.try_emplace(info.name, united.hparams.size());
      if (is_new) {
        united.hparams.push_back(info);
      } else {
        unite(united.hparams[place->second], info);
      }
    }
    for (const MetricInfo& info : each.metrics) {
      const bool is_new = metrics.emplace(info.name.group, info.name.tag).second;
      if (is_new) united.metrics.push_back(info);
    }
  }
  std::ranges::for_each(united.hparams, settle_domain);
  for (const auto& [name, values] : values_by_name(sessions)) {
    if (!places.contains(name)) united.hparams.push_back(inferred(name, values));
  }
  if (united.metrics.empty()) united.metrics = metrics_of_sessions(snapshot, sessions);
  return united;
}

void write_metric_name(Json& json, const MetricName& name) {
  json.key("name").object([&] { json.field("group", name.group).field("tag", name.tag); });
}

Json experiment_json(const Experiment& experiment, const Sessions& sessions) {
  auto values = values_by_name(sessions);
  Json json;
  const auto write_metric = [&](const MetricInfo& info) {
    write_metric_name(json, info.name);
    json.field("displayName", info.display_name).field("description", info.description);
    json.field("datasetType", kDatasetNames.at(info.dataset < kDatasetNames.size() ? info.dataset : 0));
  };
  return json.object([&] {
    json.field("name", experiment.name).field("description", experiment.description).field("user", experiment.user);
    json.field("timeCreatedSecs", experiment.created).key("hparamInfos").array([&] {
      for (const auto& info : experiment.hparams)
        json.object([&] { write_hparam(json, info, values[info.name].size() > 1); });
    });
    json.key("metricInfos").array([&] {
      for (const auto& info : experiment.metrics) json.object([&] { write_metric(info); });
    });
  });
}

}  // namespace runboard::hparams
