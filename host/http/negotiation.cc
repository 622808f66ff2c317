#include "host/http/negotiation.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "host/http/message.h"
#include "runboard/text.h"

namespace runboard::host {

bool accepts_gzip(std::string_view accept_encoding) {
  bool accepts_any = false;
  for (const auto offer : split(accept_encoding, ',')) {
    const auto coding = trim(offer.substr(0, offer.find(';')));
    const auto equals = offer.find('=');
    const bool is_welcome =
        equals == std::string_view::npos || parse_number<double>(trim(offer.substr(equals + 1))) > 0;
    if (equals_ignoring_case(coding, "gzip")) return is_welcome;
    if (coding == "*") accepts_any = is_welcome;
  }
  return accepts_any;
}

bool is_worth_compressing(std::string_view content_type) {
  constexpr std::array kPackedAlready{"image/", "audio/", "video/", "font/woff", "application/gzip", "application/zip"};
  return content_type.starts_with("image/svg") ||
         std::ranges::none_of(kPackedAlready, [&](const char* prefix) { return content_type.starts_with(prefix); });
}

std::string entity_tag(std::string_view body, bool is_compressed) {
  return fmt::format("\"{:x}{}\"", std::hash<std::string_view>()(body), is_compressed ? "-gzip" : "");
}

bool lists_tag(std::string_view if_none_match, std::string_view tag) {
  // Proxies weaken a tag by putting W/ before it.
  return std::ranges::any_of(split(if_none_match, ','), [tag](std::string_view listed) {
    return trim(listed) == "*" || trim(listed).ends_with(tag);
  });
}

std::optional<ByteRange> parse_range(std::string_view header, std::size_t body_size) {
  constexpr std::string_view kUnit = "bytes=";
  const auto dash = header.find('-');
  if (!header.starts_with(kUnit) || dash == std::string_view::npos) return std::nullopt;
  const auto first_text = trim(header.substr(kUnit.size(), dash - kUnit.size()));
  const auto last_text = trim(header.substr(dash + 1));
  const auto first = parse_number<std::size_t>(first_text);
  const auto last = parse_number<std::size_t>(last_text);

  if (first_text.empty() && last) {
    const auto length = std::min(*last, body_size);
    return ByteRange{.first = body_size - length, .length = length};
  }
  if (!first || (!last_text.empty() && last < first)) return std::nullopt;
  if (*first >= body_size) return ByteRange{.first = 0, .length = 0};
  return ByteRange{.first = *first, .length = std::min(last.value_or(body_size), body_size - 1) - *first + 1};
}

std::string_view content_type_of(std::string_view path) {
  static constexpr auto kTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
      {".js", "text/javascript; charset=utf-8"},
      {".mjs", "text/javascript; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".html", "text/html; charset=utf-8"},
      {".txt", "text/plain; charset=utf-8"},
      {".json", "application/json"},
      {".map", "application/json"},
      {".wasm", "application/wasm"},
      {".svg", "image/svg+xml"},
      {".png", "image/png"},
      {".jpg", "image/jpeg"},
      {".jpeg", "image/jpeg"},
      {".gif", "image/gif"},
      {".webp", "image/webp"},
      {".woff2", "font/woff2"},
  });
  const auto* found = std::ranges::find_if(kTypes, [path](const auto& entry) { return path.ends_with(entry.first); });
  return found == kTypes.end() ? "application/octet-stream" : found->second;
}

}  // namespace runboard::host
