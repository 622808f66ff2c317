// The records of a dump, each a `DebugEvent`. The views in a result point into the record that it was parsed from.
// Every function throws BadRecord or wire::Malformed.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace runboard::debugger_v2 {

// A record has good checksums, but is not what its file should hold.
struct BadRecord : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// How much TensorFlow was told to keep of each tensor.
enum class Mode : std::uint8_t {
  kUnknown = 0,
  kNoTensor = 1,
  kCurtHealth = 2,
  kConciseHealth = 3,
  kFullHealth = 4,
  kShape = 5,
  kFullTensor = 7,
};

[[nodiscard]] std::string_view name_of(Mode mode);

struct Metadata {
  double wall_time = 0;
  std::string_view tensorflow_version;
  std::string_view run_id;
};

struct SourceFile {
  std::string_view path;
  std::string_view host;
  std::vector<std::string_view> lines;
};

struct StackFrame {
  std::string_view id;
  std::int64_t file_index = 0;
  std::int64_t line = 0;
  std::string_view function;
};

struct Location {
  std::string_view host;
  std::vector<std::string_view> frame_ids;  // Outermost first.
};

struct GraphCreation {
  std::string_view id;
  std::string_view name;
  std::string_view outer_id;
};

struct TensorName {
  std::string_view op;
  std::uint32_t slot = 0;
};

struct OpCreation {
  double wall_time = 0;
  std::string_view type;
  std::string_view name;
  std::string_view graph_id;
  std::vector<TensorName> inputs;
  std::uint32_t output_count = 0;
  std::vector<std::int64_t> output_ids;
  Location location;
};

struct Device {
  std::string_view name;
  std::int64_t id = 0;
};

// A record of the file `graphs`, which holds one of these.
struct GraphEvent {
  std::optional<GraphCreation> graph;
  std::optional<OpCreation> op;
  std::optional<Device> device;
};

// An op or a whole function that ran eagerly.
struct Execution {
  double wall_time = 0;
  std::string_view type;
  std::string_view graph_id;  // Of a function.
  std::vector<std::int64_t> input_ids;
  std::vector<std::int64_t> output_ids;
  std::vector<std::int64_t> device_ids;
  Mode mode = Mode::kUnknown;
  std::vector<std::string_view> tensors;  // Outputs that TensorFlow passes over leave no gap here.
  Location location;
};

// One output of an op that ran inside a graph.
struct Trace {
  double wall_time = 0;
  std::string_view graph_id;
  TensorName name;
  Mode mode = Mode::kUnknown;
  std::string_view tensor;
  std::string_view device;
};

[[nodiscard]] Metadata parse_metadata(std::string_view record);
[[nodiscard]] SourceFile parse_source_file(std::string_view record);
[[nodiscard]] StackFrame parse_stack_frame(std::string_view record);
[[nodiscard]] GraphEvent parse_graph_event(std::string_view record);
[[nodiscard]] OpCreation parse_op_creation(std::string_view record);
[[nodiscard]] Execution parse_execution(std::string_view record);
[[nodiscard]] Trace parse_trace(std::string_view record);

}  // namespace runboard::debugger_v2
