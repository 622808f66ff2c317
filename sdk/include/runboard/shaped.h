// Loading a tensor that must have a certain shape, with an error that says what was logged instead.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "runboard/data.h"

namespace runboard {

inline constexpr std::int64_t kAnySize = -1;

// Such as "[n, 3]".
[[nodiscard]] inline std::string shape_text(std::span<const std::int64_t> shape) {
  std::string text;
  for (const auto size : shape) {
    if (!text.empty()) text += ", ";
    text += size == kAnySize ? "n" : std::to_string(size);
  }
  return '[' + text + ']';
}

// What a dashboard expects of its tensors.
struct Shaped {
  enum class Of : std::uint8_t { kNumbers, kStrings };

  [[nodiscard]] bool fits(const Tensor& tensor) const {
    const auto fits_size = [](std::int64_t wanted, std::int64_t size) { return wanted == kAnySize || wanted == size; };
    return (tensor.dtype == RUNBOARD_STRING) == (of == Of::kStrings) &&
           std::ranges::equal(shape, tensor.shape, fits_size);
  }

  // Throws unless the point's tensor fits.
  [[nodiscard]] Tensor load(const Series& series, const Point& point) const {
    Tensor tensor = series.load(point);
    if (fits(tensor)) return tensor;
    const auto kind = [](bool is_text) { return is_text ? "strings of shape " : "numbers of shape "; };
    throw std::runtime_error(std::string(name) + " must be " + kind(of == Of::kStrings) + shape_text(shape) +
                             ", but step " + std::to_string(point.step) + " has " +
                             kind(tensor.dtype == RUNBOARD_STRING) + shape_text(tensor.shape));
  }

  std::string_view name;  // Such as "a histogram".
  Of of;
  std::initializer_list<std::int64_t> shape;
};

}  // namespace runboard
