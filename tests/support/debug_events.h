// The events that a TensorFlow program sends to a debugger.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runboard/event_writer.h"

namespace runboard::testing {

inline constexpr const char* kSendEvents = "/tensorflow.EventListener/SendEvents";

[[nodiscard]] inline std::string run_start_event(std::int64_t index = 1) {
  const auto metadata = R"({"global_step": -1, "executor_step_index": 0, "session_run_index": )" +
                        std::to_string(index) +
                        R"(, "input_names": [], "output_names": ["loss:0"], "target_nodes": []})";
  return wire::double_field(1, EventWriter::now() * 1e6) + wire::bytes_field(6, wire::bytes_field(2, metadata));
}

template <typename Number>
[[nodiscard]] std::string content_of(const std::vector<Number>& numbers) {
  std::string bytes;
  for (const Number number : numbers) bytes += wire::raw(number);
  return bytes;
}

struct TensorEvent {
  [[nodiscard]] std::string encode() const {
    using wire::bytes_field;
    std::string dimensions;
    for (const auto size : shape) dimensions += bytes_field(2, wire::integer_field(1, size));
    auto tensor = wire::integer_field(1, dtype) + bytes_field(2, dimensions) + bytes_field(4, content);
    for (const auto& text : strings) tensor += bytes_field(8, text);
    const auto metadata = R"({"device": ")" + device + R"(", "outputSlot": )" + std::to_string(slot) +
                          R"(, "numChunks": )" + std::to_string(chunk_count) + R"(, "chunkIndex": )" +
                          std::to_string(chunk_index) + '}';
    const auto value = bytes_field(1, node) + bytes_field(7, node + ':' + std::to_string(slot) + ':' + debug_op) +
                       bytes_field(8, tensor) +
                       bytes_field(9, bytes_field(1, bytes_field(1, "debugger") + bytes_field(2, metadata)));
    return wire::double_field(1, micros) + bytes_field(5, bytes_field(1, value));
  }

  std::string node = "a";
  int slot = 0;
  std::string debug_op = "DebugIdentity";
  std::string device = "cpu";
  std::int32_t dtype = RUNBOARD_FLOAT32;
  std::vector<std::int64_t> shape{};
  std::string content{};
  std::vector<std::string> strings{};
  std::int64_t chunk_count = 1;
  std::int64_t chunk_index = 0;
  double micros = 1.7e15;
};

[[nodiscard]] inline TensorEvent floats_event(const std::string& node, const std::vector<float>& numbers) {
  return {.node = node, .shape = {std::ssize(numbers)}, .content = content_of(numbers)};
}

// Of ten float32 values with this mean, `nans` of them NaN.
[[nodiscard]] inline TensorEvent pill_event(const std::string& node, double mean, double nans = 0) {
  const std::vector<double> pill{1, 10, nans, 0, 0, 0, 10 - nans, 0, mean, mean, mean, 0, 1, 1, 10};
  return {.node = node,
          .debug_op = "DebugNumericSummary",
          .dtype = RUNBOARD_FLOAT64,
          .shape = {std::ssize(pill)},
          .content = content_of(pill),
          .micros = EventWriter::now() * 1e6};
}

}  // namespace runboard::testing
