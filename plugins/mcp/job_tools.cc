// The tools over the run table.
#include <set>

#include "call.h"

namespace runboard::mcp {
namespace {

using Names = std::set<std::string_view>;

constexpr std::int64_t kUsualJobs = 25;
constexpr std::int64_t kUsualRanks = 10;
constexpr std::size_t kSettingsInList = 8;
constexpr std::size_t kMetricsInList = 12;
constexpr std::size_t kMostMetrics = 100;
constexpr std::size_t kMostSettings = 200;
constexpr std::size_t kMostMembers = 10;

constexpr Parameter kWhere{"where",
                           "Only jobs that meet this condition, such as: lr < 0.01 and min(val/loss) < 1 and status = "
                           "finished. \"run ~ REGEX\" matches names."};
constexpr Parameter kContaining{"containing",
                                "Only hyperparameters and metrics whose names contain this, in any case."};

const json::Value& field_of(const json::Value& object, const char* key) { return json::member(object, key); }
bool any_name(std::string_view /*name*/) { return true; }

Names names_in(const json::Value& list) {
  Names names;
  for (const auto& each : json::items(list)) names.insert(json::text(each));
  return names;
}

auto is_asked_for(const Call& call) {
  return [part = lower_case(call.text(kContaining.name))](std::string_view name) {
    return lower_case(name).find(part) != std::string::npos;
  };
}

void write_standing(Call& call, Json& json, const json::Value& row) {
  json.field("job", json::text(field_of(row, "run")));
  if (field_of(row, "label") != field_of(row, "run")) call.write_brief(json.key("label"), field_of(row, "label"));
  for (const char* key : {"status", "step"}) json.key(key).raw(json::written(field_of(row, key)));
  if (const auto kinds = names_in(field_of(row, "serious")); !kinds.empty()) json.field("serious_findings", kinds);
}

// With the hyperparameters that tell configurations apart.
void write_listed_job(Call& call, Json& json, const json::Value& row, const json::Value& columns) {
  Names telling;
  for (const auto& name : json::items(field_of(columns, "all_but_seed")) | std::views::take(kSettingsInList))
    telling.insert(json::text(name));
  write_standing(call, json, row);
  call.members(json, "metrics", field_of(row, "metrics"), kMetricsInList, "get_job has all", any_name);
  call.members(json, "hparams", field_of(row, "hparams"), kSettingsInList, "get_job has all",
               [&](std::string_view name) { return telling.contains(name); });
  call.leave_out("Only a few hyperparameters that differ between jobs are given. get_job has all, and every metric.");
}

void list_jobs(Call& call, Json& json) {
  const auto columns = call.ask("hparams/columns");
  RouteQuery query{{"format", "json"}, {"where", call.text("where")}};
  if (!call.text("sort").empty()) query.emplace_back("sort", call.text("sort"));
  for (const auto& metric : call.texts("metrics")) query.emplace_back("metric", metric);
  for (const auto& tag : json::items(field_of(columns, "usual_tags"))) {
    if (call.texts("metrics").empty()) query.emplace_back("metric", json::text(tag));
  }
  const auto rows = call.ask("hparams/runs", query);
  call.page(json, "jobs", json::items(rows), kUsualJobs,
            [&](const json::Value& row) { json.object([&] { write_listed_job(call, json, row, columns); }); });
}

// The row of a job, with every metric.
rapidjson::Document row_named(const Call& call, const char* parameter) {
  const auto job = call.job(parameter);
  const Snapshot snapshot = call.host().snapshot();
  auto rows =
      call.ask("hparams/runs", {{"format", "json"}, {"runs", std::to_string(snapshot.attempts(job).back().id)}});
  if (json::items(rows).empty()) throw std::runtime_error("that is an earlier attempt, and only the latest has a row");
  return rows;
}

void get_job(Call& call, Json& json) {
  const auto rows = row_named(call, "job");
  const auto& row = json::items(rows).front();
  write_standing(call, json, row);
  call.members(json, "metrics", field_of(row, "metrics"), kMostMetrics, "narrow them with containing",
               is_asked_for(call));
  call.members(json, "hparams", field_of(row, "hparams"), kMostSettings, "narrow them with containing",
               is_asked_for(call));
}

// Returns how many are the same.
std::size_t write_differences(Call& call, Json& json, const char* key, const json::Value& one,
                              const json::Value& other) {
  Names names;
  for (const auto* row : {&one, &other}) {
    for (const auto& each : field_of(*row, key).GetObject()) names.insert(json::text(each.name));
  }
  const auto value_in = [key](const json::Value& row, std::string_view name) -> const json::Value& {
    return field_of(field_of(row, key), std::string(name).c_str());
  };
  std::erase_if(names, std::not_fn(is_asked_for(call)));
  const auto same = std::erase_if(names, [&](auto name) { return value_in(one, name) == value_in(other, name); });
  call.list(json, key, names, kMostMetrics, "narrow them with containing", [&](std::string_view name) {
    json.object([&] {
      call.write_brief(json.field("name", name).key("a"), value_in(one, name));
      call.write_brief(json.key("b"), value_in(other, name));
    });
  });
  return same;
}

void compare_jobs(Call& call, Json& json) {
  const auto rows_a = row_named(call, "a");
  const auto rows_b = row_named(call, "b");
  const auto& a = json::items(rows_a).front();
  const auto& b = json::items(rows_b).front();
  json.key("a").object([&] { write_standing(call, json, a); });
  json.key("b").object([&] { write_standing(call, json, b); });
  for (const char* key : {"hparams", "metrics"}) {
    if (const auto same = write_differences(call, json, key, a, b); same > 0)
      call.leave_out(std::to_string(same) + ' ' + key + " are the same in both.");
  }
}

// The tag of "min(TAG)".
std::string_view tag_in(std::string_view metric) {
  const bool is_extreme = (metric.starts_with("min(") || metric.starts_with("max(")) && metric.ends_with(')');
  return is_extreme ? metric.substr(4, metric.size() - 5) : metric;
}

void write_group(Call& call, Json& json, const json::Value& group) {
  call.write_brief(json.key("group"), field_of(group, "group"));
  for (const auto& result : field_of(group, "metrics").GetObject()) {
    for (const char* key : {"mean", "deviation", "count"}) call.write_brief(json.key(key), field_of(result.value, key));
  }
  const auto write = [&](const json::Value& name) { json.value(json::text(name)); };
  call.list(json, "jobs", json::items(field_of(group, "runs")), kMostMembers, "list_jobs has them", write);
  call.list(json, "jobs_with_serious_findings", json::items(field_of(group, "serious")), kMostMembers,
            "list_findings has them", write);
}

void leaderboard(Call& call, Json& json) {
  const auto columns = call.ask("hparams/columns");
  auto metric = call.text("metric");
  const auto usual = json::items(field_of(columns, "usual_tags"));
  if (metric.empty() && usual.empty()) throw std::runtime_error("no job has logged a scalar");
  if (metric.empty()) metric = json::text(usual.front());
  auto goal = call.text("goal");
  if (goal.empty()) goal = names_in(field_of(columns, "less_is_better")).contains(tag_in(metric)) ? "min" : "max";
  if (goal != "min" && goal != "max") throw std::runtime_error(R"("goal" must be min or max)");

  RouteQuery query{{"format", "json"}, {"where", call.text("where")}, {"metric", metric}};
  query.emplace_back("sort", (goal == "max" ? "-" : "") + metric);
  const auto group_by = call.texts("group_by");
  for (const auto& name : group_by) query.emplace_back("group_by", name);
  const auto rows = call.ask("hparams/runs", query);
  json.field("metric", metric).field("goal", goal);
  call.page(json, "ranking", json::items(rows), kUsualRanks, [&](const json::Value& row) {
    json.object([&] {
      if (!group_by.empty()) return write_group(call, json, row);
      write_listed_job(call, json, row, columns);
    });
  });
}

}  // namespace

std::vector<Tool> job_tools() {
  using Type = Parameter::Type;
  return {{.name = "list_jobs",
           .description =
               "The training jobs, each with its status (live, finished, died or silent), its step, the kinds of "
               "its serious findings, its main results and the hyperparameters that set it apart.",
           .parameters = {kWhere,
                          {"sort",
                           "A hyperparameter, a metric, run, status or step. With - in front, the highest is first."},
                          {"metrics", "Each is a tag, for its last value, or min(TAG) or max(TAG).", Type::kTexts},
                          kLimit,
                          kOffset},
           .answer = list_jobs},
          {.name = "get_job",
           .description = "One job's hyperparameters, and the last value of each tag that it has logged.",
           .parameters = {{"job", "Its name.", Type::kText, true}, kContaining},
           .answer = get_job},
          {.name = "leaderboard",
           .description =
               "Jobs, or groups of jobs, from best to worst by one metric. Those with serious findings come last.",
           .parameters = {{"metric",
                           "A tag, for its last value, or min(TAG) or max(TAG). By default the likeliest result."},
                          {"goal", "min or max. By default it follows from the metric's name."},
                          {"group_by", "Hyperparameters, or all_but_seed, to rank the means of groups.", Type::kTexts},
                          kWhere,
                          kLimit,
                          kOffset},
           .answer = leaderboard},
          {.name = "compare_jobs",
           .description = "The hyperparameters and the last values of metrics that differ between two jobs.",
           .parameters = {{"a", "One job.", Type::kText, true}, {"b", "The other.", Type::kText, true}, kContaining},
           .answer = compare_jobs}};
}

}  // namespace runboard::mcp
