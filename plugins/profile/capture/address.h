// Where a profiler server listens.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace runboard::profile {

// Of a host, or of the data that it sends. Two of them, and a port, still fit in a file's name.
inline constexpr std::size_t kMaxNameLength = 120;

struct Address {
  // Takes "host:port" or "[::1]:port", perhaps after "grpc://". Without a default, the port is required.
  [[nodiscard]] static std::optional<Address> parse(std::string_view text, std::optional<std::uint16_t> default_port);

  bool operator==(const Address&) const = default;

  [[nodiscard]] std::string text() const { return host + ':' + std::to_string(port); }
  // `pattern` is in lower case. A * in it stands for one whole part between dots, or for the port.
  [[nodiscard]] bool matches(std::string_view pattern) const;
  // What its files are called. It has only letters, digits, ".", "-" and "_".
  [[nodiscard]] std::string file_stem() const;

  std::string host;
  std::uint16_t port;
};

// Whether it is safe as a part of a file's name.
[[nodiscard]] bool is_plain_name(std::string_view name);

}  // namespace runboard::profile
