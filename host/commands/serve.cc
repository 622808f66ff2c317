#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "host/base/environment.h"
#include "host/base/log.h"
#include "host/base/process.h"
#include "host/commands/browser.h"
#include "host/commands/commands.h"
#include "host/commands/runtime.h"
#include "host/http/access.h"
#include "host/http/core_routes.h"
#include "host/http/router.h"
#include "host/http/server.h"

namespace runboard::host {
namespace {

// Scripts wait for TensorBoard's own words. A token from a file is not printed, since job logs are often shared.
void say_ready(const Invocation& invocation, const Options& options, const ServerAddress& address,
               const std::string& token) {
  const auto page = fmt::format("{}/{}", options.path_prefix, options.flags.is_on("auth") ? "?token=" + token : "");
  const auto place =
      address.reach == Reach::kOwner ? fmt::format("{} under {}", address.origin, page) : address.origin + page;
  auto name = fmt::format("runboard {}", version());
  if (invocation.is_named_tensorboard()) {
    log_note(fmt::format("this is {}, standing in for TensorBoard", name));
    name = fmt::format("TensorBoard {}", kTensorBoardVersion);
  }
  log_line(fmt::format("{} at {} (Press CTRL+C to quit)", name, place));
}

}  // namespace

void serve(const Invocation& invocation, const Options& options, Registry& plugins, std::span<const Setting> settings,
           Registry::ReadSettings read_settings_again) {
  const auto token = token_for(options.flags);
  const auto users = allowed_users(options.flags);
  const auto termination = prepare_process(parse_number<pid_t>(options.flags.text("parent_pid")));
  Server server(options.listen);
  const ServerAddress& address = server.address();
  const bool is_exposed = address.reach == Reach::kNetwork && token.empty();
  Runtime runtime(options, plugins, is_exposed ? Purpose::kServingStrangers : Purpose::kServing,
                  address.port != 0 ? address.origin + options.path_prefix + '/' : "");
  runtime.start(settings);
  runtime.require_runs();

  const Services services = runtime.services();
  const bool may_be_proxied = (invocation.stands_in() || address.reach == Reach::kOwner) && has_notebook_proxy();
  const bool checks_host = address.reach != Reach::kNetwork && token.empty() && !may_be_proxied;
  const bool checks_user = address.reach == Reach::kMachine && token.empty() && !users.has_everyone();
  const AccessGuard guard(options, token, checks_host, checks_user ? std::optional(users) : std::nullopt);
  const CoreRoutes core(services, plugins, runtime.location());
  const Router router(options.path_prefix, guard, core, plugins);

  if (std::ranges::count(plugins.modules(), ModuleState::kRunning, &Module::state) == 0) {
    log_warning(
        "no plugins are loaded, so the page has no dashboards; `runboard plugins list` tells where they are sought");
  }
  if (is_exposed) log_warning("anyone who can reach this machine can read the logs; --auth asks them for a token");
  runtime.prepare_to_follow(options.reload_interval);
  plugins.watch(std::move(read_settings_again), services);
  const auto admits = [&router](const HttpRequest& head) { return router.admits(head); };
  const auto dispatch = [&](HttpRequest request, std::shared_ptr<Outbox> outbox) {
    services.scheduler->post([&router, request = std::move(request), outbox = std::move(outbox)]() mutable {
      router.handle(std::move(request), std::move(outbox));
    });
  };
  server.start(admits, dispatch, checks_user);
  std::optional<InfoFile> info;
  if (address.port != 0)
    info.emplace(invocation, options, address.port, runtime.has_source() ? runtime.location() : "");
  say_ready(invocation, options, address, token);
  std::optional<Browser> browser;
  if (options.flags.is_on("open")) browser.emplace(address, options.path_prefix, token);
  stop_waiting_for_stderr();
  runtime.follow();

  termination.wait();
  info.reset();
  browser.reset();
  server.stop();
  runtime.shut_down();
}

}  // namespace runboard::host
