#include "tensorboard/session_groups.h"

#include <re2/re2.h>

#include <algorithm>
#include <memory>
#include <ranges>

#include "runboard/scalar_routes.h"
#include "tensorboard/request.h"

namespace runboard::hparams {
namespace {

using Member = SessionGroup::Member;

double number_in(const json::Value& value) {
  return value.IsNumber() ? value.GetDouble() : parse_number<double>(json::text(value)).value_or(0);
}

std::size_t metric_index(const Experiment& experiment, const json::Value& name) {
  const auto found = std::ranges::find(experiment.metrics, parse_metric_name(name), &MetricInfo::name);
  return static_cast<std::size_t>(found - experiment.metrics.begin());
}

std::optional<double> metric_value(const MetricValues& metrics, std::size_t index) {
  const auto point = index < metrics.size() ? metrics[index] : std::nullopt;
  return point && !std::isnan(point->value) ? std::optional(point->value) : std::nullopt;
}

// One of a request's "colParams": a column to filter or sort by.
class Column {
 public:
  Column(const json::Value& given, const Experiment& experiment) : given_(&given) {
    if (field("metric").IsObject()) metric_ = metric_index(experiment, field("metric"));
    if (!metric_ && !field("hparam").IsString())
      throw BadRequest(R"(each of "colParams" needs a "metric" or an "hparam")");
    if (!field("filterRegexp").IsString()) return;
    pattern_ = std::make_unique<RE2>(std::string(json::text(field("filterRegexp"))), RE2::Quiet);
    if (!pattern_->ok()) throw BadRequest("the filterRegexp is faulty: " + pattern_->error());
  }

  [[nodiscard]] bool admits(const SessionGroup& group) const {
    const auto value = value_of(group);
    if (!value) return !field("excludeMissingValues").IsTrue();
    if (pattern_) return RE2::PartialMatch(text_of(*value), *pattern_);
    if (const auto& interval = field("filterInterval"); interval.IsObject()) {
      const auto* number = std::get_if<double>(&*value);
      return number != nullptr && *number >= number_in(request_field(interval, "minValue")) &&
             *number <= number_in(request_field(interval, "maxValue"));
    }
    const auto is_value = [&](const json::Value& choice) {
      if (choice.IsString()) return text_of(*value) == json::text(choice);
      return choice.IsBool() ? *value == Value(choice.GetBool()) : *value == Value(number_in(choice));
    };
    return !field("filterDiscrete").IsArray() || std::ranges::any_of(json::items(field("filterDiscrete")), is_value);
  }

  void sort(std::vector<SessionGroup>& groups) const {
    const auto order = json::text(field("order"));
    if (order != "ORDER_ASC" && order != "ORDER_DESC") return;
    const bool missing_first = field("missingValuesFirst").IsTrue();
    std::ranges::stable_sort(groups, [&](const SessionGroup& one, const SessionGroup& other) {
      const auto first = value_of(one);
      const auto second = value_of(other);
      if (!first || !second) return missing_first ? !first && second : first && !second;
      return order == "ORDER_ASC" ? *first < *second : *second < *first;
    });
  }

 private:
  [[nodiscard]] const json::Value& field(std::string_view name) const { return request_field(*given_, name); }

  [[nodiscard]] std::optional<Value> value_of(const SessionGroup& group) const {
    if (!metric_) return value_in(group.hparams(), json::text(field("hparam")));
    return metric_value(group.metrics, *metric_);
  }

