// Where messages go.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "runboard/host.h"

namespace runboard::alerts {

struct Refusal {
  std::string reason;  // It is shown in the page, so it holds nothing of the receiver's address.
  std::chrono::seconds retry_after{0};
};

struct Receiver {
  std::string name;    // Such as "The alert webhook".
  std::string secret;  // Its URL or command, which tells its ledger from others.
  // Blocks, and gives up once the host is stopping. Nothing means that the message has arrived.
  std::function<std::optional<Refusal>(const std::string& message)> send;
};

// Throws std::invalid_argument unless the URL is one of HTTP.
[[nodiscard]] Receiver webhook_receiver(Host host, const std::string& url);
[[nodiscard]] Receiver command_receiver(Host host, const std::string& command);

}  // namespace runboard::alerts
