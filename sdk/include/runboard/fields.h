// Reading protobuf messages by field number, with no schema and no copies. Optional: it needs protozero's headers.
//
//   wire::for_each_field(message, [&](const wire::Field& field) {
//     if (field.number == kName) name = field.bytes;
//   });
#pragma once

#include <protozero/pbf_reader.hpp>

#include <bit>
#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace runboard::wire {

// `where` points into the message, at or just after the fault.
struct Malformed : std::runtime_error {
  explicit Malformed(const char* place)
      : std::runtime_error("a protobuf message is cut off or garbled"), where(place) {}
  const char* where;
};

// A field that is not of the expected kind reads as zero or empty, as an absent one does.
struct Field {
  [[nodiscard]] std::int64_t integer() const { return static_cast<std::int64_t>(bits); }
  [[nodiscard]] double real() const { return std::bit_cast<double>(bits); }

  // For a repeated integer, which may or may not be packed.
  void for_each_integer(const auto& visit) const {
    if (bytes.data() == nullptr) return visit(integer());
    try {
      const char* end = bytes.data() + bytes.size();
      for (const char* at = bytes.data(); at != end;)
        visit(static_cast<std::int64_t>(protozero::decode_varint(&at, end)));
    } catch (const protozero::exception&) {
      throw Malformed(bytes.data());
    }
  }

  std::uint32_t number = 0;
  std::uint64_t bits = 0;    // Of an integer, a bool, a float or a double.
  std::string_view bytes{};  // Of a string or a message. They lie in the enclosing message.
};

// Calls `visit(const Field&)` for each field in turn. Throws Malformed.
void for_each_field(std::string_view message, const auto& visit) {
  protozero::pbf_reader reader(message.data(), message.size());
  try {
    while (reader.next()) {
      Field field{.number = reader.tag()};
      if (reader.wire_type() == protozero::pbf_wire_type::varint) {
        field.bits = reader.get_uint64();
      } else if (reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
        const auto bytes = reader.get_view();
        field.bytes = {bytes.data(), bytes.size()};
      } else {
        field.bits =
            reader.wire_type() == protozero::pbf_wire_type::fixed64 ? reader.get_fixed64() : reader.get_fixed32();
      }
      visit(field);
    }
  } catch (const protozero::exception&) {
    throw Malformed(reader.data().data());
  }
}

// Calls `visit(std::string_view)` for each string or message with this number.
void for_each_in(std::string_view message, std::uint32_t number, const auto& visit) {
  for_each_field(message, [&](const Field& field) {
    if (field.number == number) visit(field.bytes);
  });
}

// The last field with this number, which is the one that counts.
[[nodiscard]] inline Field field_in(std::string_view message, std::uint32_t number) {
  Field found;
  for_each_field(message, [&](const Field& field) {
    if (field.number == number) found = field;
  });
  return found;
}

}  // namespace runboard::wire
