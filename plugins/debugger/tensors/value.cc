#include "tensors/value.h"

#include <algorithm>
#include <array>
#include <utility>

#include "bounds.h"
#include "runboard/fields.h"
#include "runboard/proto/tensor.pb.h"
#include "runboard/shaped.h"
#include "runboard/tensor.h"
#include "runboard/wire_shape.h"
#include "stream/stream_error.h"
#include "tensors/shown_string.h"

namespace runboard::debugger {
namespace {

// 0 for strings, and for types that we cannot show.
std::size_t width_of(std::int32_t dtype) {
  if (dtype == kComplex64) return 2 * sizeof(float);
  return dtype == kComplex128 ? 2 * sizeof(double) : element_size(dtype);
}

}  // namespace

std::string_view dtype_name(std::int32_t dtype) {
  constexpr std::array<std::string_view, 24> kNames{
      "",          "float32", "float64",    "int32",   "uint8",    "int16",   "int8",     "string",
      "complex64", "int64",   "bool",       "qint8",   "quint8",   "qint32",  "bfloat16", "qint16",
      "quint16",   "uint16",  "complex128", "float16", "resource", "variant", "uint32",   "uint64"};
  return dtype > 0 && dtype < std::ssize(kNames) ? kNames.at(static_cast<std::size_t>(dtype)) : "unknown";
}

bool Value::is_real() const { return is_readable() && element_size(dtype) != 0; }

double Value::real_at(std::size_t index) const {
  return element_to_double(dtype, bytes.data() + (index * element_size(dtype)));
}

ValueBuilder::ValueBuilder(std::string_view name, std::string_view chunk)
    : name_(name), encoded_shape_(wire::field_in(chunk, proto::Tensor::kTensorShapeFieldNumber).bytes) {
  value_.dtype = static_cast<std::int32_t>(wire::field_in(chunk, proto::Tensor::kDtypeFieldNumber).integer());
  auto shape = wire::shape_in(encoded_shape_, kMaxTensorRank);
  if (!shape) throw OverLimit(what() + " has too many dimensions", kMaxTensorRank);
  value_.shape = *std::move(shape);
  double count = std::ranges::count(value_.shape, 0) == 0 ? 1 : 0;  // A product that cannot overflow.
  for (const auto size : value_.shape) {
    if (size < 0) throw ProtocolError(what() + " has an impossible shape, with the size " + std::to_string(size));
    count *= static_cast<double>(size);
  }
  if (count * static_cast<double>(std::max<std::size_t>(width_of(value_.dtype), 1)) > kMaxTensorBytes) {
    throw OverLimit(what() + " of shape " + shape_text(value_.shape) + " has too many bytes", kMaxTensorBytes);
  }
  value_.count = static_cast<std::size_t>(count);
}

void ValueBuilder::append(std::string_view chunk) {
  wire::for_each_field(chunk, [this](const wire::Field& field) {
    if ((field.number == proto::Tensor::kDtypeFieldNumber && field.integer() != value_.dtype) ||
        (field.number == proto::Tensor::kTensorShapeFieldNumber && field.bytes != encoded_shape_)) {
      throw ProtocolError("the chunks of " + what() + " disagree on its type or shape");
    }
    if (field.number != proto::Tensor::kTensorContentFieldNumber &&
        field.number != proto::Tensor::kStringValFieldNumber)
      return;
    value_.sent_bytes += field.bytes.size();
    if (field.number == proto::Tensor::kTensorContentFieldNumber) {
      value_.bytes += field.bytes;
    } else if (value_.strings.size() <= value_.count) {
      value_.strings.push_back(shown_string(field.bytes));
    }
  });
}

Value ValueBuilder::finish() && {
  const auto width = width_of(value_.dtype);
  if (value_.count != 0 && value_.bytes.empty() && value_.strings.empty())
    return {.state = Value::State::kUninitialized};
  // Strings that are packed into the content have an encoding of TensorFlow's own.
  if (value_.dtype == RUNBOARD_STRING ? !value_.bytes.empty() : width == 0)
    return {.state = Value::State::kUnsupported};

  const auto needs = [this] { return what() + " of shape " + shape_text(value_.shape) + " needs "; };
  if (width == 0 && value_.strings.size() != value_.count) {
    throw ProtocolError(needs() + std::to_string(value_.count) + " strings, but came with " +
                        (value_.strings.size() > value_.count ? "more" : std::to_string(value_.strings.size())));
  }
  if (value_.bytes.size() != value_.count * width) {
    throw ProtocolError(needs() + std::to_string(value_.count * width) + " bytes, but came with " +
                        std::to_string(value_.bytes.size()));
  }
  value_.bytes.shrink_to_fit();
  return std::move(value_);
}

std::string ValueBuilder::what() const { return "the tensor " + std::string(name_); }

}  // namespace runboard::debugger
