// The parts of one debugger Event, as it is on the wire and in the files of pills. Nothing is copied.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace runboard::debugger {

struct Event {
  // Throws wire::Malformed.
  explicit Event(std::string_view message);

  double micros = 0;
  std::int64_t step = 0;
  std::string_view graph_chunk;
  std::optional<std::string_view> run_metadata;  // JSON.
  std::string_view summary;
  // Of the summary's first value.
  std::string_view watch_key;
  std::string_view tensor;
  std::string_view tensor_metadata;  // JSON.
};

struct TensorMetadata {
  // What is absent has its default. Throws StreamError if the text is there and is no JSON object.
  explicit TensorMetadata(std::string_view text);

  std::string device;
  std::int64_t chunk_index = 0;
  std::int64_t chunk_count = 1;
};

}  // namespace runboard::debugger
