// Finds who answers a request: the page's shell, a core route, or a plugin. Any thread may call it.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "host/http/access.h"
#include "host/http/core_routes.h"
#include "host/http/message.h"
#include "host/http/outbox.h"
#include "host/http/parameters.h"
#include "host/modules/registry.h"

namespace runboard::host {

class Router {
 public:
  Router(std::string path_prefix, AccessGuard guard, const CoreRoutes& core, const Registry& plugins)
      : path_prefix_(std::move(path_prefix)), guard_(std::move(guard)), core_(&core), plugins_(&plugins) {}

  // By its headers alone.
  [[nodiscard]] bool admits(const HttpRequest& request) const { return !guard_.intercept(request); }

  // Runs the handler on this thread.
  void handle(HttpRequest request, std::shared_ptr<Outbox> outbox) const;

 private:
  void route(runboard_exchange& pending, Exchange& exchange) const;
  void route_to_plugin(std::string_view path, Parameters parameters, runboard_exchange& pending,
                       Exchange& exchange) const;

  std::string path_prefix_;
  AccessGuard guard_;
  const CoreRoutes* core_;
  const Registry* plugins_;
};

}  // namespace runboard::host
