// A tensor that a program sent, and its decoding from TensorProto chunks.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace runboard::debugger {

inline constexpr std::int32_t kComplex64 = 8;
inline constexpr std::int32_t kComplex128 = 18;

// As TensorFlow's Python spells it, such as "float32".
[[nodiscard]] std::string_view dtype_name(std::int32_t dtype);

using Shape = std::vector<std::int64_t>;

struct Value {
  enum class State : std::uint8_t { kReadable, kUninitialized, kUnsupported };

  [[nodiscard]] bool is_readable() const { return state == State::kReadable; }
  // Whether its elements are real numbers or truth values.
  [[nodiscard]] bool is_real() const;
  [[nodiscard]] double real_at(std::size_t index) const;

  State state = State::kReadable;
  std::int32_t dtype = 0;
  Shape shape{};
  std::size_t count = 0;       // Of elements.
  std::size_t sent_bytes = 0;  // Of all elements, strings at their full length.
  std::string bytes{};
  std::vector<std::string> strings{};  // As they are shown.
};

// Every method throws StreamError or wire::Malformed. The name is for their messages.
class ValueBuilder {
 public:
  // Takes the type and the shape from any one chunk, and checks the size before a byte is kept.
  ValueBuilder(std::string_view name, std::string_view chunk);

  void append(std::string_view chunk);
  [[nodiscard]] Value finish() &&;

 private:
  [[nodiscard]] std::string what() const;

  std::string_view name_;
  std::string_view encoded_shape_;
  Value value_;
};

}  // namespace runboard::debugger
