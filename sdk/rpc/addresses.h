// Finds the addresses that a server can listen on. gRPC would settle for some of them, and not say why it failed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runboard::rpc {

struct Address {
  std::string text;  // Such as "[::1]:6064".
  bool is_loopback;
};

// Leaves out those that this machine lacks. Throws std::runtime_error if the port is taken on any, or none is left.
[[nodiscard]] std::vector<Address> free_addresses(const std::optional<std::string>& host, std::uint16_t port);

}  // namespace runboard::rpc
