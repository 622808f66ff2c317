// The tools over the profiler's analyses.
#include "call.h"

namespace runboard::mcp {
namespace {

constexpr std::int64_t kUsualProfiles = 25;
constexpr std::int64_t kUsualKernels = 10;
constexpr std::size_t kMostHosts = 16;
constexpr std::size_t kMostRows = 10;
constexpr std::size_t kMostFields = 16;

void list_profiles(Call& call, Json& json) {
  const auto catalog = call.ask("profile/catalog");
  call.page(json, "profiles", json::items(json::member(catalog, "runs")), kUsualProfiles, [&](const json::Value& run) {
    json.object([&] {
      json.field("profile", json::text(json::member(run, "name")));
      call.list(json, "hosts", json::items(json::member(run, "hosts")), kMostHosts, "the page's Profile tab has all",
                [&](const json::Value& host) { json.value(json::text(json::member(host, "name"))); });
    });
  });
}

std::string first_host_of(const Call& call, std::string_view profile) {
  const auto catalog = call.ask("profile/catalog");
  for (const auto& run : json::items(json::member(catalog, "runs"))) {
    const auto hosts = json::items(json::member(run, "hosts"));
    if (json::text(json::member(run, "name")) == profile && !hosts.empty())
      return std::string(json::text(json::member(hosts.front(), "name")));
  }
  throw std::runtime_error("there is no trace of that name; list_profiles names them");
}

void get_profile(Call& call, Json& json) {
  const auto profile = call.text("profile");
  const auto host = call.text("host").empty() ? first_host_of(call, profile) : call.text("host");
  const auto overview = call.ask("profile/analysis/overview", {{"run", profile}, {"host", host}});
  const auto kernels = call.ask("profile/analysis/kernels", {{"run", profile}, {"host", host}});
  const auto write_row = [&](const json::Value& row) {
    json.object([&] {
      for (const auto& each : row.GetObject()) call.write_brief(json.key(json::text(each.name)), each.value);
    });
  };

  json.field("profile", profile).field("host", host);
  for (const char* key : {"basis", "step_count", "median_step_us", "trace_us", "top_by"})
    call.write_brief(json.key(key), json::member(overview, key));
  call.members(json, "mean_step", json::member(overview, "mean"), kMostFields, "", [](auto /*name*/) { return true; });
  json.key("advice").raw(json::written(json::member(overview, "advice")));
  for (const char* key : {"utilization", "top_ops"})
    call.list(json, key, json::items(json::member(overview, key)), kMostRows, "the page's Profile tab has all",
              write_row);
  call.page(json, "kernels", json::items(json::member(kernels, "rows")), kUsualKernels, write_row);
  call.leave_out("Single steps, lesser ops, memory and the timeline are in the page's Profile tab.");
}

}  // namespace

std::vector<Tool> profile_tools() {
  return {
      {.name = "list_profiles",
       .description = "The profiler traces of PyTorch, JAX and TensorFlow among the logs, with their hosts or ranks.",
       .parameters = {kLimit, kOffset},
       .answer = list_profiles},
      {.name = "get_profile",
       .description = "Where a trace's time goes: the mean step's parts, advice, the costliest ops, and the GPU "
                      "kernels by total time. Times are in microseconds. limit and offset count kernels.",
       .parameters =
           {{"profile", "Its name.", Parameter::Type::kText, true}, {"host", "By default its first."}, kLimit, kOffset},
       .answer = get_profile}};
}

}  // namespace runboard::mcp
