// The handlers, which docs/debugger-v2.md describes. Each is called with the dump that `run` names, locked, unless it
// says otherwise.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "dump.h"
#include "runboard/http.h"

namespace runboard::debugger_v2 {

using DumpRef = std::shared_ptr<const Dump>;

// TensorBoard's routes for what ran. Those that stream take the lock themselves, a part at a time.
void stream_execution_digests(const DumpRef& dump, Exchange& exchange);
void stream_executions(const DumpRef& dump, Exchange& exchange);
void stream_trace_digests(const DumpRef& dump, Exchange& exchange);
void stream_traces(const DumpRef& dump, Exchange& exchange);
[[nodiscard]] Json alerts(const Dump& dump, const Request& request);

// TensorBoard's routes for the program.
[[nodiscard]] Json graph_info(const Dump& dump, const Request& request);
[[nodiscard]] Json op_info(const Dump& dump, const Request& request);
[[nodiscard]] Json source_list(const Dump& dump, const Request& request);
[[nodiscard]] Json source_file(const Dump& dump, const Request& request);
[[nodiscard]] Json stack_frames(const Dump& dump, const Request& request);

// The page's routes.
[[nodiscard]] Json overview(const Dump& dump, const Request& request);
[[nodiscard]] Json rows(const Dump& dump, const Request& request);
[[nodiscard]] Json seek(const Dump& dump, const Request& request);
[[nodiscard]] Json step_details(const Dump& dump, const Request& request);

// Whether `timeline` is "graph", and not "eager". Throws BadRequest if it is neither.
[[nodiscard]] inline bool wants_traces(const Request& request) {
  const auto name = request.required("timeline");
  if (name == "graph" || name == "eager") return name == "graph";
  throw BadRequest(R"(the timeline must be "graph" or "eager", not )" + in_quotes(name));
}

// The parameter `index`. Throws BadRequest unless it names one of `count` things.
[[nodiscard]] inline std::size_t required_index(const Request& request, std::size_t count, const std::string& things) {
  const auto text = request.required("index");
  const auto index = request.number<std::size_t>("index").value_or(0);
  if (index < count) return index;
  throw BadRequest("the index " + std::string(text) + " is past the dump's " + std::to_string(count) + ' ' + things);
}

// TensorBoard writes an empty list or text as null.
void write_or_null(Json& json, std::string_view key, const auto& items) {
  if (items.empty()) {
    json.field(key, nullptr);
  } else {
    json.field(key, items);
  }
}

}  // namespace runboard::debugger_v2
