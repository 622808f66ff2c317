#include "host/flags/completion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "host/base/startup_error.h"

namespace runboard::host {
namespace {

// Only names reach the scripts, and they have no signs that mean something to a shell.
using Names = std::vector<std::string_view>;

struct Subcommand {
  std::string_view name;
  Names words{};  // One of these must follow it.
  std::span<const FlagSpec> flags{};
};

constexpr std::string_view kBashScript = R"(_runboard() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD-1]}} flags='{flags}' words=
  case ${{COMP_WORDS[1]}} in
{cases}  esac
  ((COMP_CWORD == 1)) && words='{commands}'
  [[ $word == -* ]] && words=$flags
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _runboard runboard
)";

std::string flag_words(std::span<const FlagSpec> flags) {
  std::string words;
  for (const FlagSpec& flag : flags) words += " --" + flag.name;
  return words;
}

std::string bash_script(std::span<const FlagGroup> groups, std::span<const Subcommand> commands) {
  std::string flags;
  for (const FlagGroup& group : groups) flags += flag_words(group.flags);
  Names names;
  std::string cases;
  for (const auto& [name, words, own_flags] : commands) {
    names.push_back(name);
    cases += fmt::format("    {0}) flags+='{1}'; [[ $before == {0} ]] && words='{2}' ;;\n", name, flag_words(own_flags),
                         fmt::join(words, " "));
  }
  return fmt::format(kBashScript, fmt::arg("flags", flags), fmt::arg("cases", cases),
                     fmt::arg("commands", fmt::join(names, " ")));
}

std::string fish_script(std::span<const FlagGroup> groups, std::span<const Subcommand> commands) {
  std::string script = "complete -c runboard -f\n";
  const auto add = [&script](std::span<const FlagSpec> flags, std::string_view condition) {
    for (const FlagSpec& flag : flags) {
      script +=
          fmt::format("complete -c runboard{} -l {}{}{}\n", condition, flag.name,
                      flag.type == RUNBOARD_FLAG_SWITCH ? "" : " -r", flag.type == RUNBOARD_FLAG_PATH ? " -F" : "");
    }
  };
  for (const FlagGroup& group : groups) add(group.flags, "");
  for (const auto& [name, words, flags] : commands) {
    const auto condition = fmt::format(" -n '__fish_seen_subcommand_from {}'", name);
    script += fmt::format("complete -c runboard -n __fish_use_subcommand -a {}\n", name);
    if (!words.empty()) script += fmt::format("complete -c runboard{} -a '{}'\n", condition, fmt::join(words, " "));
    add(flags, condition);
  }
  return script;
}

}  // namespace

std::string completion_script(std::string_view shell, std::span<const FlagGroup> groups,
                              std::span<const CommandHelp> commands) {
  std::vector<Subcommand> all{{.name = "serve"},
                              {.name = "plugins", .words = {"list", "new"}},
                              {.name = "completion", .words = {"bash", "zsh", "fish"}}};
  for (const CommandHelp& command : commands) all.push_back({.name = command.name, .flags = command.flags});
  if (shell == "bash") return bash_script(groups, all);
  if (shell == "zsh") return "autoload -U bashcompinit && bashcompinit\n" + bash_script(groups, all);
  if (shell == "fish") return fish_script(groups, all);
  throw StartupError(ExitCode::kUnreadableFlag, fmt::format("the shell must be bash, zsh or fish, not \"{}\"", shell));
}

}  // namespace runboard::host
