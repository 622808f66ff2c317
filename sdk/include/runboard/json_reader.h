// Reading JSON that nobody has vouched for. Optional: it needs RapidJSON's headers.
#pragma once

#include <rapidjson/document.h>

#include <cstdlib>
#include <span>
#include <string>
#include <string_view>

#include "runboard/text.h"

namespace runboard::json {

using Value = rapidjson::Value;

namespace detail {

// Builds a document, but converts the numbers itself: RapidJSON 1.1.0 either rounds them, or reads past a table.
// NOLINTBEGIN(readability-identifier-naming): RapidJSON's names.
struct ExactNumbers : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, ExactNumbers> {
  explicit ExactNumbers(rapidjson::Document& built) : document(&built) {}

  [[nodiscard]] bool Null() const { return document->Null(); }
  [[nodiscard]] bool Bool(bool truth) const { return document->Bool(truth); }
  bool String(const char* text, rapidjson::SizeType size, bool copy) const {
    return document->String(text, size, copy);
  }
  [[nodiscard]] bool StartObject() const { return document->StartObject(); }
  [[nodiscard]] bool EndObject(rapidjson::SizeType count) const { return document->EndObject(count); }
  [[nodiscard]] bool StartArray() const { return document->StartArray(); }
  [[nodiscard]] bool EndArray(rapidjson::SizeType count) const { return document->EndArray(count); }

  bool RawNumber(const char* digits, rapidjson::SizeType size, bool /*copy*/) const {
    const std::string_view text(digits, size);
    if (const auto whole = parse_number<std::int64_t>(text)) return document->Int64(*whole);
    if (const auto whole = parse_number<std::uint64_t>(text)) return document->Uint64(*whole);
    if (const auto real = parse_number<double>(text)) return document->Double(*real);
    return document->Double(std::strtod(std::string(text).c_str(), nullptr));  // Out of range: zero or infinite.
  }

  rapidjson::Document* document;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace detail

// Nesting of any depth is safe, numbers keep every bit, and Python's bare NaN and Infinity are taken.
// A text that is not JSON gives null. Why is in `fault`, and not in the document.
[[nodiscard]] inline rapidjson::Document parse(std::string_view text, rapidjson::ParseResult* fault = nullptr) {
  constexpr unsigned kFlags =
      rapidjson::kParseIterativeFlag | rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseNanAndInfFlag;
  rapidjson::Document document;
  auto fill = [&](rapidjson::Document& built) {
    rapidjson::MemoryStream bytes(text.empty() ? "" : text.data(), text.size());
    rapidjson::EncodedInputStream<rapidjson::UTF8<>, rapidjson::MemoryStream> stream(bytes);
    detail::ExactNumbers handler(built);
    const auto result = rapidjson::Reader().Parse<kFlags>(stream, handler);
    if (fault != nullptr) *fault = result;
    return !result.IsError();
  };
  document.Populate(fill);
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
