// Ports on loopback, for servers that cannot choose their own.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <cstdint>
#include <random>
#include <stdexcept>

#include "runboard/file.h"

namespace runboard::testing {

// Listens for as long as it lives.
class TakenPort {
 public:
  explicit TakenPort(std::uint16_t wanted = 0) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(wanted);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    auto* any = reinterpret_cast<sockaddr*>(&address);  // NOLINT(*-reinterpret-cast): as sockets demand.
    if (::bind(socket_.get(), any, size) != 0 || ::listen(socket_.get(), SOMAXCONN) != 0)
      throw std::runtime_error("no port");
    ::getsockname(socket_.get(), any, &size);
    number_ = ntohs(address.sin_port);
  }

  [[nodiscard]] std::uint16_t number() const { return number_; }
  [[nodiscard]] int socket() const { return socket_.get(); }

 private:
  Descriptor socket_{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  std::uint16_t number_ = 0;
};

// From below the range that the kernel hands out, where any connection could take it before its server does.
[[nodiscard]] inline std::uint16_t free_port() {
  static std::minstd_rand random(std::random_device{}());
  for (int attempt = 0;; ++attempt) {
    try {
      return TakenPort(static_cast<std::uint16_t>(10'000 + (random() % 22'000))).number();
    } catch (const std::runtime_error&) {
      if (attempt == 100) throw;
    }
  }
}

}  // namespace runboard::testing
