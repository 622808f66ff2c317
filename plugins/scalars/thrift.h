// Writes Thrift's compact protocol, as far as Parquet's metadata uses it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "runboard/wire.h"

namespace runboard::parquet {

// Fields must be added in the order of their numbers, at most 15 apart. No integer is negative.
class ThriftStruct {
 public:
  enum Kind : std::uint8_t { kInt32 = 5, kInt64 = 6, kBinary = 8, kList = 9, kStruct = 12 };

  [[nodiscard]] static std::string integer(std::uint64_t number) { return wire::varint(number * 2); }
  [[nodiscard]] static std::string binary(std::string_view text) { return wire::varint(text.size()).append(text); }

  ThriftStruct& int32(unsigned field, std::uint64_t number) { return add(field, kInt32, integer(number)); }
  ThriftStruct& int64(unsigned field, std::uint64_t number) { return add(field, kInt64, integer(number)); }
  ThriftStruct& text(unsigned field, std::string_view value) { return add(field, kBinary, binary(value)); }
  ThriftStruct& nested(unsigned field, const ThriftStruct& value) { return add(field, kStruct, value.bytes()); }

  // `items` are `count` values of that kind, one after another.
  ThriftStruct& list(unsigned field, Kind kind, std::size_t count, std::string_view items) {
    constexpr std::size_t kLong = 15;
    std::string head(1, static_cast<char>(std::min(count, kLong) << 4U | kind));
    if (count >= kLong) head += wire::varint(count);
    return add(field, kList, head.append(items));
  }

  [[nodiscard]] std::string bytes() const { return fields_ + '\0'; }

 private:
  ThriftStruct& add(unsigned field, Kind kind, std::string_view value) {
    fields_ += static_cast<char>((field - std::exchange(last_field_, field)) << 4U | kind);
    fields_ += value;
    return *this;
  }

  std::string fields_;
  unsigned last_field_ = 0;
};

}  // namespace runboard::parquet
