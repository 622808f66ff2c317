// Opens the listening sockets. Asio is heavy: only the server's own source files include this.
#pragma once

#include <utility>  // Boost 1.81's awaitable.hpp forgets it.

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runboard::host {

struct Listeners {
  std::vector<boost::asio::ip::tcp::acceptor> acceptors;  // One for each address of the host, all on one port.
  std::string origin;
};

// No host means all interfaces. No port means the first free one from 6006 up, and 0 any. Throws StartupError.
[[nodiscard]] Listeners listen_on(boost::asio::io_context& io, const std::optional<std::string>& host,
                                  std::optional<std::uint16_t> port);

}  // namespace runboard::host
