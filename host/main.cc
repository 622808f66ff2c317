// Wires the host's parts together.
#include <fmt/format.h>

#include <span>
#include <string>
#include <vector>

#include "host/base/environment.h"
#include "host/base/log.h"
#include "host/base/scheduler.h"
#include "host/base/signals.h"
#include "host/base/startup_error.h"
#include "host/flags/help.h"
#include "host/flags/options.h"
#include "host/flags/settings.h"
#include "host/http/core_routes.h"
#include "host/http/router.h"
#include "host/http/server.h"
#include "host/ingest/loader.h"
#include "host/modules/registry.h"
#include "host/store/store.h"

namespace runboard::host {
namespace {

// The parts of a running host, in the order in which they depend on each other.
class Application {
 public:
  Application(const Options& options, Registry& plugins)
      : options_(&options),
        plugins_(&plugins),
        core_(options, store_, plugins, scheduler_),
        router_(options.path_prefix, core_, plugins),
        server_(options.host, options.port) {}
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;

  ~Application() {
    server_.stop();
    plugins_->stop();
    scheduler_.stop();
    plugins_->destroy();
  }

  void serve(std::span<const Setting> settings) {
    plugins_->start(settings, {.options = options_, .store = &store_, .scheduler = &scheduler_});
    log_line(
        fmt::format("runboard {} at {}{}/ (Press CTRL+C to quit)", version(), server_.origin(), options_->path_prefix));
    const Loader loader(options_->roots, options_->reload_interval, store_);
    server_.start([this](HttpRequest request, std::shared_ptr<Outbox> outbox) {
      scheduler_.post([this, request = std::move(request), outbox = std::move(outbox)]() mutable {
        router_.handle(std::move(request), std::move(outbox));
      });
    });
    wait_for_termination();
  }

 private:
  const Options* options_;
  Registry* plugins_;
  Scheduler scheduler_;
  Store store_{[this](std::uint64_t version) { scheduler_.announce(version); }};
  CoreRoutes core_;
  Router router_;
  Server server_;
};

void run(const std::vector<std::string>& arguments) {
  const CommandLine command_line = parse_command_line(arguments);
  const auto settings = gather_settings(command_line, user_flags_file());
  const FlagValues flags = read_host_flags(settings);
  if (flags.is_on("version")) return fmt::print("{}\n", version());

  Registry plugins(flags);
  if (flags.is_on("help")) return fmt::print("{}", help_text(plugins.flag_groups()));
  plugins.check_names(settings);
  if (const auto& words = command_line.words; !words.empty() && words != std::vector<std::string>{"serve"}) {
    throw StartupError(ExitCode::kUnreadableFlag,
                       fmt::format("unexpected argument \"{0}\"; to show logs, give --logdir {0}", words.back()));
  }

  const Options options(flags);
  if (options.roots.empty()) {
    throw StartupError(ExitCode::kUnusableFlags, "no log directory was given; try --logdir DIR, or --help");
  }
  prepare_process();
  Application(options, plugins).serve(settings);
}

}  // namespace
}  // namespace runboard::host

int main(int argc, char** argv) {
  using runboard::host::ExitCode;
  try {
    runboard::host::run({argv + 1, argv + argc});
    return static_cast<int>(ExitCode::kSuccess);
  } catch (const runboard::host::StartupError& error) {
    runboard::host::log_error(error.what());
    return static_cast<int>(error.code());
  } catch (const std::exception& error) {
    runboard::host::log_error(error.what());
    return static_cast<int>(ExitCode::kUnusableFlags);
  }
}
