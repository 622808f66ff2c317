#include "host/http/listeners.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <boost/asio/ip/host_name.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/local/stream_protocol.hpp>

#include <algorithm>
#include <filesystem>

#include "host/base/startup_error.h"

namespace runboard::host {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using local = asio::local::stream_protocol;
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

tcp::acceptor open_acceptor(asio::io_context& io, tcp::endpoint endpoint, bool reuses_port) {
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
  if (const int on = 1; reuses_port) ::setsockopt(acceptor.native_handle(), SOL_SOCKET, SO_REUSEPORT, &on, sizeof on);
  acceptor.bind(endpoint);
  acceptor.listen();
  return acceptor;
}

// Passes over an address that this machine lacks, as long as another one works.
std::vector<tcp::acceptor> open_all(asio::io_context& io, const std::vector<asio::ip::address>& addresses,
                                    std::uint16_t port, bool reuses_port, error_code& error) {
  std::vector<tcp::acceptor> acceptors;
  for (const auto& address : addresses) {
    try {
      port = acceptors.emplace_back(open_acceptor(io, {address, port}, reuses_port)).local_endpoint().port();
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

Listeners on_port(std::vector<tcp::acceptor> acceptors, const std::string& name) {
  const auto port = acceptors.front().local_endpoint().port();
  const bool is_loopback = std::ranges::all_of(
      acceptors, [](const tcp::acceptor& acceptor) { return acceptor.local_endpoint().address().is_loopback(); });
  Listeners listeners{.acceptors = {},
                      .address = {.origin = fmt::format("http://{}:{}", name, port),
                                  .port = port,
                                  .reach = is_loopback ? Reach::kMachine : Reach::kNetwork}};
  for (auto& acceptor : acceptors) listeners.acceptors.emplace_back(std::move(acceptor));
  return listeners;
}

// A server that was killed leaves its socket behind. Nothing else is ever removed.
void remove_dead_socket(asio::io_context& io, const std::string& path) {
  std::error_code absent;
  if (!std::filesystem::is_socket(std::filesystem::symlink_status(path, absent))) return;
  error_code error;
  if (local::socket(io).connect(path, error) == asio::error::connection_refused) std::filesystem::remove(path, absent);
}

Listeners listen_on_socket(asio::io_context& io, const std::string& path) {
  try {
    remove_dead_socket(io, path);
    local::acceptor acceptor(io, local());
    // Set before the file is made, so there is no moment at which others could open it.
    if (::fchmod(acceptor.native_handle(), S_IRUSR | S_IWUSR) != 0)
      throw boost::system::system_error(errno, boost::system::generic_category());
    acceptor.bind(path);
    acceptor.listen();
    Listeners listeners{.acceptors = {}, .address = {.origin = "unix://" + path, .port = 0, .reach = Reach::kOwner}};
    listeners.acceptors.emplace_back(std::move(acceptor));
    return listeners;
  } catch (const boost::system::system_error& error) {
    const bool is_taken = error.code() == asio::error::address_in_use;
    throw StartupError(ExitCode::kCannotListen,
                       fmt::format("cannot listen on the socket {}: {}", path,
                                   is_taken ? "another server or another file is there" : error.code().message()));
  }
}

}  // namespace

Listeners listen_on(asio::io_context& io, const ListenOptions& options) {
  const auto& [host, port, reuses_port, socket_path] = options;
  if (!socket_path.empty()) return listen_on_socket(io, socket_path);
  const auto addresses = addresses_of(io, host);
  const auto name = shown_name(host);
  error_code error;
  for (int attempt = 0; attempt < (port.value_or(0) == 0 ? kPortsToTry : 1); ++attempt) {
    auto acceptors = open_all(io, addresses, port.value_or(kFirstDefaultPort + attempt), reuses_port, error);
    if (!acceptors.empty()) return on_port(std::move(acceptors), name);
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
