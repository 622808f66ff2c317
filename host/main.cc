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

// Other users can read a process's arguments.
void hide_secrets(std::span<char*> arguments, std::span<const Setting> settings, std::span<const FlagGroup> groups) {
  const auto is_secret = [&](const Setting& setting) {
    return std::ranges::any_of(groups, [&](const FlagGroup& group) {
      return std::ranges::any_of(group.flags,
                                 [&](const FlagSpec& flag) { return flag.is_secret && flag.is_named(setting.name); });
    });
  };
  for (const Setting& setting : settings) {
    if (!setting.value || !is_secret(setting)) continue;
    for (char* argument : arguments) {
      const std::string_view text = argument;
      if (text.ends_with(*setting.value))
        std::ranges::fill(std::span(argument, text.size()).last(setting.value->size()), '*');
    }
  }
}

int print(std::string_view text) {
  fmt::print("{}", text);
  return 0;
}

// Flags take two passes: the host's say where the modules are, and the modules say which other flags there are.
// Returns the exit code.
int run(std::span<char*> argv) {
  const Invocation invocation{.program = argv.front(), .arguments = {argv.begin() + 1, argv.end()}};
  const Words& arguments = invocation.arguments;
  if (!arguments.empty() && arguments.front() == kTrialArgument) run_trial(std::span(arguments).subspan(1));

  const CommandLine command_line = parse_command_line(arguments);
  const Words& words = command_line.words;
  const auto read_settings = [&] { return gather_settings(command_line, user_flags_file()); };
  const auto settings = read_settings();
  const FlagValues flags = read_host_flags(settings);
  if (flags.is_on("version")) return print(fmt::format("{}\n", version()));
  if (flags.is_on("version_tb")) return print(fmt::format("{}\n", kTensorBoardVersion));
  if (words.size() == 3 && words[0] == "plugins" && words[1] == "new") {
    new_plugin(words[2]);
    return 0;
  }

  Registry plugins(flags);
  const auto modules = plugins.modules();
  const auto commands = plugin_commands(modules);
  hide_secrets(argv, settings, flag_groups(modules));
  if (flags.is_on("help")) return print(help_text(flag_groups(modules), commands));
  if (words.size() == 2 && words.front() == "completion")
    return print(completion_script(words.back(), flag_groups(modules), commands));
  const auto command = words.size() == 1 ? std::ranges::find(commands, words[0], &CommandHelp::name) : commands.end();
  const auto complaints =
      check_flag_names(settings, modules, command != commands.end() ? command->flags : std::span<const FlagSpec>());
  for (const auto& note : complaints.notes) log_note(note);
  for (const auto& warning : complaints.warnings) log_warning(warning);
  if (!complaints.errors.empty()) throw StartupError(ExitCode::kUnreadableFlag, complaints.errors.front());

  const Options options(flags);
  if (flags.is_on("print_flags")) return print(effective_flags_text(flag_groups(modules), settings));
  if (flags.is_on("only_check_args")) return 0;
  if (command != commands.end()) return run_plugin_command(*command, options, plugins, settings);
  if (words == Words{"plugins", "list"}) {
    list_plugins(options, plugins, settings);
  } else if (!words.empty() && words != Words{"serve"}) {
    throw StartupError(ExitCode::kUnreadableFlag, complaint_about(words));
  } else if (flags.is_on("inspect")) {
    inspect(options, plugins, settings);
  } else {
    serve(invocation, options, plugins, settings, read_settings);
  }
  return 0;
}

}  // namespace
}  // namespace runboard::host

int main(int argc, char** argv) {
  using runboard::host::ExitCode;
  try {
    return runboard::host::run({argv, argv + argc});
  } catch (const runboard::host::StartupError& error) {
    runboard::host::log_error(error.what());
    return static_cast<int>(error.code());
  } catch (const std::exception& error) {
    runboard::host::log_error(error.what());
    return static_cast<int>(ExitCode::kUnusableFlags);
  }
}
