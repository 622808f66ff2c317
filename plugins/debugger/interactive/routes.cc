#include "interactive/routes.h"

#include <algorithm>
#include <functional>

#include "bounds.h"
#include "runboard/detail/graph/text_format.h"
#include "runboard/graph/route.h"
#include "runboard/json_reader.h"

namespace runboard::debugger::routes {
namespace {

Response done() { return {kJsonType, "{}"}; }

RunKey run_key_in(const Request& request) {
  const auto document = json::parse(request.required("run_key"));
  const auto parts = json::items(document);
  if (parts.size() != 3 || !std::ranges::all_of(parts, [](const json::Value& part) { return part.IsString(); })) {
    throw BadRequest(R"(the parameter "run_key" must be a JSON list of three texts: feeds, fetches and targets)");
  }
  return {std::string(json::text(parts[0])), std::string(json::text(parts[1])), std::string(json::text(parts[2]))};
}

// A name that is not UTF-8 would make the program drop the whole reply.
WatchKey checked_key(std::string_view node, std::int32_t slot, std::string_view debug_op) {
  WatchKey key{.node = std::string(node), .slot = slot, .debug_op = std::string(debug_op)};
  const auto text = key.text();
  if (slot < 0) throw BadRequest("an output slot cannot be negative");
  if (text.size() > kMaxNameBytes)
    throw BadRequest("a watch key has at most " + std::to_string(kMaxNameBytes) + " bytes");
  if (!is_utf8(text)) throw BadRequest("a watch key must be UTF-8");
  return key;
}

Json set_state(Session& session, const Request& request) {
  const auto slot = request.number<std::int32_t>("output_slot");
  if (!slot) throw BadRequest(R"(the parameter "output_slot" is required)");
  const auto key = checked_key(request.required("node_name"), *slot, request.required("debug_op"));
  const Gate gate = parse_gate(request.required("state"));
  session.with_gates([&](Gates& gates) { gates.ask_for({key}, gate, Lifting::kWhenSafe); });
  session.updates->publish();
  Json json;
  json.object([&] { key.write_fields(json.field("state", request.required("state"))); });
  return json;
}

void write_breakpoints(Json& json, Session& session) {
  json.array([&] {
    for (const WatchKey& key : session.with_gates(std::mem_fn(&Gates::breakpoints))) {
      json.array([&] { json.value(key.node).value(key.slot).value(key.debug_op); });
    }
  });
}

void write_gateables(Json& json, const RuntimeGraph& graph) {
  json.array([&] {
    for (const auto& gateable : graph.gateables()) {
      const WatchKey& key = gateable.key;
      json.array([&] { json.value(key.node).value(gateable.op).value(key.slot).value(key.debug_op); });
    }
  });
}

}  // namespace

void comm(Session& session, Exchange& exchange) {
  const auto position = exchange.request().number<std::uint64_t>("pos").value_or(0);
  if (position == 0) throw BadRequest(R"(the parameter "pos" is required, and counts messages from 1)");
  session.updates->await(exchange, [&session, position] {
    auto message = session.stepper.message_at(position);
    return message ? std::optional(Response(kJsonType, std::move(*message))) : std::nullopt;
  });
}

Response ack(Session& session, const Request& request) {
  session.stepper.acknowledge(request.number<std::uint64_t>("pos"));
  return done();
}

Response debugger_graph(Session& session, const Request& request) {
  const auto graph = session.graphs.find(run_key_in(request), request.param("device_name").value_or("null"));
  return graph ? graph::as_text(graph->viewed().definition()) : Response("text/x-protobuf", "None");
}

Response gated_grpc(Session& session, const Request& request) {
  const auto mode = request.required("mode");
  if (mode == "set_state") return set_state(session, request);
  Json json;
  if (mode == "breakpoints") {
    write_breakpoints(json, session);
    return json;
  }
  if (mode != "retrieve_all" && mode != "retrieve_device_names") {
    throw BadRequest("there is no mode " + in_quotes(mode) +
                     "; there are retrieve_all, retrieve_device_names, breakpoints and set_state");
  }
  const auto graphs = session.graphs.graphs_of(run_key_in(request));
  json.object([&] {
    json.key("device_names").array([&] {
      for (const auto& [device, graph] : graphs) json.value(device);
    });
    if (mode != "retrieve_all") return;
    write_breakpoints(json.key("breakpoints"), session);
    json.key("gated_grpc_tensors").object([&] {
      for (const auto& [device, graph] : graphs) write_gateables(json.key(device), *graph);
    });
  });
  return json;
}

Response source_code(Session& session, const Request& request) {
  const auto mode = request.required("mode");
  if (mode == "paths") return session.sources.paths();
  if (mode == "content") return session.sources.content(request.required("file_path"));
  if (mode == "op_traceback") return session.sources.traceback(request.required("op_name"));
  throw BadRequest("there is no mode " + in_quotes(mode) + "; there are paths, content and op_traceback");
}

Response continue_to_goal(Session& session, const Request& request) {
  Goal goal(request);
  if (goal.looks_everywhere()) session.break_everywhere(session.graphs.latest());
  session.stepper.pursue(std::move(goal));
  return done();
}

Response pause(Session& session, const Request& /*request*/) {
  session.stepper.pursue(std::nullopt);
  return done();
}

Response set_gates(Session& session, const Request& request) {
  const auto is_key = [](const json::Value& item) {
    const auto parts = json::items(item);
    return parts.size() == 3 && parts[0].IsString() && parts[1].IsInt() && parts[2].IsString();
  };
  const auto document = json::parse(request.required("tensors"));
  if (!document.IsArray() || !std::ranges::all_of(json::items(document), is_key)) {
    throw BadRequest(R"(the parameter "tensors" must be a JSON list of [node, slot, debug op])");
  }
  std::vector<WatchKey> keys;
  for (const auto& item : json::items(document)) {
    keys.push_back(checked_key(json::text(item[0]), item[1].GetInt(), json::text(item[2])));
  }
  const Gate gate = parse_gate(request.required("state"));
  session.with_gates([&](Gates& gates) {
    std::erase_if(keys, [&](const WatchKey& key) { return gates.asked_for(key) == gate; });
    gates.ask_for(keys, gate, Lifting::kWhenSafe);
  });
  session.updates->publish();
  return done();
}

Response view(Session& session, const Request& request) {
  const auto device = request.required("device_name");
  const auto graph = session.graphs.find(run_key_in(request), device);
  if (graph) return graph::answer_viewer(request, graph->viewed());
  throw NotFound("this run has no graph of " + in_quotes(device) +
                 "; a program sends it only the first time, so restart the program");
}

}  // namespace runboard::debugger::routes
