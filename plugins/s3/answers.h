// Reads S3's XML.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runboard::s3 {

struct Object {
  std::string key;
  std::uint64_t size = 0;
  std::int64_t modified_ns = 0;
  std::string etag;
};

struct ListingPage {
  std::vector<Object> objects;
  bool is_truncated = false;
  std::string next_token;
};

// The answer to ListObjectsV2. Nothing unless it is whole and sound.
[[nodiscard]] std::optional<ListingPage> parse_listing(std::string_view xml);

struct ErrorDocument {
  std::string code;
  std::string message;
  std::string region;
};

// As much as can be read of it, which may be nothing.
[[nodiscard]] ErrorDocument parse_error(std::string_view xml);

}  // namespace runboard::s3
