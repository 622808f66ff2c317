// TensorBoard's routes for executions, graph traces and alerts.

#include <algorithm>
#include <utility>

#include "dump_limits.h"
#include "routes.h"
#include "runboard/json_stream.h"
#include "tensor_stats.h"

namespace runboard::debugger_v2 {
namespace {

constexpr std::string_view kAlertType = "InfNanAlert";
constexpr std::size_t kItemsPerPart = 256;

struct Page {
  std::size_t begin = 0;
  std::size_t end = 0;
};

Page page_of(const Request& request, std::size_t total) {
  const auto begin = request.number<std::int64_t>("begin").value_or(0);
  auto end = request.number<std::int64_t>("end").value_or(-1);
  if (end < 0) end = static_cast<std::int64_t>(total);
  if (begin < 0 || begin > end || std::cmp_greater(end, total)) {
    throw BadRequest("expected 0 <= begin <= end <= " + std::to_string(total) + ", but begin is " +
                     std::to_string(begin) + " and end is " + std::to_string(end));
  }
  return {.begin = static_cast<std::size_t>(begin), .end = static_cast<std::size_t>(end)};
}

using WriteItem = void (*)(Json&, const Dump&, std::size_t index);

// The default page is everything, which may be gigabytes. The dump is not locked while a part waits for the client.
Parts items_of(DumpRef dump, Page page, WriteItem item) {
  Json json;
  for (auto begin = page.begin; begin < page.end; begin += kItemsPerPart) {
    auto lock = dump->lock();
    const auto end = std::min(begin + kItemsPerPart, page.end);
    for (auto index = begin; index < end; ++index) json.object([&] { item(json, *dump, index); });
    lock.unlock();
    co_yield json.take();
  }
}

void stream_page(const DumpRef& dump, Exchange& exchange, const Timeline& timeline, std::string_view key,
                 WriteItem item) {
  auto lock = dump->lock();
  const auto total = timeline.steps.size();
  lock.unlock();
  const Page page = page_of(exchange.request(), total);
  Json head;
  head.field("begin", page.begin).field("end", page.end);
  if (key.ends_with("digests")) head.field("num_digests", total);
  send_json(exchange, enclosed('{' + head.key(key).take() + '[', items_of(dump, page, item), "]}"));
}

void write_digest(Json& json, const Execution& execution) {
  json.field("wall_time", execution.wall_time).field("op_type", execution.type);
  write_or_null(json, "output_tensor_device_ids", execution.device_ids);
}

void write_execution_digest(Json& json, const Dump& dump, std::size_t index) {
  write_digest(json, *dump.execution(index));
}

void write_execution(Json& json, const Dump& dump, std::size_t index) {
  const auto execution = dump.execution(index);
  write_digest(json, *execution);
  json.field("host_name", execution->location.host).field("stack_frame_ids", execution->location.frame_ids);
  json.field("tensor_debug_mode", static_cast<int>(execution->mode)).field("graph_id", execution->graph_id);
  write_or_null(json, "input_tensor_ids", execution->input_ids);
  write_or_null(json, "output_tensor_ids", execution->output_ids);
  std::vector<std::optional<std::vector<double>>> summaries;
  if (execution->mode != Mode::kFullTensor) {
    for (const auto tensor : execution->tensors) summaries.push_back(summary_of(execution->mode, tensor));
  }
  write_or_null(json, "debug_tensor_values", summaries);
}

const std::string& type_at(const Dump& dump, const Timeline& timeline, std::size_t index) {
  return dump.program().ops()[timeline.steps[index].op].type;
}

void write_digest(Json& json, const Trace& trace, std::string_view type) {
  json.field("wall_time", trace.wall_time).field("op_name", trace.name.op).field("output_slot", trace.name.slot);
  write_or_null(json.field("graph_id", trace.graph_id), "op_type", type);
}

void write_trace_digest(Json& json, const Dump& dump, std::size_t index) {
  write_digest(json, *dump.trace(index), type_at(dump, dump.traces(), index));
}

void write_trace(Json& json, const Dump& dump, std::size_t index) {
  const auto trace = dump.trace(index);
  write_digest(json, *trace, type_at(dump, dump.traces(), index));
  json.field("graph_ids", dump.program().nesting_of(trace->graph_id));
  json.field("tensor_debug_mode", static_cast<int>(trace->mode));
  json.field("debug_tensor_value", summary_of(trace->mode, trace->tensor));
  write_or_null(json, "device_name", trace->device);
}

void write_alert(Json& json, const Dump& dump, const Timeline& timeline, const Alert& alert) {
  const auto count = [&](double NonFinite::* kind) {
    return alert.counts ? std::optional((*alert.counts).*kind) : std::nullopt;
  };
  const auto index_in = [&](const Timeline& one) {
    return &one == &timeline ? std::optional(alert.step) : std::nullopt;
  };
  write_or_null(json.field("alert_type", kAlertType), "op_type", type_at(dump, timeline, alert.step));
  json.field("output_slot", alert.slot).field("size", alert.size).field("num_nan", count(&NonFinite::nan));
  json.field("num_neg_inf", count(&NonFinite::negative_infinity));
  json.field("num_pos_inf", count(&NonFinite::positive_infinity));
  json.field("execution_index", index_in(dump.executions()));
  json.field("graph_execution_trace_index", index_in(dump.traces()));
}

}  // namespace

void stream_execution_digests(const DumpRef& dump, Exchange& exchange) {
  stream_page(dump, exchange, dump->executions(), "execution_digests", write_execution_digest);
}

void stream_executions(const DumpRef& dump, Exchange& exchange) {
  stream_page(dump, exchange, dump->executions(), "executions", write_execution);
}

void stream_trace_digests(const DumpRef& dump, Exchange& exchange) {
  stream_page(dump, exchange, dump->traces(), "graph_execution_digests", write_trace_digest);
}

void stream_traces(const DumpRef& dump, Exchange& exchange) {
  stream_page(dump, exchange, dump->traces(), "graph_executions", write_trace);
}

Json alerts(const Dump& dump, const Request& request) {
  const auto type = request.param("alert_type");
  if (type && *type != kAlertType) {
    throw BadRequest("the only type of alert is " + in_quotes(kAlertType) + ", not " + in_quotes(*type));
  }
  const auto from_traces = dump.traces().first_alerts.size();
  const auto total = std::min(from_traces + dump.executions().first_alerts.size(), kMaxListedAlerts);
  const Page page = page_of(request, total);
  Json json;
  const auto write_at = [&](std::size_t index) {
    const Timeline& timeline = index < from_traces ? dump.traces() : dump.executions();
    write_alert(json, dump, timeline, timeline.first_alerts[index < from_traces ? index : index - from_traces]);
  };
  json.object([&] {
    json.field("begin", page.begin).field("end", page.end).field("alert_type", type).field("num_alerts", total);
    json.field("per_type_alert_limit", kMaxListedAlerts).key("alerts_breakdown").object([&] {
      if (total > 0) json.field(kAlertType, total);
    });
    json.key("alerts").array([&] {
      for (auto index = page.begin; index < page.end; ++index) json.object([&] { write_at(index); });
    });
  });
  return json;
}

}  // namespace runboard::debugger_v2
