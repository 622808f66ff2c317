// Splits a JSON object into its members, and leaves each value as it was written.
#pragma once

#include <rapidjson/reader.h>

#include <string>
#include <string_view>

namespace runboard::profile {

// Calls `visit(std::string_view name, std::string_view json)`. `object` is valid JSON; if it is no object, nothing
// happens.
void for_each_member(const std::string& object, const auto& visit) {
  struct Name : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Name> {
    // NOLINTNEXTLINE(readability-identifier-naming): RapidJSON's name.
    bool String(const char* data, rapidjson::SizeType size, bool /*copy*/) { return text.assign(data, size), true; }
    std::string text;
  };
  constexpr unsigned kFlags = rapidjson::kParseStopWhenDoneFlag | rapidjson::kParseNumbersAsStringsFlag;
  rapidjson::Reader reader;
  rapidjson::StringStream stream(object.c_str());
  Name name;
  rapidjson::BaseReaderHandler<> ignored;
  const auto take = [&stream](char mark) {
    rapidjson::SkipWhitespace(stream);
    if (stream.Peek() != mark) return false;
    stream.Take();
    rapidjson::SkipWhitespace(stream);
    return true;
  };
  for (char mark = '{'; take(mark) && reader.Parse<kFlags>(stream, name) && take(':'); mark = ',') {
    const auto start = stream.Tell();
    if (!reader.Parse<kFlags>(stream, ignored)) return;
    visit(std::string_view(name.text), std::string_view(object).substr(start, stream.Tell() - start));
  }
}

// The JSON of the last member with this name. Empty if there is none.
[[nodiscard]] inline std::string member_of(const std::string& object, std::string_view wanted) {
  std::string_view found;
  for_each_member(object, [&](std::string_view name, std::string_view json) {
    if (name == wanted) found = json;
  });
  return std::string(found);
}

}  // namespace runboard::profile
