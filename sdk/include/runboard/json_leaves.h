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

// NOLINTBEGIN(misc-no-recursion): bounded likewise.
inline void write(Json& out, const Value& value, int depth = 0) {
  if (value.IsObject() && depth < kMaxDepth) {
    out.object([&] {
      for (const auto& each : value.GetObject()) write(out.key(text(each.name)), each.value, depth + 1);
    });
  } else if (value.IsArray() && depth < kMaxDepth) {
    out.array([&] {
      for (const Value& item : items(value)) write(out, item, depth + 1);
    });
  } else if (value.IsString()) {
    out.value(text(value));
  } else if (value.IsBool()) {
    out.value(value.GetBool());
  } else if (value.IsInt64()) {
    out.value(value.GetInt64());
  } else if (value.IsNumber()) {
    out.value(value.GetDouble());
  } else {
    out.value(nullptr);
  }
}
// NOLINTEND(misc-no-recursion)

[[nodiscard]] inline std::string written(const Value& value) {
  Json out;
  write(out, value);
  return out.take();
}

// A whole number, also if it is written as 100.0.
[[nodiscard]] inline std::optional<std::int64_t> whole(const Value& value) {
  if (value.IsInt64()) return value.GetInt64();
  return value.IsNumber() ? as_whole(value.GetDouble()) : std::nullopt;
}

}  // namespace runboard::json
