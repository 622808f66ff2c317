#include "host/ingest/tensor_conversion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <utility>

#include "host/base/limits.h"
#include "runboard/proto/event.pb.h"
#include "runboard/record_reader.h"

namespace runboard::host {
namespace {

// Narrow integers are listed as int32, so their own bytes are the first `width`.
template <typename Number>
void append_element(std::string& bytes, Number number, std::size_t width = sizeof(Number)) {
  bytes.append(std::bit_cast<std::array<char, sizeof number>>(number).data(), width);
}

Tensor string_tensor(std::vector<std::int64_t> shape, std::vector<std::string> strings) {
  return {.dtype = RUNBOARD_STRING, .shape = std::move(shape), .bytes = {}, .strings = std::move(strings)};
}

// A short list is filled up with its last element.
void check_fill(std::size_t listed, std::size_t count, std::size_t element_bytes) {
  if (listed > count)
    throw std::runtime_error(fmt::format("its shape has {} elements, but it lists {}", count, listed));
  if (count - listed > kMaxFilledTensorBytes / element_bytes) {
    throw std::runtime_error(fmt::format("it lists {} of its {} elements, and at most {} MiB are filled in", listed,
                                         count, kMaxFilledTensorBytes / kMiB));
  }
}

std::string dense_bytes(const auto& list, std::size_t count, std::size_t width) {
  const auto listed = static_cast<std::size_t>(list.size());
  check_fill(listed, count, width);
  std::string bytes;
  bytes.reserve(count * width);
  for (const auto number : list) append_element(bytes, number, width);
  const auto filler = listed == 0 ? std::string(width, '\0') : bytes.substr(bytes.size() - width);
  while (bytes.size() < count * width) bytes += filler;
  return bytes;
}

std::string listed_numbers(const proto::Tensor& given, std::size_t count, std::size_t width) {
  switch (static_cast<std::int32_t>(given.dtype())) {
    case RUNBOARD_FLOAT32:
      return dense_bytes(given.float_val(), count, width);
    case RUNBOARD_FLOAT64:
      return dense_bytes(given.double_val(), count, width);
    case RUNBOARD_FLOAT16:
    case RUNBOARD_BFLOAT16:
      return dense_bytes(given.half_val(), count, width);
    case RUNBOARD_BOOL:
      return dense_bytes(given.bool_val(), count, width);
    case RUNBOARD_INT64:
      return dense_bytes(given.int64_val(), count, width);
    case RUNBOARD_UINT32:
      return dense_bytes(given.uint32_val(), count, width);
    case RUNBOARD_UINT64:
      return dense_bytes(given.uint64_val(), count, width);
    default:
      return dense_bytes(given.int_val(), count, width);
  }
}

Tensor from_tensor(proto::Tensor& given) {
  Tensor tensor{.dtype = given.dtype(), .shape = {}, .bytes = {}, .strings = {}};
  for (const auto& dimension : given.tensor_shape().dim()) tensor.shape.push_back(dimension.size());
  const auto count = count_elements(tensor.shape);
  const auto width = element_size(tensor.dtype);

  if (tensor.dtype == RUNBOARD_STRING) {
    std::ranges::move(*given.mutable_string_val(), std::back_inserter(tensor.strings));
    const auto filler = tensor.strings.size() >= count || tensor.strings.empty() ? "" : tensor.strings.back();
    check_fill(tensor.strings.size(), count, sizeof(std::string) + filler.size());
    tensor.strings.resize(count, filler);
  } else if (width == 0) {
    throw std::runtime_error(fmt::format("its type, number {}, is neither real numbers nor strings", tensor.dtype));
  } else if (given.tensor_content().empty()) {
    tensor.bytes = listed_numbers(given, count, width);
  } else if (given.tensor_content().size() == count * width) {
    tensor.bytes = std::move(*given.mutable_tensor_content());
  } else {
    throw std::runtime_error(
        fmt::format("its shape needs {} bytes, but it has {}", count * width, given.tensor_content().size()));
  }
  return tensor;
}

// The outer edges of the legacy form are infinite for all purposes, so empty outer bins go, and the smallest and
// largest value bound the rest.
Tensor from_histogram(const proto::Histogram& histogram) {
  if (histogram.counts_size() != histogram.right_edges_size()) {
    throw std::runtime_error(
        fmt::format("the histogram has {} edges for {} counts", histogram.right_edges_size(), histogram.counts_size()));
  }
  int first = 0;
  int last = histogram.counts_size();
  while (first < last && histogram.counts(first) == 0) ++first;
  while (first < last && histogram.counts(last - 1) == 0) --last;

  Tensor tensor{.dtype = RUNBOARD_FLOAT64, .shape = {last - first, 3}, .bytes = {}, .strings = {}};
  for (int bin = first; bin < last; ++bin) {
    append_element(tensor.bytes, bin == first ? histogram.min() : histogram.right_edges(bin - 1));
    append_element(tensor.bytes, bin == last - 1 ? histogram.max() : histogram.right_edges(bin));
    append_element(tensor.bytes, histogram.counts(bin));
  }
  return tensor;
}

}  // namespace

std::size_t count_elements(const std::vector<std::int64_t>& shape) {
  if (shape.size() > kMaxTensorRank) {
    throw std::runtime_error(fmt::format("it has {} dimensions, and the limit is {}", shape.size(), kMaxTensorRank));
  }
  std::size_t count = 1;
  for (const auto size : shape) {
    if (size < 0 || __builtin_mul_overflow(count, size, &count) || count > kMaxRecordBytes) {
      throw std::runtime_error(fmt::format("no record can hold a tensor of shape [{}]", fmt::join(shape, ", ")));
    }
  }
  return count;
}

Tensor to_tensor(proto::Value value) {
  if (value.has_tensor()) return from_tensor(*value.mutable_tensor());
  if (value.has_histogram()) return from_histogram(value.histogram());
  if (value.has_image()) {
    auto tensor = string_tensor({3}, {std::to_string(value.image().width()), std::to_string(value.image().height())});
    tensor.strings.push_back(std::move(*value.mutable_image()->mutable_encoded()));
    return tensor;
  }
  if (value.has_audio()) {
    auto tensor = string_tensor({1, 2}, {"", ""});
    tensor.strings.front() = std::move(*value.mutable_audio()->mutable_encoded());
    return tensor;
  }
  return {.dtype = RUNBOARD_FLOAT32, .shape = {0}, .bytes = {}, .strings = {}};
}

Tensor blob_tensor(std::string bytes) {
  auto tensor = string_tensor({1}, {});
  tensor.strings.push_back(std::move(bytes));
  return tensor;
}

}  // namespace runboard::host
