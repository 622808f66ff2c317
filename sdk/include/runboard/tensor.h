// A logged tensor, and the conversion of its elements to numbers.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "runboard/abi.h"
#include "runboard/detail/crc32c.h"
#include "runboard/interop.h"

namespace runboard {

// The bytes that one element takes, or 0 if `dtype` is no type of real number.
[[nodiscard]] constexpr std::size_t element_size(std::int32_t dtype) {
  switch (dtype) {
    case RUNBOARD_BOOL:
    case RUNBOARD_INT8:
    case RUNBOARD_UINT8:
      return 1;
    case RUNBOARD_BFLOAT16:
    case RUNBOARD_FLOAT16:
    case RUNBOARD_INT16:
    case RUNBOARD_UINT16:
      return 2;
    case RUNBOARD_FLOAT32:
    case RUNBOARD_INT32:
    case RUNBOARD_UINT32:
      return 4;
    case RUNBOARD_FLOAT64:
    case RUNBOARD_INT64:
    case RUNBOARD_UINT64:
      return 8;
    default:
      return 0;
  }
}

[[nodiscard]] inline double float16_to_double(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 0x1F;
  const int fraction = bits & 0x3FF;
  double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 0x400, exponent - 25);
  if (exponent == 0x1F) {
    magnitude = fraction == 0 ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
  }
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

// Reads element_size(dtype) bytes.
[[nodiscard]] inline double element_to_double(std::int32_t dtype, const char* element) {
  switch (dtype) {
    case RUNBOARD_FLOAT32:
      return load_unaligned<float>(element);
    case RUNBOARD_FLOAT64:
      return load_unaligned<double>(element);
    case RUNBOARD_FLOAT16:
      return float16_to_double(load_unaligned<std::uint16_t>(element));
    case RUNBOARD_BFLOAT16:
      return std::bit_cast<float>(std::uint32_t{load_unaligned<std::uint16_t>(element)} << 16U);
    case RUNBOARD_BOOL:
      return *element != 0 ? 1 : 0;
    case RUNBOARD_INT8:
      return load_unaligned<std::int8_t>(element);
    case RUNBOARD_INT16:
      return load_unaligned<std::int16_t>(element);
    case RUNBOARD_INT32:
      return load_unaligned<std::int32_t>(element);
    case RUNBOARD_INT64:
      return static_cast<double>(load_unaligned<std::int64_t>(element));
    case RUNBOARD_UINT8:
      return load_unaligned<std::uint8_t>(element);
    case RUNBOARD_UINT16:
      return load_unaligned<std::uint16_t>(element);
    case RUNBOARD_UINT32:
      return load_unaligned<std::uint32_t>(element);
    case RUNBOARD_UINT64:
      return static_cast<double>(load_unaligned<std::uint64_t>(element));
    default:
      return std::numeric_limits<double>::quiet_NaN();
  }
}

struct Tensor {
  std::int32_t dtype = RUNBOARD_FLOAT32;
  std::vector<std::int64_t> shape;
  std::string bytes;                 // Numbers: little-endian, row by row.
  std::vector<std::string> strings;  // RUNBOARD_STRING, which is also how images, audio and graphs arrive.

  [[nodiscard]] std::size_t size() const {
    return element_size(dtype) == 0 ? strings.size() : bytes.size() / element_size(dtype);
  }

  // All elements, row by row. Throws if they are strings.
  [[nodiscard]] std::vector<double> numbers() const {
    const auto width = element_size(dtype);
    if (width == 0) throw std::runtime_error("expected a tensor of numbers, but it holds strings");
    std::vector<double> result(size());
    for (std::size_t index = 0; index < result.size(); ++index) {
      result[index] = element_to_double(dtype, bytes.data() + (index * width));
    }
    return result;
  }
};

[[nodiscard]] inline Tensor copy_of(const runboard_tensor& plain) {
  Tensor tensor{.dtype = plain.dtype,
                .shape = {plain.shape, plain.shape + plain.rank},
                .bytes = std::string(view(plain.bytes)),
                .strings = {}};
  if (plain.dtype != RUNBOARD_STRING) return tensor;
  for (const auto text : std::span(plain.strings, plain.count)) tensor.strings.emplace_back(view(text));
  return tensor;
}

// Points or a tensor cannot be read just now, as when a network is down. It says nothing of them, so remember no
// result. A request that ends with it gets 503.
struct OutOfReach : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The two sides of a C function that loads a tensor.
runboard_status lend_loaded(const auto& load, runboard_status (*visit)(void*, const runboard_tensor*), void* context,
                            runboard_error* error) noexcept {
  return status_of(error, [&]() -> runboard_status {
    Tensor tensor;
    try {
      tensor = load();
    } catch (const OutOfReach&) {
      throw;
    } catch (const std::runtime_error& fault) {
      set_error(error, fault.what());
      return RUNBOARD_INVALID;
    }
    std::vector<runboard_str> strings(tensor.strings.size());
    std::ranges::transform(tensor.strings, strings.begin(), str);
    const runboard_tensor plain{.dtype = tensor.dtype,
                                .shape = tensor.shape.data(),
                                .rank = tensor.shape.size(),
                                .count = tensor.size(),
                                .bytes = str(tensor.bytes),
                                .strings = strings.data()};
    return visit(context, &plain);
  });
}

inline void check_loaded(runboard_status status, const runboard_error& error) {
  if (status == RUNBOARD_INVALID) throw std::runtime_error(message_of(error));
  if (status != RUNBOARD_OK) throw OutOfReach(message_of(error));
}

}  // namespace runboard
