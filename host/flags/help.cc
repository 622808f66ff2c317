#include "host/flags/help.h"

#include <fmt/format.h>

#include <utility>

#include "runboard/text.h"

namespace runboard::host {
namespace {

constexpr std::size_t kLineWidth = 100;

constexpr std::string_view kUsage = R"(runboard shows what training jobs log, in a browser.

Usage:
  runboard [serve] --logdir DIR [FLAGS]
)";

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

}  // namespace

std::string help_text(std::span<const FlagGroup> groups) {
  std::string text(kUsage);
  for (const auto& [title, flags] : groups) {
    text += fmt::format("\n{}:\n{}", title, flags.empty() ? "  (no flags)\n" : "");
    for (const FlagSpec& flag : flags) text += describe(flag);
  }
  return text;
}

}  // namespace runboard::host
