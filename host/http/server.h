// The HTTP/1.1 server. One thread moves bytes for all connections and never runs a handler.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "host/flags/options.h"
#include "host/http/message.h"
#include "host/http/outbox.h"

namespace runboard::host {

// Who can connect.
enum class Reach : std::uint8_t { kOwner, kMachine, kNetwork };

struct ServerAddress {
  std::string origin;  // Such as "http://localhost:6006".
  std::uint16_t port;  // 0 for a Unix socket.
  Reach reach;
};

class Server {
 public:
  // Called on the server's thread, so it must only pass the request on.
  using Dispatch = std::function<void(HttpRequest, std::shared_ptr<Outbox>)>;

  // Also on that thread. A request that is not admitted is dispatched without its body, which is never read.
  using Admits = std::function<bool(const HttpRequest& head)>;

  // Listens at once. Clients wait until start(). Throws StartupError.
  explicit Server(const ListenOptions& options);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  [[nodiscard]] const ServerAddress& address() const { return address_; }

  // With `identifies_users`, which needs a loopback port, each request says who has connected.
  void start(Admits admits, Dispatch dispatch, bool identifies_users);

  // Drops every connection. Handlers that are still at work find their exchange cancelled.
  void stop();

 private:
  class Engine;

  std::unique_ptr<Engine> engine_;
  ServerAddress address_;
};

}  // namespace runboard::host
