#include "tensors/lists.h"

#include <span>

#include "runboard/tensor.h"

namespace runboard::debugger {
namespace {

template <typename Number>
Number element(const Value& value, std::size_t index) {
  return load_unaligned<Number>(value.bytes.data() + (index * sizeof(Number)));
}

template <typename Part>
Json& write_complex(Json& json, const Value& value, std::size_t index) {
  return json.value(std::array<double, 2>{element<Part>(value, 2 * index), element<Part>(value, (2 * index) + 1)});
}

Json& write_element(Json& json, const Value& value, std::size_t index) {
  switch (value.dtype) {
    case RUNBOARD_STRING:
      return json.value(value.strings[index]);
    case RUNBOARD_BOOL:
      return json.value(value.real_at(index) != 0);
    case RUNBOARD_INT64:
      return json.value(element<std::int64_t>(value, index));
    case RUNBOARD_UINT64:
      return json.value(element<std::uint64_t>(value, index));
    case kComplex64:
      return write_complex<float>(json, value, index);
    case kComplex128:
      return write_complex<double>(json, value, index);
    case RUNBOARD_FLOAT16:
    case RUNBOARD_BFLOAT16:
    case RUNBOARD_FLOAT32:
    case RUNBOARD_FLOAT64:
      return json.value(value.real_at(index));
    default:
      return json.value(static_cast<std::int64_t>(value.real_at(index)));
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the rank, which is limited.
void append_axes(std::string& text, const Value& value, std::int64_t first, std::span<const Slice::Axis> axes) {
  if (axes.empty()) {
    Json element;
    text += write_element(element, value, static_cast<std::size_t>(first)).text();
    return;
  }
  text += '[';
  for (std::int64_t index = 0; index < axes.front().size; ++index) {
    if (index > 0) text += ',';
    append_axes(text, value, first + (index * axes.front().stride), axes.subspan(1));
  }
  text += ']';
}

}  // namespace

void write_list(Json& json, const Value& value, const Slice& slice) {
  const bool keeps_rank = value.dtype == RUNBOARD_STRING && slice.axes().empty();
  std::string text;
  append_axes(text, value, slice.first(),
              keeps_rank ? std::vector<Slice::Axis>(value.shape.size(), {.size = 1, .stride = 0}) : slice.axes());
  json.raw(text);
}

void write_outline(Json& json, const Value& value) {
  if (!value.is_readable()) {
    const char* word = value.state == Value::State::kUninitialized ? "Uninitialized" : "Unsupported";
    json.field("dtype", word).field("shape", word).field("values", "N/A");
    return;
  }
  constexpr std::size_t kMaxInlineElements = 4;
  constexpr double kMaxInlineEmptyLists = 1000;
  json.field("dtype", dtype_name(value.dtype)).field("shape", value.shape).key("values");
  if (const Slice whole(value.shape, {}); value.count <= kMaxInlineElements && whole.cells() <= kMaxInlineEmptyLists) {
    write_list(json, value, whole);
  } else {
    json.value(nullptr);
  }
}

}  // namespace runboard::debugger
