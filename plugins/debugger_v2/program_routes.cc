// TensorBoard's routes for graphs, ops, source files and stack frames.

#include <vector>

#include "dump_limits.h"
#include "routes.h"

namespace runboard::debugger_v2 {
namespace {

// A name is repeated for each input that its op takes, so a small dump can ask for a vast answer.
void check_size(const Json& json) {
  if (json.text().size() <= kMaxOpInfoBytes) return;
  throw BadRequest("the op's description is larger than the limit of " + std::to_string(kMaxOpInfoBytes >> 20U) +
                   " MiB");
}

// Writes an op's fields, and calls `on_neighbour(const Op&)` inside the object of each input and consumer.
void write_op(Json& json, const Program& program, const Op& op, const OpCreation& creation, const auto& on_neighbour) {
  json.field("wall_time", creation.wall_time).field("op_type", creation.type).field("op_name", creation.name);
  write_or_null(json, "output_tensor_ids", creation.output_ids);
  json.field("host_name", creation.location.host).field("stack_frame_ids", creation.location.frame_ids);
  json.field("device_name", nullptr).field("graph_ids", program.nesting_of(creation.graph_id));
  json.field("num_outputs", creation.output_count);

  const auto write_input = [&](const TensorName& input) {
    json.field("op_name", input.op).field("output_slot", input.slot);
    if (const auto id = program.find_op(creation.graph_id, input.op)) on_neighbour(program.ops()[*id]);
  };
  json.key("inputs").array([&] {
    for (const TensorName& input : creation.inputs) json.object([&] { write_input(input); });
  });

  std::vector<std::vector<Consumer>> by_slot(creation.output_count);
  for (const Consumer& consumer : op.consumers) {
    if (consumer.output_slot < by_slot.size()) by_slot[consumer.output_slot].push_back(consumer);
  }
  const auto write_consumers = [&](const std::vector<Consumer>& consumers) {
    for (const Consumer& consumer : consumers) {
      check_size(json);
      json.object([&] {
        json.field("op_name", program.ops()[consumer.op].name).field("input_slot", consumer.input_slot);
        on_neighbour(program.ops()[consumer.op]);
      });
    }
  };
  json.key("consumers").array([&] {
    for (const auto& consumers : by_slot) json.array([&] { write_consumers(consumers); });
  });
}

}  // namespace

Json graph_info(const Dump& dump, const Request& request) {
  const auto id = request.required("graph_id");
  const Graph* graph = dump.program().find_graph(id);
  if (graph == nullptr) throw BadRequest("the dump has no graph " + in_quotes(id));
  Json json;
  json.object([&] {
    write_or_null(json, "name", graph->name);
    write_or_null(json, "outer_graph_id", graph->outer_id);
    json.field("graph_id", id).field("inner_graph_ids", graph->inner_ids);
  });
  return json;
}

Json op_info(const Dump& dump, const Request& request) {
  const Program& program = dump.program();
  const auto graph_id = request.required("graph_id");
  const auto name = request.required("op_name");
  const auto id = program.find_op(graph_id, name);
  const auto creation = id ? dump.creation_of(program.ops()[*id]) : std::nullopt;
  if (!id || !creation) throw BadRequest("the dump has no op " + in_quotes(name) + " in graph " + in_quotes(graph_id));

  Json json;
  const auto write_data = [&](const Op& neighbour) {
    if (json.text().size() > kDetailedOpInfoBytes) return;
    if (const auto its = dump.creation_of(neighbour)) {
      json.key("data").object([&] { write_op(json, program, neighbour, **its, [](const Op&) {}); });
    }
  };
  json.object([&] { write_op(json, program, program.ops()[*id], **creation, write_data); });
  return json;
}

Json source_list(const Dump& dump, const Request& /*request*/) {
  Json json;
  json.array([&] {
    for (const Source& source : dump.program().sources())
      json.array([&] { json.value(source.host).value(source.path); });
  });
  return json;
}

Json source_file(const Dump& dump, const Request& request) {
  const auto& sources = dump.program().sources();
  const auto index = required_index(request, sources.size(), "source files");
  const auto text = dump.text_of(sources[index]);
  if (!text) throw BadRequest("the record of source file " + std::to_string(index) + " is damaged");
  const SourceFile& file = **text;
  Json json;
  json.object([&] { json.field("host_name", file.host).field("file_path", file.path).field("lines", file.lines); });
  return json;
}

Json stack_frames(const Dump& dump, const Request& request) {
  const auto ids = request.required("stack_frame_ids");
  if (ids.empty()) throw BadRequest(R"(the parameter "stack_frame_ids" names no frame)");
  Json json;
  const auto write_frame = [&](std::string_view id) {
    const Frame* frame = dump.program().find_frame(id);
    if (frame == nullptr) throw BadRequest("the dump has no stack frame " + in_quotes(id));
    const Source unknown;
    const Source* known = dump.program().source_of(*frame);
    const Source& source = known == nullptr ? unknown : *known;
    json.array([&] { json.value(source.host).value(source.path).value(frame->line).value(frame->function); });
  };
  json.object([&] { json.key("stack_frames").array([&] { std::ranges::for_each(split(ids, ','), write_frame); }); });
  return json;
}

}  // namespace runboard::debugger_v2
