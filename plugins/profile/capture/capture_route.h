// The route capture_profile. A capture can take an hour, so each has a thread of its own and holds none of the host's.
#pragma once

#include <future>
#include <list>
#include <mutex>

#include "capture/options.h"
#include "runboard/host.h"
#include "runboard/http.h"
#include "scanner.h"

namespace runboard::profile {

class CaptureRoute {
 public:
  CaptureRoute(Host host, Scanner& scanner) : host_(host), scanner_(&scanner) {}

  void answer(Exchange& exchange);
  // Waits for the captures under way, which end by themselves once the host is stopping.
  void stop();

 private:
  [[nodiscard]] Json run(const CaptureOptions& options, const Exchange& exchange) const;

  Host host_;
  Scanner* scanner_;
  std::mutex mutex_;
  std::list<std::future<void>> under_way_;
};

}  // namespace runboard::profile
