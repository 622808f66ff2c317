// Turns every form that a value can be written in into one: a dense tensor, laid out as TensorFlow 2 logs that kind.
#pragma once

#include <string>
#include <vector>

#include "runboard/tensor.h"

namespace runboard::proto {
class Value;
}

namespace runboard::host {

// A legacy image becomes [width, height, bytes], audio [[bytes, label]], and a histogram rows of [left, right, count].
// Metadata with no value becomes an empty tensor. Throws std::runtime_error if shape, type and content disagree.
[[nodiscard]] Tensor to_tensor(proto::Value value);

// Throws std::runtime_error if the shape is beyond the limits.
[[nodiscard]] std::size_t count_elements(const std::vector<std::int64_t>& shape);

// A string tensor with this one element.
[[nodiscard]] Tensor blob_tensor(std::string bytes);

}  // namespace runboard::host
