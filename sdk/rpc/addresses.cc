#include "addresses.h"

#include <netdb.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <stdexcept>
#include <system_error>

#include "runboard/file.h"

namespace runboard::rpc {
namespace {

std::vector<std::string> names_for(const std::optional<std::string>& host) {
  if (!host) return {"::", "0.0.0.0"};
  if (*host == "localhost") return {"127.0.0.1", "::1"};
  return {host->starts_with('[') && host->ends_with(']') ? host->substr(1, host->size() - 2) : *host};
}

// Returns errno, or 0 if it could be bound.
int try_to_bind(const addrinfo& address) {
  const Descriptor probe(::socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (probe.get() < 0) return errno;
  const int on = 1;
  ::setsockopt(probe.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  return ::bind(probe.get(), address.ai_addr, address.ai_addrlen) == 0 ? 0 : errno;
}

Address describe(const addrinfo& address, std::uint16_t port) {
  std::array<char, NI_MAXHOST> digits{};
  ::getnameinfo(address.ai_addr, address.ai_addrlen, digits.data(), digits.size(), nullptr, 0, NI_NUMERICHOST);
  const std::string name = digits.data();
  return {.text = (address.ai_family == AF_INET6 ? '[' + name + ']' : name) + ':' + std::to_string(port),
          .is_loopback = name.starts_with("127.") || name == "::1"};
}

}  // namespace

std::vector<Address> free_addresses(const std::optional<std::string>& host, std::uint16_t port) {
  const auto failure = "cannot listen on port " + std::to_string(port) + " of " + host.value_or("this machine");
  std::vector<Address> addresses;
  int error = EADDRNOTAVAIL;
  for (const auto& name : names_for(host)) {
    addrinfo hints{};
    hints.ai_socktype = SOCK_STREAM;
    addrinfo* first = nullptr;
    if (::getaddrinfo(name.c_str(), std::to_string(port).c_str(), &hints, &first) != 0) continue;
    const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> list(first, ::freeaddrinfo);
    for (const addrinfo* entry = first; entry != nullptr; entry = entry->ai_next) {
      error = try_to_bind(*entry);
      if (error == EADDRINUSE) throw std::system_error(error, std::generic_category(), failure);
      auto address = describe(*entry, port);
      if (error == 0 && std::ranges::count(addresses, address.text, &Address::text) == 0) {
        addresses.push_back(std::move(address));
      }
    }
    // One socket serves both families on every interface, and a free port is free on one address only.
    if (!addresses.empty() && (!host || port == 0)) return {addresses.front()};
  }
  if (addresses.empty()) throw std::system_error(error, std::generic_category(), failure);
  return addresses;
}

}  // namespace runboard::rpc
