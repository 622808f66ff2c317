// What a request's headers ask of its answer: compression, a condition, a range.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace runboard::host {

[[nodiscard]] bool accepts_gzip(std::string_view accept_encoding);
[[nodiscard]] bool is_worth_compressing(std::string_view content_type);

// Each encoding of a body has a tag of its own.
[[nodiscard]] std::string entity_tag(std::string_view body, bool is_compressed);
[[nodiscard]] bool lists_tag(std::string_view if_none_match, std::string_view tag);

struct ByteRange {
  std::size_t first;
  std::size_t length;  // 0 if the range lies outside the body.
};

// Nothing if the header is to be ignored: absent, malformed, or asking for several ranges.
[[nodiscard]] std::optional<ByteRange> parse_range(std::string_view header, std::size_t body_size);

// By the ending of a file's name.
[[nodiscard]] std::string_view content_type_of(std::string_view path);

}  // namespace runboard::host
