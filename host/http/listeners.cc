#include "host/http/listeners.h"

#include <fmt/format.h>
#include <boost/asio/ip/host_name.hpp>
#include <boost/asio/ip/v6_only.hpp>

#include <algorithm>

#include "host/base/startup_error.h"

namespace runboard::host {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

constexpr std::uint16_t kFirstDefaultPort = 6006;
constexpr int kPortsToTry = 100;

std::vector<asio::ip::address> addresses_of(asio::io_context& io, const std::optional<std::string>& host) {
  if (!host) return {asio::ip::address_v6::any()};
  // Browsers try both, whatever the resolver says, and must not reach another program on the other one.
  if (*host == "localhost") return {asio::ip::address_v4::loopback(), asio::ip::address_v6::loopback()};
  const auto name = host->starts_with('[') && host->ends_with(']') ? host->substr(1, host->size() - 2) : *host;
  error_code error;
  std::vector<asio::ip::address> addresses;
  for (const auto& entry : tcp::resolver(io).resolve(name, "", tcp::resolver::passive, error)) {
    if (std::ranges::count(addresses, entry.endpoint().address()) == 0) addresses.push_back(entry.endpoint().address());
  }
  if (addresses.empty()) {
    throw StartupError(ExitCode::kCannotListen,
                       fmt::format("cannot find the address of --host {}: {}", *host, error.message()));
  }
  return addresses;
}

tcp::acceptor open_acceptor(asio::io_context& io, tcp::endpoint endpoint) {
  tcp::acceptor acceptor(io);
  const bool is_dual_stack = endpoint.address() == asio::ip::address_v6::any();
  if (error_code error; acceptor.open(endpoint.protocol(), error)) {
    if (!is_dual_stack) throw boost::system::system_error(error);
    endpoint.address(asio::ip::address_v4::any());  // This machine has no IPv6.
    acceptor.open(endpoint.protocol());
  } else if (is_dual_stack) {
    acceptor.set_option(asio::ip::v6_only(false));
  }
  acceptor.set_option(tcp::acceptor::reuse_address(true));
  acceptor.bind(endpoint);
  acceptor.listen();
  return acceptor;
}

// Passes over an address that this machine lacks, as long as another one works.
std::vector<tcp::acceptor> open_all(asio::io_context& io, const std::vector<asio::ip::address>& addresses,
                                    std::uint16_t port, error_code& error) {
  std::vector<tcp::acceptor> acceptors;
  for (const auto& address : addresses) {
    try {
      port = acceptors.emplace_back(open_acceptor(io, {address, port})).local_endpoint().port();
    } catch (const boost::system::system_error& failure) {
      error = failure.code();
      if (error == asio::error::address_in_use) return {};
    }
  }
  return acceptors;
}

std::string shown_name(const std::optional<std::string>& host) {
  if (!host) return asio::ip::host_name();
  return host->find(':') != std::string::npos && !host->starts_with('[') ? '[' + *host + ']' : *host;
}

}  // namespace

Listeners listen_on(asio::io_context& io, const std::optional<std::string>& host, std::optional<std::uint16_t> port) {
  const auto addresses = addresses_of(io, host);
  const auto name = shown_name(host);
  error_code error;
  for (int attempt = 0; attempt < (port.value_or(0) == 0 ? kPortsToTry : 1); ++attempt) {
    auto acceptors = open_all(io, addresses, port.value_or(kFirstDefaultPort + attempt), error);
    if (!acceptors.empty()) {
      auto origin = fmt::format("http://{}:{}", name, acceptors.front().local_endpoint().port());
      return {.acceptors = std::move(acceptors), .origin = std::move(origin)};
    }
    if (error != asio::error::address_in_use) break;
  }
  const auto ports = port ? fmt::format("port {}", *port)
                          : fmt::format("ports {} to {}", kFirstDefaultPort, kFirstDefaultPort + kPortsToTry - 1);
  const std::string_view cure =
      error == asio::error::address_in_use ? ". Choose another with --port; 0 takes any free one" : "";
  throw StartupError(ExitCode::kCannotListen,
                     fmt::format("cannot listen on {} of {}: {}{}", ports, name, error.message(), cure));
}

}  // namespace runboard::host
