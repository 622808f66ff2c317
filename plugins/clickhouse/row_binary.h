// ClickHouse's RowBinary format, and the names of its types. A row or a tuple is a struct that lists its members:
//
//   static void fields(auto& self, const auto& visit) { visit("step", self.step); }
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace runboard::clickhouse {

static_assert(std::endian::native == std::endian::little);

template <typename Value>
concept Number = std::is_arithmetic_v<Value>;
template <typename Value>
concept Array = std::same_as<Value, std::vector<typename Value::value_type>>;

// `describe(name, member)` gives the text for one member.
template <typename Row>
[[nodiscard]] std::string list_fields(const auto& describe) {
  std::string text;
  const Row sample{};
  Row::fields(sample, [&](const char* name, const auto& member) {
    text += (text.empty() ? "" : ", ") + describe(std::string(name), member);
  });
  return text;
}

template <typename Value>
[[nodiscard]] std::string type_name(const Value& /*sample*/) {
  if constexpr (std::floating_point<Value>) {
    return "Float64";
  } else if constexpr (Number<Value>) {
    return (std::is_signed_v<Value> ? "Int" : "UInt") + std::to_string(8 * sizeof(Value));
  } else if constexpr (std::same_as<Value, std::string>) {
    return "String";
  } else if constexpr (Array<Value>) {
    return "Array(" + type_name(typename Value::value_type{}) + ')';
  } else {
    return "Tuple(" + list_fields<Value>([](const auto& /*name*/, const auto& each) { return type_name(each); }) + ')';
  }
}

template <typename Row>
[[nodiscard]] std::string column_names() {
  return list_fields<Row>([](std::string name, const auto& /*member*/) { return name; });
}

inline void append_length(std::string& out, std::uint64_t length) {
  for (; length >= 0x80; length >>= 7U) out += static_cast<char>(length | 0x80U);
  out += static_cast<char>(length);
}

template <typename Value>
void append_binary(std::string& out, const Value& value) {
  if constexpr (Number<Value>) {
    out.append(std::bit_cast<std::array<char, sizeof value>>(value).data(), sizeof value);
  } else if constexpr (std::same_as<Value, std::string>) {
    append_length(out, value.size());
    out += value;
  } else if constexpr (Array<Value>) {
    append_length(out, value.size());
    for (const auto& item : value) append_binary(out, item);
  } else {
    Value::fields(value, [&](const char* /*name*/, const auto& member) { append_binary(out, member); });
  }
}

// Unlike ==, it takes a NaN for equal to itself.
template <typename Value>
[[nodiscard]] std::string as_binary(const Value& value) {
  std::string bytes;
  append_binary(bytes, value);
  return bytes;
}

struct MalformedRows : std::runtime_error {
  MalformedRows() : std::runtime_error("its answer is cut short, or is not ClickHouse's") {}
};

class RowReader {
 public:
  explicit RowReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

  // Throws MalformedRows.
  template <typename Value>
  void read(Value& value) {
    if constexpr (std::same_as<Value, bool>) {
      value = take(1).front() != 0;
    } else if constexpr (Number<Value>) {
      std::memcpy(&value, take(sizeof value).data(), sizeof value);
    } else if constexpr (std::same_as<Value, std::string>) {
      value = take(take_length());
    } else if constexpr (Array<Value>) {
      for (auto count = take_length(); count > 0; --count) read(value.emplace_back());
    } else {
      Value::fields(value, [this](const char* /*name*/, auto& member) { this->read(member); });
    }
  }

 private:
  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) throw MalformedRows();
    const auto taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::uint64_t take_length() {
    std::uint64_t length = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(take(1).front());
      length |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return length;
    }
    throw MalformedRows();
  }

  std::string_view rest_;
};

// Each row must follow a byte of 1. The text of an error that comes after some rows then cannot pass for more of them.
// Throws MalformedRows.
template <typename Row>
[[nodiscard]] std::vector<Row> parse_marked_rows(std::string_view bytes) {
  std::vector<Row> rows;
  for (RowReader reader(bytes); !reader.is_at_end();) {
    std::uint8_t mark = 0;
    reader.read(mark);
    if (mark != 1) throw MalformedRows();
    reader.read(rows.emplace_back());
  }
  return rows;
}

}  // namespace runboard::clickhouse
