#include "debug_event.h"

#include <string>

#include "dump_limits.h"
#include "runboard/fields.h"
#include "runboard/proto/dump.pb.h"
#include "runboard/text.h"

namespace runboard::debugger_v2 {
namespace {

using wire::Field;
using wire::field_in;
using wire::for_each_field;

namespace schema = proto::dump;
using schema::DebugEvent;

struct Event {
  double wall_time = 0;
  std::uint32_t kind = 0;
  std::string_view body;
};

Event open_event(std::string_view record) {
  Event event;
  for_each_field(record, [&](const Field& field) {
    if (field.number == DebugEvent::kWallTimeFieldNumber) event.wall_time = field.real();
    if (field.number >= DebugEvent::kMetadata && field.number <= DebugEvent::kDevice) {
      event.kind = field.number;
      event.body = field.bytes;
    }
  });
  return event;
}

Event open_event(std::string_view record, std::uint32_t kind, const char* noun) {
  const Event event = open_event(record);
  if (event.kind != kind) throw BadRecord(std::string("a record is not ") + noun);
  return event;
}

void append_integers(std::vector<std::int64_t>& list, const Field& field) {
  field.for_each_integer([&](std::int64_t number) { list.push_back(number); });
}

Mode mode_in(const Field& field) { return field.bits <= UINT8_MAX ? static_cast<Mode>(field.bits) : Mode::kUnknown; }

std::uint32_t output_number_in(const Field& field) {
  if (field.integer() < 0 || field.integer() > kMaxOutputs) {
    throw BadRecord("an op's outputs are not within the limit of " + std::to_string(kMaxOutputs));
  }
  return static_cast<std::uint32_t>(field.bits);
}

TensorName parse_tensor_name(std::string_view text) {
  const auto colon = text.rfind(':');
  const auto slot =
      colon == std::string_view::npos ? std::nullopt : parse_number<std::uint32_t>(text.substr(colon + 1));
  return slot ? TensorName{.op = text.substr(0, colon), .slot = *slot} : TensorName{.op = text};
}

Location parse_location(std::string_view message) {
  using Fields = schema::Location;
  constexpr std::size_t kBytesPerFrame = 38;
  Location location;
  location.frame_ids.reserve(message.size() / kBytesPerFrame);
  for_each_field(message, [&](const Field& field) {
    if (field.number == Fields::kHostFieldNumber) location.host = field.bytes;
    if (field.number == Fields::kFrameIdsFieldNumber) location.frame_ids.push_back(field.bytes);
  });
  return location;
}

}  // namespace

std::string_view name_of(Mode mode) {
  switch (mode) {
    case Mode::kNoTensor:
      return "NO_TENSOR";
    case Mode::kCurtHealth:
      return "CURT_HEALTH";
    case Mode::kConciseHealth:
      return "CONCISE_HEALTH";
    case Mode::kFullHealth:
      return "FULL_HEALTH";
    case Mode::kShape:
      return "SHAPE";
    case Mode::kFullTensor:
      return "FULL_TENSOR";
    case Mode::kUnknown:
      break;
  }
  return "";
}

Metadata parse_metadata(std::string_view record) {
  using Fields = schema::Metadata;
  const Event event = open_event(record, DebugEvent::kMetadata, "a dump's metadata");
  return {.wall_time = event.wall_time,
          .tensorflow_version = field_in(event.body, Fields::kTensorflowVersionFieldNumber).bytes,
          .run_id = field_in(event.body, Fields::kRunIdFieldNumber).bytes};
}

SourceFile parse_source_file(std::string_view record) {
  using Fields = schema::SourceFile;
  SourceFile file;
  for_each_field(open_event(record, DebugEvent::kSourceFile, "a source file").body, [&](const Field& field) {
    if (field.number == Fields::kPathFieldNumber) file.path = field.bytes;
    if (field.number == Fields::kHostFieldNumber) file.host = field.bytes;
    if (field.number == Fields::kLinesFieldNumber) file.lines.push_back(field.bytes);
  });
  return file;
}

StackFrame parse_stack_frame(std::string_view record) {
  const auto body = open_event(record, DebugEvent::kStackFrame, "a stack frame").body;
  const auto place = field_in(body, schema::StackFrame::kPlaceFieldNumber).bytes;
  return {.id = field_in(body, schema::StackFrame::kIdFieldNumber).bytes,
          .file_index = field_in(place, schema::SourceLine::kFileIndexFieldNumber).integer(),
          .line = field_in(place, schema::SourceLine::kLineFieldNumber).integer(),
          .function = field_in(place, schema::SourceLine::kFunctionFieldNumber).bytes};
}

GraphEvent parse_graph_event(std::string_view record) {
  const auto [wall_time, kind, body] = open_event(record);
  GraphEvent event;
  if (kind == DebugEvent::kGraphCreation) {
    using Fields = schema::GraphCreation;
    event.graph = {.id = field_in(body, Fields::kIdFieldNumber).bytes,
                   .name = field_in(body, Fields::kNameFieldNumber).bytes,
                   .outer_id = field_in(body, Fields::kOuterIdFieldNumber).bytes};
  } else if (kind == DebugEvent::kDevice) {
    event.device = {.name = field_in(body, schema::Device::kNameFieldNumber).bytes,
                    .id = field_in(body, schema::Device::kIdFieldNumber).integer()};
  } else {
    event.op = parse_op_creation(record);
  }
  return event;
}

OpCreation parse_op_creation(std::string_view record) {
  using Fields = schema::OpCreation;
  const Event event = open_event(record, DebugEvent::kOpCreation, "a graph, an op or a device");
  OpCreation op;
  op.wall_time = event.wall_time;
  for_each_field(event.body, [&](const Field& field) {
    if (field.number == Fields::kTypeFieldNumber) op.type = field.bytes;
    if (field.number == Fields::kNameFieldNumber) op.name = field.bytes;
    if (field.number == Fields::kGraphIdFieldNumber) op.graph_id = field.bytes;
    if (field.number == Fields::kInputsFieldNumber) op.inputs.push_back(parse_tensor_name(field.bytes));
    if (field.number == Fields::kOutputCountFieldNumber) op.output_count = output_number_in(field);
    if (field.number == Fields::kLocationFieldNumber) op.location = parse_location(field.bytes);
    if (field.number == Fields::kOutputIdsFieldNumber) append_integers(op.output_ids, field);
  });
  return op;
}

Execution parse_execution(std::string_view record) {
  using Fields = schema::Execution;
  const Event event = open_event(record, DebugEvent::kExecution, "an execution");
  Execution execution;
  execution.wall_time = event.wall_time;
  for_each_field(event.body, [&](const Field& field) {
    if (field.number == Fields::kTypeFieldNumber) execution.type = field.bytes;
    if (field.number == Fields::kGraphIdFieldNumber) execution.graph_id = field.bytes;
    if (field.number == Fields::kInputIdsFieldNumber) append_integers(execution.input_ids, field);
    if (field.number == Fields::kOutputIdsFieldNumber) append_integers(execution.output_ids, field);
    if (field.number == Fields::kModeFieldNumber) execution.mode = mode_in(field);
    if (field.number == Fields::kTensorsFieldNumber) execution.tensors.push_back(field.bytes);
    if (field.number == Fields::kLocationFieldNumber) execution.location = parse_location(field.bytes);
    if (field.number == Fields::kDeviceIdsFieldNumber) append_integers(execution.device_ids, field);
  });
  return execution;
}

Trace parse_trace(std::string_view record) {
  using Fields = schema::Trace;
  const Event event = open_event(record, DebugEvent::kTrace, "a graph trace");
  Trace trace;
  trace.wall_time = event.wall_time;
  for_each_field(event.body, [&](const Field& field) {
    if (field.number == Fields::kGraphIdFieldNumber) trace.graph_id = field.bytes;
    if (field.number == Fields::kOpFieldNumber) trace.name.op = field.bytes;
    if (field.number == Fields::kSlotFieldNumber) trace.name.slot = output_number_in(field);
    if (field.number == Fields::kModeFieldNumber) trace.mode = mode_in(field);
    if (field.number == Fields::kTensorFieldNumber) trace.tensor = field.bytes;
    if (field.number == Fields::kDeviceFieldNumber) trace.device = field.bytes;
  });
  return trace;
}

}  // namespace runboard::debugger_v2
