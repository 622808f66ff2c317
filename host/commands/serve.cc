#include <fmt/format.h>

#include <algorithm>

#include "host/base/environment.h"
#include "host/base/log.h"
#include "host/base/signals.h"
#include "host/base/startup_error.h"
#include "host/commands/commands.h"
#include "host/commands/runtime.h"
#include "host/http/core_routes.h"
#include "host/http/router.h"
#include "host/http/server.h"
#include "host/ingest/loader.h"

namespace runboard::host {

void serve(const Options& options, Registry& plugins, std::span<const Setting> settings,
           Registry::ReadSettings read_settings_again) {
  if (options.roots.empty())
    throw StartupError(ExitCode::kUnusableFlags, "no log directory was given; try --logdir DIR, or --help");
  prepare_process();
  Server server(options.host, options.port);
  Runtime runtime(options, plugins);
  const Services services = runtime.services();
  const CoreRoutes core(options, *services.store, plugins, *services.scheduler);
  const Router router(options.path_prefix, core, plugins);

  plugins.start(settings, services);
  if (std::ranges::count(plugins.modules(), ModuleState::kRunning, &Module::state) == 0) {
    log_warning(
        "no plugins are loaded, so the page has no dashboards; `runboard plugins list` tells where they are sought");
  }
  log_line(fmt::format("runboard {} at {}{}/ (Press CTRL+C to quit)", version(), server.origin(), options.path_prefix));
  const Loader loader(options.roots, options.reload_interval, options.cache, *services.store);
  plugins.watch(std::move(read_settings_again), services);
  server.start([&](HttpRequest request, std::shared_ptr<Outbox> outbox) {
    services.scheduler->post([&router, request = std::move(request), outbox = std::move(outbox)]() mutable {
      router.handle(std::move(request), std::move(outbox));
    });
  });

  wait_for_termination();
  server.stop();
  runtime.shut_down();
}

}  // namespace runboard::host
