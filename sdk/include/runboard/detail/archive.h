// Plain values as bytes, for the cache. They go out and come back in parts, and no value lies in two.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace runboard::detail {

// A number, or a struct of numbers. Not bool or an enum, which not all bytes are valid for.
template <typename Value>
concept Plain = std::is_trivially_copyable_v<Value> && !std::is_same_v<Value, bool> && !std::is_enum_v<Value> &&
                !std::is_convertible_v<Value, std::string_view>;

class ArchiveWriter {
 public:
  explicit ArchiveWriter(std::function<void(std::string_view)> take_part) : take_part_(std::move(take_part)) {}

  void operator()(const auto&... values) {
    (put(values), ...);
    if (part_.size() >= kPartBytes) flush();
  }

  void flush() {
    if (!part_.empty()) take_part_(part_);
    part_.clear();
  }

 private:
  static constexpr std::size_t kPartBytes = std::size_t{256} << 10U;

  void put(const Plain auto& value) {
    part_.append(std::bit_cast<std::array<char, sizeof value>>(value).data(), sizeof value);
  }

  void put(std::string_view text) {
    put(std::uint64_t{text.size()});
    part_ += text;
  }

  template <Plain Value>
  void put(const std::vector<Value>& values) {
    put(std::uint64_t{values.size()});
    for (const Value& value : values) put(value);
  }

  std::function<void(std::string_view)> take_part_;
  std::string part_;
};

// Every method throws std::runtime_error if the bytes are not what was asked for.
class ArchiveReader {
 public:
  explicit ArchiveReader(std::function<std::string_view()> next_part) : next_part_(std::move(next_part)) {}

  // Reads what one call of the writer wrote. A string_view is valid until the next call.
  void operator()(auto&... values) {
    if (part_.empty()) part_ = next_part_();
    (get(values), ...);
  }

  template <typename Value>
  [[nodiscard]] Value next() {
    Value value{};
    (*this)(value);
    return value;
  }

  static void require(bool is_sensible) {
    if (!is_sensible) throw std::runtime_error("the archive makes no sense");
  }

 private:
  std::string_view take(std::uint64_t size) {
    require(size <= part_.size());
    const auto taken = part_.substr(0, size);
    part_.remove_prefix(size);
    return taken;
  }

  void get(Plain auto& value) { std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value); }

  void get(std::string_view& text) {
    std::uint64_t size = 0;
    get(size);
    text = take(size);
  }

  void get(std::string& text) {
    std::string_view borrowed;
    get(borrowed);
    text = borrowed;
  }

  template <Plain Value>
  void get(std::vector<Value>& values) {
    std::uint64_t count = 0;
    get(count);
    require(count <= part_.size() / sizeof(Value));
    values.resize(count);
    for (Value& value : values) get(value);
  }

  std::function<std::string_view()> next_part_;
  std::string_view part_;
};

}  // namespace runboard::detail
