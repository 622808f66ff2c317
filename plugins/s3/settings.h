// Where a store is and who we are to it, from the environment and AWS's shared files. Nothing else is ever asked, so
// no instance metadata service is contacted.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace runboard::s3 {

struct Keys {
  std::string id;
  std::string secret;
  std::string token;
  std::string origin;  // For messages, such as "AWS_ACCESS_KEY_ID".
};

struct Settings {
  // For the scheme "s3" or "gs". Throws std::runtime_error, whose message holds no secret.
  [[nodiscard]] static Settings read(std::string_view scheme);

  // For text that a server has written, which may quote the request.
  [[nodiscard]] std::string without_secrets(std::string text) const;

  std::optional<Keys> keys;  // Without them, requests are not signed.
  std::string region;        // Empty if none was chosen.
  std::string endpoint;      // With its scheme, and no final slash. Empty for AWS's own.
  bool puts_bucket_in_host = false;
  bool verifies_tls = true;
  std::string ca_bundle;
  std::string how_to_give_keys;
};

// Whether it is safe as part of a host's name.
[[nodiscard]] bool is_region(std::string_view text);

}  // namespace runboard::s3
