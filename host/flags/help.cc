#include "host/flags/help.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "host/base/log.h"
#include "host/flags/flags_file.h"
#include "host/flags/options.h"
#include "runboard/detail/format.h"
#include "runboard/text.h"

namespace runboard::host {
namespace {

constexpr std::size_t kLineWidth = 100;

constexpr std::string_view kUsage = R"(runboard shows what training jobs log, in a browser.

Usage:
  runboard [serve] --logdir DIR [FLAGS]   Serve the page.
  runboard --inspect --logdir DIR         Print the tags, steps and damage of each run.
  runboard plugins list [FLAGS]           Show every plugin that is found, and its state.
  runboard plugins new NAME               Write a plugin project into the folder NAME.
  runboard completion bash|zsh|fish       Print a script that completes commands and flags.
)";
constexpr std::string_view kFlagsFileNote =
    "\nFlags are also read from $XDG_CONFIG_HOME/runboard/flags, by default ~/.config/runboard/flags.\n";

std::string wrapped(std::string_view text, std::string_view indent) {
  std::string result;
  std::string line;
  for (const auto word : split(text, ' ')) {
    if (!line.empty() && line.size() + 1 + word.size() > kLineWidth) result += std::exchange(line, {}) + '\n';
    line.append(line.empty() ? indent : " ").append(word);
  }
  return line.empty() ? result : result + line + '\n';
}

std::string_view placeholder_of(const FlagSpec& flag) {
  if (!flag.placeholder.empty()) return flag.placeholder;
  switch (flag.type) {
    case RUNBOARD_FLAG_SWITCH:
      return "";
    case RUNBOARD_FLAG_INTEGER:
    case RUNBOARD_FLAG_NUMBER:
      return "NUMBER";
    case RUNBOARD_FLAG_PATH:
      return "PATH";
    default:
      return "TEXT";
  }
}

std::string describe(const FlagSpec& flag) {
  auto help = flag.help;
  if (flag.is_repeated) help += " Repeatable.";
  const auto default_value = flag.default_value.value_or("");
  if (!default_value.empty() && default_value != "false") help += fmt::format(" Default: {}", default_value);
  return fmt::format("  {}\n{}", trim(fmt::format("--{} {}", flag.name, placeholder_of(flag))),
                     wrapped(help, "      "));
}

// A relative path in a flags file counts from that file, so it must not stay relative.
std::string anchored(const FlagSpec& flag, const FlagValue& value) {
  const Origin here{.file = std::filesystem::current_path() / "flags"};
  if (flag.type == RUNBOARD_FLAG_PATH) return here.resolve_path(value.text);
  return flag.refine != nullptr ? flag.refine(value.text, here) : value.text;
}

std::string lines_for(const FlagSpec& flag, const FlagValues& values) {
  constexpr std::array kActions{"flagfile", "undefok",    "only_check_args", "print_flags", "inspect",   "event_file",
                                "tag",      "version_tb", "version",         "help",        "parent_pid"};
  if (std::ranges::count(kActions, flag.name) != 0) return "";
  std::string text;
  for (const FlagValue& value : values.all()) {
    if (value.name != flag.name) continue;
    const auto setting = flag.is_secret ? fmt::format("# --{} is a secret", flag.name)
                                        : fmt::format("--{}={}", flag.name, quote_flag_value(anchored(flag, value)));
    text += fmt::format("{:40} # {}\n", setting, detail::printable(value.origin.describe()));
  }
  return text.empty() ? fmt::format("# --{} is not set\n", flag.name) : text;
}

}  // namespace

std::string effective_flags_text(std::span<const FlagGroup> groups, std::span<const Setting> settings) {
  std::string text;
  for (const auto& [owner, flags] : groups) {
    if (flags.empty()) continue;
    const FlagValues values = text.empty() ? read_host_flags(settings) : FlagValues(flags, settings);
    text += fmt::format("{}# Flags of {}\n", text.empty() ? "" : "\n", owner);
    for (const FlagSpec& flag : flags) text += lines_for(flag, values);
  }
  return text;
}

std::string help_text(std::span<const FlagGroup> groups, std::span<const CommandHelp> commands) {
  std::string text(kUsage);
  for (const CommandHelp& command : commands) {
    text += fmt::format("  {:39} {}\n", fmt::format("runboard {} --logdir DIR [FLAGS]", command.name), command.help);
  }
  text += kFlagsFileNote;
  for (const CommandHelp& command : commands) {
    if (!command.flags.empty()) text += fmt::format("\nFlags of runboard {}:\n", command.name);
    for (const FlagSpec& flag : command.flags) text += describe(flag);
  }
  for (const auto& [owner, flags] : groups) {
    text += fmt::format("\nFlags of {}:\n{}", owner, flags.empty() ? "  (no flags)\n" : "");
    for (const FlagSpec& flag : flags) text += describe(flag);
  }
  return text;
}

}  // namespace runboard::host
