// numpy's basic slicing: "[1, ::2, -3:]".
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "tensors/value.h"

namespace runboard::debugger {

// `type` names the exception that numpy would raise, which TensorBoard's clients expect.
struct SliceError : std::runtime_error {
  SliceError(const char* name, const std::string& message) : std::runtime_error(message), type(name) {}
  const char* type;
};

struct ValueError : SliceError {
  explicit ValueError(const std::string& message) : SliceError("ValueError", message) {}
};

struct IndexError : SliceError {
  explicit IndexError(const std::string& message) : SliceError("IndexError", message) {}
};

struct SliceItem {
  bool is_index = false;  // Then it is `start`.
  std::optional<std::int64_t> start{};
  std::optional<std::int64_t> stop{};
  std::int64_t step = 1;
};

using Slicing = std::vector<SliceItem>;

// An empty text is no slicing. Both throw ValueError.
[[nodiscard]] Slicing parse_slicing(std::string_view text);
// Exactly one item, with or without brackets.
[[nodiscard]] SliceItem parse_time_indices(std::string_view text);

// The elements that a slicing picks from a row-major tensor.
class Slice {
 public:
  struct Axis {
    std::int64_t size;
    std::int64_t stride;
  };

  // Throws IndexError.
  Slice(const Shape& shape, const Slicing& slicing);

  [[nodiscard]] std::int64_t first() const { return first_; }
  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }

  // The elements, or for an empty slice the empty lists, that it takes to write it out. A double cannot overflow.
  [[nodiscard]] double cells() const;

  // The position in the tensor of each element, in order.
  [[nodiscard]] std::vector<std::size_t> positions() const;

 private:
  std::int64_t first_ = 0;
  std::vector<Axis> axes_;
};

}  // namespace runboard::debugger
