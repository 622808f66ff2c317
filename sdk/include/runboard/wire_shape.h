// A tensor's shape, read from its protobuf message. Optional: it needs protozero's headers.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "runboard/fields.h"

namespace runboard::wire {

// The sizes in a TensorShapeProto, which may be negative. Nothing if they are more than `max_rank`. Throws Malformed.
[[nodiscard]] inline std::optional<std::vector<std::int64_t>> shape_in(std::string_view message, std::size_t max_rank) {
  // As in tensor.proto. This header must do without generated code.
  constexpr std::uint32_t kDimension = 2, kSize = 1;
  std::vector<std::int64_t> shape;
  for_each_in(message, kDimension, [&](std::string_view dimension) {
    if (shape.size() <= max_rank) shape.push_back(field_in(dimension, kSize).integer());
  });
  return shape.size() <= max_rank ? std::optional(std::move(shape)) : std::nullopt;
}

}  // namespace runboard::wire
