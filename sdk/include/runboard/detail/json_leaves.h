// Nested JSON as flat names and values. Optional: it needs RapidJSON's headers.
#pragma once

#include <string>
#include <string_view>

#include "runboard/json.h"
#include "runboard/json_reader.h"

namespace runboard::json {

inline constexpr int kMaxDepth = 16;  // What lies deeper is left out.

// Calls `visit(std::string_view name, const Value&)` for each value that is no object. Its name is `path`, followed by
// its keys with `separator` between them.
// NOLINTNEXTLINE(misc-no-recursion): bounded by kMaxDepth.
void for_each_leaf(const Value& value, std::string& path, char separator, const auto& visit, int depth = 0) {
  if (!value.IsObject()) return visit(std::string_view(path), value);
  if (depth == kMaxDepth) return;
  const auto length = path.size();
  for (const auto& each : value.GetObject()) {
    if (length != 0) path += separator;
    for_each_leaf(each.value, path += text(each.name), separator, visit, depth + 1);
    path.resize(length);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): bounded likewise.
[[nodiscard]] inline std::string written(const Value& value, int depth = 0) {
  Json out;
  if (value.IsObject() && depth < kMaxDepth) {
    for (const auto& each : value.GetObject()) out.key(text(each.name)).raw(written(each.value, depth + 1));
    return '{' + out.take() + '}';
  }
  if (value.IsArray() && depth < kMaxDepth) {
    for (const Value& item : items(value)) out.raw(written(item, depth + 1));
    return '[' + out.take() + ']';
  }
  if (value.IsString()) return out.value(text(value)).take();
  if (value.IsBool()) return out.value(value.GetBool()).take();
  if (value.IsInt64()) return out.value(value.GetInt64()).take();
  return value.IsNumber() ? out.value(value.GetDouble()).take() : "null";
}

// A whole number, also if it is written as 100.0.
[[nodiscard]] inline std::optional<std::int64_t> whole(const Value& value) {
  if (value.IsInt64()) return value.GetInt64();
  return value.IsNumber() ? as_whole(value.GetDouble()) : std::nullopt;
}

}  // namespace runboard::json
