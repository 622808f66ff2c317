// Wires the host's parts together.
#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "host/base/environment.h"
#include "host/base/log.h"
#include "host/base/startup_error.h"
#include "host/commands/commands.h"
#include "host/flags/completion.h"
#include "host/flags/help.h"
#include "host/flags/options.h"
#include "host/flags/settings.h"
#include "host/modules/known_flags.h"
#include "host/modules/registry.h"
#include "host/modules/trial.h"

namespace runboard::host {
namespace {

using Words = std::vector<std::string>;

std::string complaint_about(const Words& words) {
  if (words.front() == "plugins") return "expected `runboard plugins list` or `runboard plugins new NAME`";
  if (words.front() == "completion") return "expected `runboard completion SHELL`, such as bash";
  return fmt::format("unexpected argument \"{0}\"; to show logs, give --logdir {0}", words.back());
}

// Flags take two passes: the host's say where the modules are, and the modules say which other flags there are.
void run(const Invocation& invocation) {
  const Words& arguments = invocation.arguments;
  if (!arguments.empty() && arguments.front() == kTrialArgument) run_trial(std::span(arguments).subspan(1));

  const CommandLine command_line = parse_command_line(arguments);
  const Words& words = command_line.words;
  const auto read_settings = [&] { return gather_settings(command_line, user_flags_file()); };
  const auto settings = read_settings();
  const FlagValues flags = read_host_flags(settings);
  if (flags.is_on("version")) return fmt::print("{}\n", version());
  if (flags.is_on("version_tb")) return fmt::print("{}\n", kTensorBoardVersion);
  if (words.size() == 3 && words[0] == "plugins" && words[1] == "new") return new_plugin(words[2]);

  Registry plugins(flags);
  const auto modules = plugins.modules();
  const auto commands = plugin_commands(modules);
  if (flags.is_on("help")) return fmt::print("{}", help_text(flag_groups(modules), commands));
  if (words.size() == 2 && words.front() == "completion") {
    return fmt::print("{}", completion_script(words.back(), flag_groups(modules), commands));
  }
  const auto command = words.size() == 1 ? std::ranges::find(commands, words[0], &CommandHelp::name) : commands.end();
  const auto complaints =
      check_flag_names(settings, modules, command != commands.end() ? command->flags : std::span<const FlagSpec>());
  for (const auto& note : complaints.notes) log_note(note);
  for (const auto& warning : complaints.warnings) log_warning(warning);
  if (!complaints.errors.empty()) throw StartupError(ExitCode::kUnreadableFlag, complaints.errors.front());

  const Options options(flags);
  if (flags.is_on("print_flags")) return fmt::print("{}", effective_flags_text(flag_groups(modules), settings));
  if (flags.is_on("only_check_args")) return;
  if (words.empty() || words == Words{"serve"}) {
    return flags.is_on("inspect") ? inspect(options, plugins, settings)
                                  : serve(invocation, options, plugins, settings, read_settings);
  }
  if (words == Words{"plugins", "list"}) return list_plugins(options, plugins, settings);
  if (command != commands.end()) return run_plugin_command(*command, options, plugins, settings);
  throw StartupError(ExitCode::kUnreadableFlag, complaint_about(words));
}

}  // namespace
}  // namespace runboard::host

int main(int argc, char** argv) {
  using runboard::host::ExitCode;
  try {
    runboard::host::run({.program = argv[0], .arguments = {argv + 1, argv + argc}});
    return static_cast<int>(ExitCode::kSuccess);
  } catch (const runboard::host::StartupError& error) {
    runboard::host::log_error(error.what());
    return static_cast<int>(error.code());
  } catch (const std::exception& error) {
    runboard::host::log_error(error.what());
    return static_cast<int>(ExitCode::kUnusableFlags);
  }
}
