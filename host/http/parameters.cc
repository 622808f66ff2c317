#include "host/http/parameters.h"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/limits.h"

namespace runboard::host {
namespace {

constexpr auto kNowhere = std::string_view::npos;

// What follows `marker`, or nothing.
std::string_view after(std::string_view text, std::string_view marker) {
  const auto found = text.find(marker);
  return found == kNowhere ? std::string_view() : text.substr(found + marker.size());
}

std::string_view before(std::string_view text, std::string_view marker) { return text.substr(0, text.find(marker)); }

void add(Parameters& parameters, std::string name, std::string value) {
  if (parameters.size() == kMaxParams)
    throw HttpError(413, fmt::format("a request may have at most {} parameters", kMaxParams));
  parameters.emplace_back(std::move(name), std::move(value));
}

void add_encoded(Parameters& parameters, std::string_view text) {
  for (; !text.empty(); text = after(text, "&")) {
    const auto pair = before(text, "&");
    if (!pair.empty()) add(parameters, form_decoded(before(pair, "=")), form_decoded(after(pair, "=")));
  }
}

void add_multipart(Parameters& parameters, std::string_view content_type, std::string_view body) {
  auto boundary = before(after(content_type, "boundary="), ";");
  if (boundary.starts_with('"')) boundary = before(boundary.substr(1), "\"");
  constexpr std::size_t kLongestBoundary = 70;  // By RFC 2046.
  if (boundary.empty() || boundary.size() > kLongestBoundary)
    throw BadRequest("the multipart form has no valid boundary");
  const auto delimiter = fmt::format("\r\n--{}", boundary);
  for (body = after(body, std::string_view(delimiter).substr(2)); body.starts_with("\r\n");
       body = after(body, delimiter)) {
    const auto part = before(body, delimiter);
    const auto name = before(after(before(part, "\r\n\r\n"), " name=\""), "\"");
    add(parameters, std::string(name), std::string(after(part, "\r\n\r\n")));
  }
}

}  // namespace

Parameters parse_parameters(const HttpRequest& request) {
  Parameters parameters;
  add_encoded(parameters, after(request.target, "?"));
  const auto content_type = header_of(request.headers, "content-type");
  const auto media_type = trim(before(content_type, ";"));
  if (equals_ignoring_case(media_type, "application/x-www-form-urlencoded")) add_encoded(parameters, request.body);
  if (equals_ignoring_case(media_type, "multipart/form-data")) add_multipart(parameters, content_type, request.body);
  return parameters;
}

}  // namespace runboard::host
