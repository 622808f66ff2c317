#include "attribute_text.h"

#include <algorithm>

#include "runboard/tensor.h"
#include "runboard/text.h"

namespace runboard::graph {
namespace {

constexpr std::size_t kMaxShownItems = 32;
constexpr std::size_t kMaxShownBytes = 2000;

std::string text_of(const std::string& bytes) {
  const auto is_binary = [](char byte) { return byte >= 0 && byte < '\t'; };
  if (std::ranges::any_of(bytes, is_binary)) return std::to_string(bytes.size()) + " bytes";
  return bytes.size() > kMaxShownBytes ? bytes.substr(0, kMaxShownBytes) + "…" : bytes;
}

std::string text_of(bool truth) { return truth ? "true" : "false"; }
std::string text_of(const proto::Shape& shape) { return shape_text(shape); }
std::string text_of(const proto::Call& call) { return call.name(); }
std::string text_of(const proto::Tensor& tensor);

std::string text_of(proto::DataType type) {
  if (type == proto::DT_FLOAT) return "float32";
  if (type == proto::DT_DOUBLE) return "float64";
  if (type == proto::DT_HALF) return "float16";
  return proto::DataType_IsValid(type) ? lower_case(proto::DataType_Name(type).substr(3))
                                       : "type " + std::to_string(type);
}

template <typename Number>
  requires std::is_arithmetic_v<Number>
std::string text_of(Number number) {
  std::string text;
  append_number(text, number);
  return text;
}

// Gathers the items of several lists, of which only one is ever filled.
class Items {
 public:
  Items& add(const auto& list) {
    for (const auto& item : list) {
      ++count_;
      if (count_ > kMaxShownItems) break;
      if (count_ > 1) text_ += ", ";
      text_ += text_of(item);
    }
    return *this;
  }

  [[nodiscard]] std::string text() const { return '[' + text_ + (count_ > kMaxShownItems ? ", …]" : "]"); }

 private:
  std::string text_;
  std::size_t count_ = 0;
};

std::string text_of(const proto::Tensor& tensor) {
  Items items;
  items.add(tensor.float_val()).add(tensor.double_val()).add(tensor.int_val()).add(tensor.int64_val());
  items.add(tensor.bool_val()).add(tensor.string_val()).add(tensor.uint32_val()).add(tensor.uint64_val());
  if (const auto width = element_size(tensor.dtype()); width != 0) {
    const auto shown = tensor.tensor_content().substr(0, width * (kMaxShownItems + 1));
    const auto numbers = Tensor{.dtype = tensor.dtype(), .shape = {}, .bytes = shown, .strings = {}}.numbers();
    // Widened, a float32 would show digits that it does not have.
    if (tensor.dtype() == proto::DT_FLOAT) items.add(std::vector<float>(numbers.begin(), numbers.end()));
    if (tensor.dtype() != proto::DT_FLOAT) items.add(numbers);
  }
  return text_of(tensor.dtype()) + ' ' + shape_text(tensor.tensor_shape()) + ' ' + items.text();
}

std::string text_of(const proto::AttributeValue::List& list) {
  std::vector<proto::DataType> types(static_cast<std::size_t>(list.type_size()));
  std::ranges::transform(list.type(), types.begin(), [](int type) { return static_cast<proto::DataType>(type); });
  return Items()
      .add(list.s())
      .add(list.i())
      .add(list.f())
      .add(list.b())
      .add(types)
      .add(list.shape())
      .add(list.tensor())
      .add(list.func())
      .text();
}

}  // namespace

std::string shape_text(const proto::Shape& shape) {
  if (shape.unknown_rank()) return "?";
  std::string text;
  for (const auto& dimension : shape.dim()) {
    text.append(text.empty() ? "" : "×").append(dimension.size() < 0 ? "?" : std::to_string(dimension.size()));
  }
  return text.empty() ? "scalar" : text;
}

std::string attribute_text(const proto::AttributeValue& value) {
  if (value.has_list()) return text_of(value.list());
  if (value.has_s()) return text_of(value.s());
  if (value.has_i()) return text_of(value.i());
  if (value.has_f()) return text_of(value.f());
  if (value.has_b()) return text_of(value.b());
  if (value.has_type()) return text_of(value.type());
  if (value.has_shape()) return text_of(value.shape());
  if (value.has_tensor()) return text_of(value.tensor());
  if (value.has_func()) return text_of(value.func());
  return text_of(value.placeholder());
}

}  // namespace runboard::graph
