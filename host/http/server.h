// The HTTP/1.1 server. One thread moves bytes for all connections and never runs a handler.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "host/http/message.h"
#include "host/http/outbox.h"

namespace runboard::host {

class Server {
 public:
  // Called on the server's thread, so it must only pass the request on.
  using Dispatch = std::function<void(HttpRequest, std::shared_ptr<Outbox>)>;

  // Listens at once; see listen_on(). Clients wait until start(). Throws StartupError.
  Server(const std::optional<std::string>& host, std::optional<std::uint16_t> port);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  // Such as "http://localhost:6006".
  [[nodiscard]] const std::string& origin() const { return origin_; }

  void start(Dispatch dispatch);

  // Drops every connection. Handlers that are still at work find their exchange cancelled.
  void stop();

 private:
  class Engine;

  std::unique_ptr<Engine> engine_;
  std::string origin_;
};

}  // namespace runboard::host
