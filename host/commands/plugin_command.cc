// A plugin's command is one of its routes, asked without a server and answered on stdout.
#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <semaphore>
#include <system_error>

#include "host/base/startup_error.h"
#include "host/commands/commands.h"
#include "host/commands/runtime.h"
#include "host/http/core_routes.h"
#include "host/http/router.h"
#include "runboard/json_reader.h"

namespace runboard::host {
namespace {

std::string target_of(const CommandHelp& command, std::span<const Setting> settings) {
  auto target = fmt::format("/data/plugin/{}/{}?", command.plugin, command.name);
  const FlagValues values(command.flags, settings);
  for (const FlagValue& value : values.all()) target += fmt::format("{}={}&", value.name, percent_encoded(value.text));
  return target;
}

std::string reason_in(const std::string& body) {
  const auto answer = json::parse(body);
  const auto reason = json::text(json::member(answer, "error"));
  return reason.empty() ? body : std::string(reason);
}

void print(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() && std::fflush(stdout) == 0) return;
  throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

// Takes the place of a connection.
class Printer {
 public:
  Printer() = default;
  Printer(const Printer&) = delete;
  Printer& operator=(const Printer&) = delete;
  ~Printer() { outbox_->close(); }

  [[nodiscard]] std::shared_ptr<Outbox> outbox() const { return outbox_; }

  // Throws the answer's error, if it is one.
  void print_answer() {
    int code = 200;
    std::string complaint;
    Outbox::Batch batch;
    while (batch.state == Outbox::State::kOpen) {
      news_.acquire();
      batch = outbox_->take();
      if (batch.head) code = batch.head->code;
      for (const auto& part : batch.parts) code >= 400 ? void(complaint += part) : print(part);
    }
    if (code >= 400) {
      throw StartupError(code == 400 ? ExitCode::kUnreadableFlag : ExitCode::kUnusableFlags, reason_in(complaint));
    }
    if (batch.state == Outbox::State::kBroken) throw std::runtime_error("the plugin failed; the output is incomplete");
  }

 private:
  std::counting_semaphore<> news_{0};
  std::shared_ptr<Outbox> outbox_ = std::make_shared<Outbox>([this] { news_.release(); });
};

}  // namespace

std::vector<CommandHelp> plugin_commands(std::span<const ModuleRef> modules) {
  std::vector<CommandHelp> commands;
  for (const ModuleRef& module : modules) {
    const auto& descriptor = module->descriptor;
    if (!descriptor || !module->is_admitted()) continue;
    for (const auto& [name, help, parameters] : descriptor->commands) {
      commands.push_back({.plugin = descriptor->name, .name = name, .help = help, .flags = parameters});
    }
  }
  return commands;
}

void run_plugin_command(const CommandHelp& command, const Options& options, Registry& plugins,
                        std::span<const Setting> settings) {
  const HttpRequest request{.method = "GET", .target = target_of(command, settings), .headers = {}, .body = {}};
  Runtime runtime(options, plugins);
  runtime.start(settings);
  runtime.require_runs();
  const Services services = runtime.services();
  runtime.load_once();
  // A server says so and waits for better times. Here, a script would take part of the logs for all of them.
  if (services.store->snapshot()->is_incomplete()) {
    throw StartupError(ExitCode::kUnusableFlags, "some logs could not be read, so nothing was printed");
  }

  Printer printer;
  services.scheduler->post([&runtime, &plugins, services, request, outbox = printer.outbox()] {
    const CoreRoutes core(services, plugins, runtime.location());
    Router("", AccessGuard(), core, plugins, *services.store).handle(request, outbox);
  });
  printer.print_answer();
}

}  // namespace runboard::host
