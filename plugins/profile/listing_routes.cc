#include "listing_routes.h"

#include <algorithm>
#include <ranges>

#include "tools.h"

namespace runboard::profile {
namespace {

Json as_json(const auto& value) {
  Json json;
  json.value(value);
  return json;
}

}  // namespace

Listing::Names Listing::hosts_of(const ProfileRun& run, std::string_view tool) const {
  Names names;
  for (const auto& [host, file] : run.traces) {
    if (offers(file, tool)) names.emplace_back(host);
  }
  if (const auto files = run.tool_files.find(tool);
      files != run.tool_files.end() && (has_remote_analysis_ || tool != kRemoteViewer)) {
    for (const auto& [host, path] : files->second) names.emplace_back(host);
  }
  return names;
}

Listing::Names Listing::tools_of(const ProfileRun& run) const {
  Names names(kTableTools.begin(), kTableTools.end());
  for (const auto& [tool, files] : run.tool_files) names.emplace_back(tool);
  if (hosts_of(run, kRemoteViewer).empty()) names.push_back(kTraceViewer);
  std::erase_if(names, [&](std::string_view tool) { return hosts_of(run, tool).empty(); });
  std::ranges::sort(names, {}, [](std::string_view tool) { return std::pair(tool != "overview_page", tool); });
  return names;
}

Json Listing::tools(const Request& /*request*/) const {
  Json json;
  json.object([&] {
    for (const auto& [name, run] : catalog_->runs()) json.field(name, tools_of(run));
  });
  return json;
}

Json Listing::runs(const Request& /*request*/) const {
  Json json;
  json.array([&] {
    for (const auto& [name, run] : catalog_->runs() | std::views::reverse) json.value(name);
  });
  return json;
}

Json Listing::run_tools(const Request& request) const {
  return as_json(tools_of(catalog_->run(request.required("run"))));
}

Json Listing::hosts(const Request& request) const {
  return as_json(hosts_of(catalog_->run(request.required("run")), request.required("tag")));
}

void Listing::write_run(Json& json, const ProfileRun& run) const {
  const auto write_host = [&](const std::string& host, const TraceFile& file) {
    const auto bytes = file.path.stamp().value_or(FileStamp()).size;
    json.field("name", host).field("format", name_of(file.format)).field("bytes", bytes);
  };
  json.key("hosts").array([&] {
    for (const auto& entry : run.traces) json.object([&] { write_host(entry.first, entry.second); });
  });
  json.key("tools").object([&] {
    for (const auto& [tool, files] : run.tool_files) {
      if (const auto names = hosts_of(run, tool); !names.empty()) json.field(tool, names);
    }
  });
}

Json Listing::catalog(const Request& /*request*/) const {
  Json json;
  json.object([&] {
    json.key("runs").array([&] {
      for (const auto& entry : catalog_->runs() | std::views::reverse) {
        json.object([&] { write_run(json.field("name", entry.first), entry.second); });
      }
    });
  });
  return json;
}

}  // namespace runboard::profile
