// Which user of this machine has made a TCP connection to a loopback port.
#pragma once

#include <arpa/inet.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <string_view>

#include "runboard/detail/file_descriptor.h"
#include "runboard/text.h"

namespace runboard {

// One end of a TCP connection.
struct Endpoint {
  // Of such a text as "127.0.0.1:80" or "[::1]:80".
  [[nodiscard]] static std::optional<Endpoint> parse(std::string_view text) {
    const auto colon = text.rfind(':');
    if (colon == std::string_view::npos || colon < 2) return std::nullopt;
    const auto address =
        text.starts_with('[') ? std::string(text.substr(1, colon - 2)) : "::ffff:" + std::string(text.substr(0, colon));
    const auto port = parse_number<std::uint16_t>(text.substr(colon + 1));
    Endpoint endpoint{.words = {}, .port = port.value_or(0)};
    const bool is_sound = port && ::inet_pton(AF_INET6, address.c_str(), endpoint.words.data()) == 1;
    return is_sound ? std::optional(endpoint) : std::nullopt;
  }

  [[nodiscard]] bool is_ipv4() const { return words[0] == 0 && words[1] == 0 && words[2] == htonl(0xFFFF); }
  [[nodiscard]] std::span<const std::uint32_t> address(bool as_ipv4) const {
    return std::span(words).last(as_ipv4 ? 1 : 4);
  }

  std::array<std::uint32_t, 4> words;  // An IPv6 address, or a mapped IPv4 one, in the network's byte order.
  std::uint16_t port;
};

namespace detail {

struct SocketRecord {
  uid_t owner;
  std::uint64_t inode;
};

inline std::optional<SocketRecord> ask_netlink(const Endpoint& client, const Endpoint& server) {
  struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } request{};
  request.header = {sizeof request, SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST, 0, 0};
  request.body.sdiag_family = client.is_ipv4() ? AF_INET : AF_INET6;
  request.body.sdiag_protocol = IPPROTO_TCP;
  inet_diag_sockid& id = request.body.id;
  id.idiag_sport = htons(client.port);
  id.idiag_dport = htons(server.port);
  std::ranges::copy(client.address(client.is_ipv4()), std::begin(id.idiag_src));
  std::ranges::copy(server.address(client.is_ipv4()), std::begin(id.idiag_dst));
  std::ranges::fill(id.idiag_cookie, INET_DIAG_NOCOOKIE);

  struct {
    nlmsghdr header;
    inet_diag_msg body;
  } answer{};
  const Descriptor kernel(::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  const bool is_answered = ::send(kernel.get(), &request, sizeof request, 0) > 0 &&
                           ::recv(kernel.get(), &answer, sizeof answer, MSG_DONTWAIT) == sizeof answer &&
                           answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
  // Where there is no such connection, the kernel may answer with a listener on the client's port.
  if (!is_answered || answer.body.id.idiag_dport != id.idiag_dport) return std::nullopt;
  return SocketRecord{.owner = answer.body.idiag_uid, .inode = answer.body.idiag_inode};
}

inline std::optional<SocketRecord> search_proc(const Endpoint& client, const Endpoint& server, bool among_ipv4) {
  std::ostringstream ends;
  ends << std::hex << std::uppercase << std::setfill('0');
  for (const Endpoint& end : {client, server}) {
    ends << ' ';
    for (const auto word : end.address(among_ipv4)) ends << std::setw(8) << word;
    ends << ':' << std::setw(4) << end.port;
  }
  std::ifstream table(among_ipv4 ? "/proc/net/tcp" : "/proc/net/tcp6");
  for (std::string row; std::getline(table, row);) {
    const auto found = row.find(ends.view());
    if (found == std::string::npos) continue;
    std::istringstream columns(row.substr(found + ends.view().size()));
    std::string other;
    SocketRecord record{};
    if (columns >> other >> other >> other >> other >> record.owner >> other >> record.inode) return record;
  }
  return std::nullopt;
}

}  // namespace detail

// Nothing if the client's socket is not on this machine, or has been closed. The kernel shows a closed one as root's.
[[nodiscard]] inline std::optional<uid_t> owner_of_client(const Endpoint& client, const Endpoint& server) {
  auto found = detail::ask_netlink(client, server);
  // Sandboxes and slim kernels have only the tables, which are slow to read and may skip a row.
  if (!found && client.is_ipv4()) found = detail::search_proc(client, server, true);
  if (!found) found = detail::search_proc(client, server, false);
  return found && found->inode != 0 ? std::optional(found->owner) : std::nullopt;
}

}  // namespace runboard
