// A plugin's command: one of its routes, asked without a server and answered on stdout, or a program of its own.
#include <fmt/format.h>

#include <future>

#include "host/base/process.h"
#include "host/base/startup_error.h"
#include "host/base/threads.h"
#include "host/commands/commands.h"
#include "host/commands/runtime.h"
#include "host/http/local_request.h"
#include "runboard/detail/console.h"
#include "runboard/json_reader.h"

namespace runboard::host {
namespace {

using CommandParameters = std::vector<std::pair<std::string, std::string>>;

constexpr std::chrono::milliseconds kLookForSignal{20};

std::string reason_in(const std::string& body) {
  const auto answer = json::parse(body);
  const auto reason = json::text(json::member(answer, "error"));
  return reason.empty() ? body : std::string(reason);
}

void load_whole(Runtime& runtime) {
  runtime.load_once();
  // A server says so and waits for better times. Here, a script would take part of the logs for all of them.
  if (runtime.services().store->snapshot()->is_incomplete()) {
    throw StartupError(ExitCode::kUnusableFlags, "some logs could not be read, so nothing was printed");
  }
}

void print_route(const CommandHelp& command, const CommandParameters& parameters, Runtime& runtime,
                 const Registry& plugins) {
  auto target = fmt::format("data/plugin/{}/{}?", command.plugin, command.name);
  for (const auto& [name, value] : parameters) target += fmt::format("{}={}&", name, percent_encoded(value));
  std::string complaint;
  const int code =
      ask_locally(runtime.services(), plugins, runtime.location(), target, [&](int status, std::string_view part) {
        if (status < 400) return detail::print(part);
        complaint += part;
      });
  if (code >= 400)
    throw StartupError(code == 400 ? ExitCode::kUnreadableFlag : ExitCode::kUnusableFlags, reason_in(complaint));
}

int run_program(const CommandHelp& command, const CommandParameters& parameters, const Registry& plugins) {
  const auto module = plugins.find(command.plugin);
  if (module->plugin == nullptr || module->plugin->table<runboard_program>(RUNBOARD_PROGRAM_ID) == nullptr) {
    throw StartupError(ExitCode::kUnusableFlags,
                       fmt::format(R"(the plugin "{}" is not running: {})", command.plugin, module->reason));
  }
  const auto pairs = as_pairs(parameters);
  runboard_request request{};
  request.method = str("GET");
  request.path = str(command.name);
  request.params = pairs.data();
  request.param_count = pairs.size();
  std::int32_t exit_code = 0;
  runboard_error error{};
  const auto status = module->plugin->run_program(request, exit_code, error);
  if (status == RUNBOARD_OK) return exit_code;
  throw StartupError(status == RUNBOARD_INVALID ? ExitCode::kUnreadableFlag : ExitCode::kUnusableFlags,
                     message_of(error));
}

}  // namespace

std::vector<CommandHelp> plugin_commands(std::span<const ModuleRef> modules) {
  std::vector<CommandHelp> commands;
  for (const ModuleRef& module : modules) {
    const auto& descriptor = module->descriptor;
    if (!descriptor || !module->is_admitted()) continue;
    for (const auto& [name, help, parameters, is_program, follows] : descriptor->commands)
      commands.push_back({descriptor->name, name, help, parameters, is_program, follows});
  }
  return commands;
}

int run_plugin_command(const CommandHelp& command, const Options& options, Registry& plugins,
                       std::span<const Setting> settings) {
  CommandParameters parameters;
  const FlagValues values(command.flags, settings);
  for (const FlagValue& value : values.all()) parameters.emplace_back(value.name, value.text);
  const auto termination =
      command.follows ? prepare_process(parse_number<pid_t>(options.flags.text("parent_pid"))) : std::future<void>();
  Runtime runtime(options, plugins);
  runtime.start(settings);
  runtime.require_runs();
  if (!command.follows) {
    load_whole(runtime);
    if (command.is_program) return run_program(command, parameters, plugins);
    print_route(command, parameters, runtime, plugins);
    return 0;
  }

  runtime.prepare_to_follow(options.reload_interval);
  runtime.follow();
  std::packaged_task<int()> program([&] { return run_program(command, parameters, plugins); });
  auto exit_code = program.get_future();
  const auto thread = start_thread([&](const std::stop_token& /*stop*/) { program(); });
  while (exit_code.wait_for(kLookForSignal) != std::future_status::ready) {
    if (termination.wait_for(std::chrono::seconds(0)) == std::future_status::ready) plugins.stop();
  }
  return exit_code.get();
}

}  // namespace runboard::host
