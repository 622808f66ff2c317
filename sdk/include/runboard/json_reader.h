// Reading JSON that nobody has vouched for. Optional: it needs RapidJSON's headers.
#pragma once

#include <rapidjson/document.h>

#include <span>
#include <string_view>

namespace runboard::json {

using Value = rapidjson::Value;

// Nesting of any depth is safe, numbers keep every bit, and Python's bare NaN and Infinity are taken.
// A text that is not JSON gives null and HasParseError().
[[nodiscard]] inline rapidjson::Document parse(std::string_view text) {
  rapidjson::Document document;
  document.Parse<rapidjson::kParseIterativeFlag | rapidjson::kParseFullPrecisionFlag | rapidjson::kParseNanAndInfFlag>(
      text.empty() ? "" : text.data(), text.size());
  return document;
}

// Null unless `object` is an object with this key.
[[nodiscard]] inline const Value& member(const Value& object, const char* key) {
  static const Value null;
  if (!object.IsObject()) return null;
  const auto found = object.FindMember(key);
  return found == object.MemberEnd() ? null : found->value;
}

// Empty unless it is a string.
[[nodiscard]] inline std::string_view text(const Value& value) {
  return value.IsString() ? std::string_view(value.GetString(), value.GetStringLength()) : std::string_view();
}

// Empty unless it is an array.
[[nodiscard]] inline std::span<const Value> items(const Value& value) {
  return value.IsArray() ? std::span(value.Begin(), value.Size()) : std::span<const Value>();
}

}  // namespace runboard::json
