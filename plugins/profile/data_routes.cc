#include "data_routes.h"

#include <algorithm>

#include "formats/chrome_writer.h"
#include "formats/signatures.h"
#include "tables/tables.h"
#include "tools.h"

namespace runboard::profile {
namespace {

const Headers json_headers{{"Content-Type", std::string(kJsonType)}};

Parts parts_of(File file) {
  for (std::uint64_t offset = 0, size = file.stamp().size; offset < size; offset += kStreamedPartBytes) {
    co_yield file.read(offset, std::min(kStreamedPartBytes, size - offset));
  }
}

void send_file(const Path& path, Exchange& exchange) {
  if (!path.stamp()) throw NotFound(path.text() + " is gone");
  exchange.send(json_headers, parts_of(File(path, is_in_session)));
}

std::shared_ptr<const Profile> wait_for(Profiles& profiles, std::string_view run, std::string_view host,
                                        const Exchange& exchange) {
  while (true) {
    try {
      return profiles.ready(run, host);
    } catch (const StillWorking&) {
      exchange.throw_if_cancelled();
    }
  }
}

Json table_of(const Profile& profile, std::string_view tool) {
  if (tool == "op_stats") return op_stats_json(profile.trace(), profile.derived<OpStats>());
  if (tool == "kernel_stats") return kernel_stats_json(profile.derived<KernelStats>());
  return tool == "steps" ? steps_json(profile.trace()) : memory_json(profile.trace());
}

}  // namespace

void data(Profiles& profiles, Exchange& exchange) {
  const Request& request = exchange.request();
  const auto run = request.required("run");
  const auto tool = request.required("tag");
  const auto host = request.param("host").value_or("");
  const auto catalog = profiles.scanner().recent();
  const auto& tool_files = catalog->run(run).tool_files;
  if (const auto files = tool_files.find(tool); files != tool_files.end() && tool != kRemoteViewer) {
    if (const auto file = files->second.find(host); file != files->second.end())
      return send_file(file->second, exchange);
  }
  if (!offers(catalog->trace(run, host), tool))
    throw NotFound("the host " + in_quotes(host) + " has no tool " + in_quotes(tool));

  const auto profile = wait_for(profiles, run, host, exchange);
  const bool is_download = request.param("download") == "1" && tool == kTraceViewer;
  if (const auto& damage = profile->trace().damage; damage && !is_download) throw HttpError(422, *damage);
  if (tool != kTraceViewer) return exchange.respond(table_of(*profile, tool));
  auto headers = json_headers;
  if (is_download)
    headers.push_back(attachment_header(std::string(host) + (host.ends_with('.') ? "" : ".") + "trace.json"));
  exchange.send(headers, as_chrome_trace({profile, &profile->trace()}));
}

Response about(Profiles& profiles, const Request& request) {
  const auto profile = profiles.ready(request.required("run"), request.required("host"));
  const Trace& trace = profile->trace();
  // Some writers put whole system traces there.
  constexpr std::size_t kMaxShownHeaderBytes = std::size_t{256} * 1024;
  Json json;
  json.object([&] {
    json.field("version", profile->version()).field("format", name_of(trace.format));
    json.field("event_count", trace.events.size()).field("duration_us", as_micros(trace.end - trace.begin));
    json.field("rank", trace.rank).field("step_count", trace.steps.size()).field("op_count", trace.ops.size());
    json.field("has_kernels", std::ranges::any_of(trace.kinds, &Kind::is_kernel))
        .field("has_memory", !trace.memory.empty());
    json.key("hlo_modules").array([&] {
      for (const HloModule& module : trace.hlo_modules) json.value(module.name);
    });
    json.field("damage", trace.damage).field("notes", trace.notes);
    json.key("header").raw(trace.header.size() <= kMaxShownHeaderBytes ? std::string_view(trace.header) : "{}");
  });
  return json;
}

}  // namespace runboard::profile
