// HTTP messages, free of the library that reads and writes them.
#pragma once

#include <sys/types.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <string>
#include <string_view>

#include "runboard/http.h"

namespace runboard::host {

[[nodiscard]] inline bool equals_ignoring_case(std::string_view left, std::string_view right) {
  const auto lower = [](char character) { return std::tolower(static_cast<unsigned char>(character)); };
  return std::ranges::equal(left, right, {}, lower, lower);
}

// Empty if there is no such header.
[[nodiscard]] inline std::string_view header_of(const Headers& headers, std::string_view name) {
  const auto found =
      std::ranges::find_if(headers, [name](const auto& pair) { return equals_ignoring_case(pair.first, name); });
  return found == headers.end() ? std::string_view() : found->second;
}

// {"error": message}, for an answer that needs headers of its own.
[[nodiscard]] inline Response error_response(int code, std::string_view message) {
  Json json;
  json.object([&] { json.field("error", message); });
  Response response(std::move(json));
  response.code = code;
  return response;
}

[[nodiscard]] inline Response redirect(int code, std::string location) {
  Response response("text/plain", "");
  response.code = code;
  response.headers.emplace_back("Location", std::move(location));
  return response;
}

struct HttpRequest {
  std::string method;
  std::string target;
  Headers headers;  // Names are in lower case.
  std::string body;
  std::optional<uid_t> user{};  // Who has connected, if the server was told to find that out and could.
};

struct ResponseHead {
  int code = 200;
  Headers headers{};
  std::optional<std::size_t> length{};  // Unknown for a stream.
};

}  // namespace runboard::host
