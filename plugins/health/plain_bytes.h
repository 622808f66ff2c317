// Plain values as bytes, for the states that are kept in the cache.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace runboard::health {

struct ByteWriter {
  void operator()(const auto&... values) { (put(values), ...); }

  template <typename Plain>
  void put(const Plain& value) {
    static_assert(std::is_trivially_copyable_v<Plain>);
    bytes.resize(bytes.size() + sizeof value);
    std::memcpy(&bytes[bytes.size() - sizeof value], &value, sizeof value);
  }

  template <typename Plain>
  void put(const std::vector<Plain>& values) {
    put(values.size());
    for (const Plain& value : values) put(value);
  }

  std::string bytes;
};

struct ByteReader {
  void operator()(auto&... values) { (get(values), ...); }

  template <typename Plain>
  void get(Plain& value) {
    has_run_out = has_run_out || bytes.size() < sizeof value;
    if (has_run_out) return;
    std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
    bytes.remove_prefix(sizeof value);
  }

  template <typename Plain>
  void get(std::vector<Plain>& values) {
    std::size_t count = 0;
    get(count);
    for (; count > 0 && !has_run_out; --count) get(values.emplace_back());
  }

  std::string_view bytes;
  bool has_run_out = false;
};

}  // namespace runboard::health
