// The page's route for one step: its op, the statistics of its inputs and outputs at that moment, and its stack.

#include <algorithm>
#include <span>

#include "dump_limits.h"
#include "lineage.h"
#include "routes.h"
#include "tensor_stats.h"

namespace runboard::debugger_v2 {
namespace {

// Writes {"count", "listed"}, with `write(position)` filling the object of each that is listed.
void write_tensors(Json& json, std::string_view key, std::size_t count, const auto& write) {
  json.key(key).object([&] {
    json.field("count", count).key("listed").array([&] {
      for (std::size_t at = 0; at < std::min(count, kMaxListedTensors); ++at) json.object([&] { write(at); });
    });
  });
}

void write_stack(Json& json, const Program& program, const Location& location) {
  json.key("stack").array([&] {
    for (const auto id : location.frame_ids) {
      json.object([&] {
        const Frame* frame = program.find_frame(id);
        if (frame == nullptr) return;
        json.field("line", frame->line).field("function", frame->function);
        if (const Source* source = program.source_of(*frame)) {
          json.field("file", frame->file_index).field("path", source->path);
        }
      });
    }
  });
}

void write_graph_names(Json& json, const Program& program, std::string_view graph_id) {
  json.key("graphs").array([&] {
    for (const auto id : program.nesting_of(graph_id)) {
      const Graph* graph = program.find_graph(id);
      if (graph != nullptr && !graph->name.empty()) json.value(graph->name);
    }
  });
}

std::string tensor_name(std::string_view op, std::size_t slot) { return std::string(op) + ':' + std::to_string(slot); }

void write_traced(Json& json, const Dump& dump, const Op& op, std::uint32_t slot, std::optional<StepIndex> index) {
  json.field("type", op.type).field("name", tensor_name(op.name, index ? dump.traces().steps[*index].slot : slot));
  if (!index) return;
  const auto trace = dump.trace(*index);
  write_stats(json.field("index", *index).key("health"), stats_of(trace->mode, trace->tensor));
}

void write_trace(Json& json, const Dump& dump, StepIndex index) {
  const Program& program = dump.program();
  const Step& step = dump.traces().steps[index];
  const Op& op = program.ops()[step.op];
  const auto trace = dump.trace(index);
  const auto record = dump.creation_of(op);
  const OpCreation unrecorded;
  const OpCreation& creation = record ? **record : unrecorded;

  json.field("type", op.type).field("name", op.name).field("recorded", record.has_value());
  json.field("wall_time", trace->wall_time).field("device", trace->device);
  write_graph_names(json, program, trace->graph_id);
  write_stack(json, program, creation.location);
  const GraphTensor own{.op = step.op, .slot = step.slot};
  json.field("earlier", trace_before(dump, own, index)).field("later", trace_after(dump, own, index));

  write_tensors(json, "outputs", 1, [&](std::size_t) { write_traced(json, dump, op, step.slot, index); });
  write_tensors(json, "inputs", creation.inputs.size(), [&](std::size_t at) {
    const TensorName& input = creation.inputs[at];
    const OpId producer = program.find_op(trace->graph_id, input.op).value();
    const auto traced = trace_of_input(dump, {.op = producer, .slot = input.slot}, index);
    write_traced(json, dump, program.ops()[producer], input.slot, traced);
  });

  std::vector<OpId> consumers;
  for (const Consumer& consumer : op.consumers) {
    const bool is_repeat = !consumers.empty() && consumers.back() == consumer.op;
    if (consumer.output_slot == step.slot && !is_repeat) consumers.push_back(consumer.op);
  }
  write_tensors(json, "consumers", consumers.size(), [&](std::size_t at) {
    const auto traced = trace_after(dump, {.op = consumers[at], .slot = std::nullopt}, index);
    write_traced(json, dump, program.ops()[consumers[at]], 0, traced);
  });
}

// If TensorFlow passed over some outputs, the dump does not tell which of them the recorded values belong to.
bool has_every_output(const Execution& execution) { return execution.tensors.size() == execution.output_ids.size(); }

std::string eager_name(std::int64_t id) { return "tensor " + std::to_string(id); }

void write_eager_inputs(Json& json, const Dump& dump, const Execution& execution, StepIndex index) {
  const std::span ids(execution.input_ids);
  const auto producers = producers_of(dump, ids.first(std::min(ids.size(), kMaxListedTensors)), index);
  write_tensors(json, "inputs", ids.size(), [&](std::size_t at) {
    json.field("name", eager_name(ids[at]));
    const auto& output = producers[at];
    if (!output) return;
    const auto producer = dump.execution(output->step);
    json.field("type", producer->type).field("index", output->step);
    if (has_every_output(*producer)) {
      write_stats(json.key("health"), stats_of(producer->mode, producer->tensors[output->slot]));
    }
  });
}

void write_eager_outputs(Json& json, const Execution& execution) {
  const bool is_named = has_every_output(execution) || execution.tensors.empty();
  write_tensors(json, "outputs", is_named ? execution.output_ids.size() : execution.tensors.size(),
                [&](std::size_t at) {
                  json.field("name", is_named ? eager_name(execution.output_ids[at]) : "one of the outputs");
                  if (at < execution.tensors.size())
                    write_stats(json.key("health"), stats_of(execution.mode, execution.tensors[at]));
                });
}

void write_execution(Json& json, const Dump& dump, StepIndex index) {
  const Program& program = dump.program();
  const auto execution = dump.execution(index);
  json.field("type", execution->type).field("recorded", true).field("wall_time", execution->wall_time);
  json.field("device", execution->device_ids.empty() ? "" : program.device_name(execution->device_ids.front()));
  write_graph_names(json, program, execution->graph_id);
  write_stack(json, program, execution->location);
  write_eager_inputs(json, dump, *execution, index);
  write_eager_outputs(json, *execution);

  if (execution->graph_id.empty() && !execution->type.starts_with("__")) return;
  const StepRange inside = traces_during(dump, index);
  const auto alerted = dump.traces().alerted_between(inside.begin, inside.end);
  json.key("inside").object([&] {
    json.field("begin", inside.begin).field("end", inside.end);
    if (!alerted.empty()) json.field("first_alert", alerted.front());
  });
}

}  // namespace

Json step_details(const Dump& dump, const Request& request) {
  const bool is_trace = wants_traces(request);
  const auto index = is_trace ? required_index(request, dump.traces().steps.size(), "graph traces")
                              : required_index(request, dump.executions().steps.size(), "eager executions");
  Json json;
  json.object([&] {
    json.field("timeline", request.required("timeline")).field("index", index);
    if (is_trace) {
      write_trace(json, dump, static_cast<StepIndex>(index));
    } else {
      write_execution(json, dump, static_cast<StepIndex>(index));
    }
  });
  return json;
}

}  // namespace runboard::debugger_v2
