// The route capture_profile. A capture can take an hour, so each has a thread of its own and holds none of the host's.
#pragma once

#include <filesystem>
#include <future>
#include <list>
#include <mutex>
#include <string>
#include <vector>

#include "capture/options.h"
#include "runboard/host.h"
#include "runboard/http.h"
#include "scanner.h"

namespace runboard::profile {

inline constexpr Flag<std::vector<std::string>> kAllowedAddresses{
    .name = "profile_capture_allow",
    .default_value = nullptr,
    .help =
        "Capture only from these HOST:PORT, where * stands for one part of a host, or any port. Needed when "
        "runboard is open to the network without a token."};

// Throws FlagError.
[[nodiscard]] std::vector<std::string> allowed_addresses(const Host& host);

class CaptureRoute {
 public:
  CaptureRoute(Host host, std::vector<std::string> allowed, Scanner& scanner);

  void answer(Exchange& exchange);
  // Waits for the captures under way, which end by themselves once the host is stopping.
  void stop();

 private:
  void check_allowed(const Address& worker) const;
  [[nodiscard]] Json run(const CaptureOptions& options, const Exchange& exchange) const;

  Host host_;
  std::vector<std::string> allowed_;
  std::filesystem::path logdir_;  // Empty if all are URLs.
  Scanner* scanner_;
  std::mutex mutex_;
  std::list<std::future<void>> under_way_;
};

}  // namespace runboard::profile