  const json::Value* given_;
  std::optional<std::size_t> metric_;
  std::unique_ptr<RE2> pattern_;
};

MetricValues last_values(const Snapshot& snapshot, std::string_view run, const Experiment& experiment) {
  MetricValues values;
  for (const MetricInfo& metric : experiment.metrics) {
    const auto series = scalars_of(snapshot, run_below(run, metric.name.group), metric.name.tag);
    values.push_back(series && series->size() > 0 ? std::optional(series->at(series->size() - 1)) : std::nullopt);
  }
  return values;
}

std::optional<Point> average(const std::vector<Member>& members, std::size_t metric) {
  Point sum{};
  double steps = 0;
  double count = 0;
  for (const Member& member : members) {
    if (const auto& point = member.metrics[metric]) {
      sum.value += point->value;
      sum.wall_time += point->wall_time;
      steps += static_cast<double>(point->step);
      ++count;
    }
  }
  if (count == 0) return std::nullopt;
  const auto step = static_cast<std::int64_t>(std::clamp(std::floor(steps / count), -0x1p62, 0x1p62));
  return Point{.step = step, .wall_time = sum.wall_time / count, .value = sum.value / count, .item = 0};
}

// The average of each metric; or all metrics of the one session that is lowest, highest or in the middle by one.
MetricValues aggregate(const std::vector<Member>& members, const Experiment& experiment, const json::Value& request) {
  const auto type = json::text(request_field(request, "aggregationType"));
  MetricValues values(experiment.metrics.size());
  if (type != "AGGREGATION_MIN" && type != "AGGREGATION_MAX" && type != "AGGREGATION_MEDIAN") {
    for (std::size_t metric = 0; metric < values.size(); ++metric) values[metric] = average(members, metric);
    return values;
  }
  const auto metric = metric_index(experiment, request_field(request, "aggregationMetric"));
  std::vector<std::pair<double, const Member*>> ranked;
  for (const Member& member : members) {
    if (const auto value = metric_value(member.metrics, metric)) ranked.emplace_back(*value, &member);
  }
  if (ranked.empty()) return values;
  std::ranges::sort(ranked);
  const auto last = ranked.size() - 1;
  return ranked[type == "AGGREGATION_MIN" ? 0 : type == "AGGREGATION_MAX" ? last : last / 2].second->metrics;
}

void write_metrics(Json& json, const MetricValues& values, const Experiment& experiment) {
  json.key("metricValues").array([&] {
    for (std::size_t index = 0; index < values.size(); ++index) {
      const auto& point = values[index];
      if (!point) continue;
      json.object([&, last = *point] {
        write_metric_name(json, experiment.metrics[index].name);
        json.field("value", last.value).field("trainingStep", last.step).field("wallTimeSecs", last.wall_time);
      });
    }
  });
}

}  // namespace

SessionGroups::SessionGroups(const Snapshot& snapshot, const json::Value& request)
    : sessions(logged_sessions(snapshot)), experiment(united_experiment(snapshot, sessions)) {
  const auto statuses = json::items(request_field(request, "allowedStatuses"));
  std::map<std::string_view, std::vector<Member>> by_name;
  for (const auto& [run, session] : sessions) {
    if (!statuses.empty() && std::ranges::count(statuses, session.status, json::text) == 0) continue;
    by_name[session.group.empty() ? run : session.group].push_back(
        {run, &session, last_values(snapshot, run, experiment)});
  }
  for (const auto& [name, members] : by_name) {
    slice.push_back(
        {.name = std::string(name), .members = members, .metrics = aggregate(members, experiment, request)});
  }

  // The sorts are stable, so the last column goes first.
  for (const auto& given : std::views::reverse(json::items(request_field(request, "colParams")))) {
    const Column column(given, experiment);
    std::erase_if(slice, [&](const SessionGroup& group) { return !column.admits(group); });
    column.sort(slice);
  }

  total = slice.size();
  const auto bounded = [&](std::string_view name) {
    const double number = number_in(request_field(request, name));
    return static_cast<std::size_t>(number > 0 ? std::min(number, static_cast<double>(slice.size())) : 0);
  };
  slice.erase(slice.begin(), slice.begin() + static_cast<std::ptrdiff_t>(bounded("startIndex")));
  if (!request_field(request, "sliceSize").IsNull()) slice.resize(bounded("sliceSize"));
}

Json SessionGroups::json() const {
  Json json;
  const auto write_member = [&](const Member& member) {
    const Session& session = *member.session;
    json.field("name", member.run).field("status", session.status);
    json.field("startTimeSecs", session.start_time).field("endTimeSecs", session.end_time);
    json.field("modelUri", session.model_uri).field("monitorUrl", session.monitor_url);
    write_metrics(json, member.metrics, experiment);
  };
  const auto write_group = [&](const SessionGroup& group) {
    json.field("name", group.name).field("monitorUrl", group.members.front().session->monitor_url);
    write_values(json.key("hparams"), group.hparams());
    write_metrics(json, group.metrics, experiment);
    json.key("sessions").array([&] {
      for (const Member& member : group.members) json.object([&] { write_member(member); });
    });
  };
  return json.object([&] {
    json.field("totalSize", total).key("sessionGroups").array([&] {
      for (const SessionGroup& group : slice) json.object([&] { write_group(group); });
    });
  });
}

}  // namespace runboard::hparams
