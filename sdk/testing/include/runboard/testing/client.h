// A small HTTP/1.1 client for the loopback address, which shows an answer as it was sent.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "runboard/http.h"
#include "runboard/testing/wait.h"
#include "runboard/text.h"

namespace runboard::testing {

struct Call {
  std::string method = "GET";
  std::string target;
  Headers headers{};
  std::string body{};
};

// For a query, or the body of a form.
[[nodiscard]] inline std::string form_of(const Headers& parameters) {
  std::string text;
  for (const auto& [name, value] : parameters) {
    text.append(text.empty() ? "" : "&").append(percent_encoded(name)).append("=").append(percent_encoded(value));
  }
  return text;
}

struct Answer {
  // `name` is in lower case. Empty if there is no such header.
  [[nodiscard]] std::string header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }

  int status = 0;
  std::map<std::string, std::string> headers;
  std::string body;
};

// One connection, which stays open between calls. Every method throws if it breaks or falls silent.
class Client {
 public:
  explicit Client(std::uint16_t port) : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const timeval patience{.tv_sec = kPatience.count(), .tv_usec = 0};
    ::setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): as the socket API demands.
    if (::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return;
    const int error = errno;
    ::close(socket_);
    throw std::system_error(error, std::generic_category(), "cannot connect to port " + std::to_string(port));
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { ::close(socket_); }

  Answer call(const Call& request) {
    send(request);
    return receive(request.method);
  }

  void send(const Call& request) const {
    std::string text = request.method + ' ' + request.target + " HTTP/1.1\r\n";
    if (std::ranges::count(request.headers, "Host", &Headers::value_type::first) == 0) text += "Host: localhost\r\n";
    for (const auto& [name, value] : request.headers) text.append(name).append(": ").append(value).append("\r\n");
    if (!request.body.empty()) text += "Content-Length: " + std::to_string(request.body.size()) + "\r\n";
    send_bytes(text + "\r\n" + request.body);
  }

  void send_bytes(std::string_view bytes) const {
    while (!bytes.empty()) {
      const auto sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0) throw std::system_error(errno, std::generic_category(), "cannot send");
      bytes.remove_prefix(static_cast<std::size_t>(sent));
    }
  }

  Answer receive(std::string_view method = "GET") {
    Answer answer;
    answer.status = std::stoi(take_line().substr(std::string_view("HTTP/1.1 ").size()));
    for (auto line = take_line(); !line.empty(); line = take_line()) {
      const auto colon = line.find(':');
      answer.headers[lower_case(line.substr(0, colon))] = trim(std::string_view(line).substr(colon + 1));
    }
    if (method == "HEAD" || answer.status < 200 || answer.status == 204 || answer.status == 304) return answer;
    if (answer.headers.contains("content-length")) {
      answer.body = take(std::stoul(answer.header("content-length")));
    } else if (answer.header("transfer-encoding") == "chunked") {
      for (std::size_t size = 1; size != 0; take_line())
        answer.body += take(size = std::stoul(take_line(), nullptr, 16));
    } else {
      while (read_more()) answer.body += std::exchange(unread_, {});
      answer.body += std::exchange(unread_, {});
    }
    return answer;
  }

 private:
  bool read_more() {
    std::array<char, 65536> bytes{};
    const auto count = ::recv(socket_, bytes.data(), bytes.size(), 0);
    if (count < 0) throw std::system_error(errno, std::generic_category(), "no answer");
    unread_.append(bytes.data(), static_cast<std::size_t>(count));
    return count > 0;
  }

  void read_until(const auto& is_enough) {
    while (!is_enough()) {
      if (!read_more()) throw std::runtime_error("the server closed the connection in the middle of an answer");
    }
  }

  std::string take(std::size_t size) {
    read_until([&] { return unread_.size() >= size; });
    auto bytes = unread_.substr(0, size);
    unread_.erase(0, size);
    return bytes;
  }

  std::string take_line() {
    read_until([this] { return unread_.find("\r\n") != std::string::npos; });
    auto line = take(unread_.find("\r\n"));
    take(2);
    return line;
  }

  int socket_;
  std::string unread_;
};

}  // namespace runboard::testing
