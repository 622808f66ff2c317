// What the program can be asked to do. Each of these throws StartupError.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/commands/stand_in.h"
#include "host/flags/help.h"
#include "host/flags/options.h"
#include "host/flags/settings.h"
#include "host/modules/registry.h"

namespace runboard::host {

// Until a signal ends it.
void serve(const Invocation& invocation, const Options& options, Registry& plugins, std::span<const Setting> settings,
           Registry::ReadSettings read_settings_again);

// Prints the tags, steps and damage of each run, or of --event_file.
void inspect(const Options& options, Registry& plugins, std::span<const Setting> settings);

// Prints each module and its state. The logs are read first, if there are any, since they decide what is active.
void list_plugins(const Options& options, Registry& plugins, std::span<const Setting> settings);

// The commands of the admitted modules. They point into `modules`.
[[nodiscard]] std::vector<CommandHelp> plugin_commands(std::span<const ModuleRef> modules);

// Runs one of those commands, and returns its exit code.
int run_plugin_command(const CommandHelp& command, const Options& options, Registry& plugins,
                       std::span<const Setting> settings);

// Writes a plugin project into a new folder of this name.
void new_plugin(const std::string& name);

}  // namespace runboard::host
