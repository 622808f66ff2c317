// Opens the listening sockets. Asio is heavy: only the server's own source files include this.
#pragma once

#include <utility>  // Boost 1.81's awaitable.hpp forgets it.

#include <boost/asio/basic_socket_acceptor.hpp>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>

#include <vector>

#include "host/flags/options.h"
#include "host/http/server.h"

namespace runboard::host {

using Protocol = boost::asio::generic::stream_protocol;  // TCP, or a Unix socket.
using Acceptor = boost::asio::basic_socket_acceptor<Protocol>;

struct Listeners {
  std::vector<Acceptor> acceptors;  // One for each address of the host, all on one port.
  ServerAddress address;
};

// Throws StartupError.
[[nodiscard]] Listeners listen_on(boost::asio::io_context& io, const ListenOptions& options);

}  // namespace runboard::host
