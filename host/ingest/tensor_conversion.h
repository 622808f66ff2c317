// Turns every form that a value can be written in into one: a dense tensor, laid out as TensorFlow 2 logs that kind.
#pragma once

#include <string>

#include "runboard/tensor.h"

namespace runboard::proto {
class Value;
}

namespace runboard::host {

// A legacy image becomes [width, height, bytes], audio [[bytes, label]], and a histogram rows of [left, right, count].
// Metadata with no value becomes an empty tensor. Throws std::runtime_error if shape, type and content disagree.
[[nodiscard]] Tensor to_tensor(proto::Value value);

// A string tensor with this one element.
[[nodiscard]] Tensor blob_tensor(std::string bytes);

}  // namespace runboard::host
