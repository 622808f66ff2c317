#include "host/flags/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <map>
#include <memory>
#include <system_error>

#include "host/base/environment.h"
#include "host/base/limits.h"
#include "host/base/startup_error.h"
#include "host/flags/flags_file.h"
#include "host/flags/ignored_flags.h"
#include "host/flags/options.h"

namespace runboard::host {
namespace {

namespace fs = std::filesystem;

constexpr std::array kNamesOfHelp{"h", "?", "helpfull", "helpshort", "helpxml"};

// One dash will do, as in absl, but "-1" is a value.
bool is_flag(std::string_view argument) {
  return argument.starts_with("--") || argument == "-?" ||
         (argument.size() > 1 && argument[0] == '-' && argument[1] >= 'a' && argument[1] <= 'z');
}

// In `--bind_all serve`, the word is the command.
bool is_value_of(std::string_view name, std::string_view word) {
  const auto is_that_switch = [name](const FlagSpec& flag) {
    return flag.type == RUNBOARD_FLAG_SWITCH && flag.is_named(name);
  };
  return !is_flag(word) && !((word == "serve" || word == "plugins") &&
                             (std::ranges::any_of(host_flags(), is_that_switch) || is_ignored_flag(name)));
}

[[noreturn]] void refuse(const Origin& origin, const std::string& message) {
  throw StartupError(ExitCode::kUnreadableFlag, origin.heading() + message);
}

class Gatherer {
 public:
  // NOLINTBEGIN(misc-no-recursion): bounded by kMaxFlagsFiles.
  void add(const Setting& setting) {
    if (setting.name != "flagfile") return settings_.push_back(setting);
    if (!setting.value || setting.value->empty()) refuse(setting.origin, "--flagfile needs a value");
    add_file(setting.origin.resolve_path(*setting.value), std::min(setting.origin.layer, Layer::kNamedFile),
             setting.origin);
  }

  void add_file(const fs::path& path, Layer layer, const Origin& named_at) {
    std::error_code ignored;
    const auto is_same = [&](const fs::path& other) { return fs::equivalent(path, other, ignored); };
    if (const auto first = std::ranges::find_if(open_files_, is_same); first != open_files_.end()) {
      std::string cycle;
      std::for_each(first, open_files_.end(), [&](const fs::path& file) { cycle += file.string() + " -> "; });
      refuse(named_at, "flags files include each other in a cycle: " + cycle + path.string());
    }
    ++files_read_;
    if (files_read_ > kMaxFlagsFiles) refuse(named_at, fmt::format("more than {} flags files", kMaxFlagsFiles));

    open_files_.push_back(path);
    for (const Setting& setting : parse_flags_file(text_of(path, named_at), {.layer = layer, .file = path}))
      add(setting);
    open_files_.pop_back();
  }
  // NOLINTEND(misc-no-recursion)

  std::vector<Setting> settings() && { return std::move(settings_); }

 private:
  // A pipe, as in --flagfile <(command), can be read only once, but settings are gathered again for each drop-in.
  static std::string text_of(const fs::path& path, const Origin& named_at) {
    static std::map<fs::path, std::string> piped;
    if (const auto found = piped.find(path); found != piped.end()) return found->second;
    auto text = read(path, named_at);
    if (std::error_code ignored; !fs::is_regular_file(path, ignored)) piped.emplace(path, text);
    return text;
  }

  static std::string read(const fs::path& path, const Origin& named_at) {
    std::string text(kMaxFlagsFileBytes + 1, '\0');
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
    if (file) text.resize(std::fread(text.data(), 1, text.size(), file.get()));
    if (!file || std::ferror(file.get()) != 0) {
      refuse(named_at,
             fmt::format("cannot read the flags file {}: {}", path.string(), std::generic_category().message(errno)));
    }
    if (text.size() > kMaxFlagsFileBytes) {
      refuse(named_at,
             fmt::format("the flags file {} is over the limit of {} MiB", path.string(), kMaxFlagsFileBytes / kMiB));
    }
    return text;
  }

  std::vector<Setting> settings_;
  std::vector<fs::path> open_files_;
  std::size_t files_read_ = 0;
};

}  // namespace

std::string Origin::describe() const {
  if (!file.empty()) return fmt::format("{}:{}", file.string(), line);
  return layer == Layer::kDefault ? "default" : "command line";
}

std::string Origin::heading() const { return file.empty() ? "" : describe() + ": "; }

std::string Origin::resolve_path(std::string_view path) const {
  auto expanded = expand_home(path);
  if (file.empty() || expanded.empty() || expanded.find("://") != std::string::npos) return expanded;
  return (fs::absolute(file).parent_path() / expanded).string();
}

CommandLine parse_command_line(std::span<const std::string> arguments) {
  CommandLine result;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    std::string_view argument = arguments[index];
    if (!is_flag(argument)) {
      result.words.emplace_back(argument);
      continue;
    }
    argument.remove_prefix(argument.starts_with("--") ? 2 : 1);
    const auto equals = argument.find('=');
    Setting setting{
        .name = std::string(argument.substr(0, equals)), .value = {}, .origin = {.layer = Layer::kCommandLine}};
    if (std::ranges::count(kNamesOfHelp, setting.name) != 0) setting.name = "help";
    if (setting.name == "only_check_flags") setting.name = "only_check_args";
    if (equals != std::string_view::npos) {
      setting.value = argument.substr(equals + 1);
    } else if (index + 1 < arguments.size() && is_value_of(setting.name, arguments[index + 1])) {
      setting.value = arguments[++index];
    }
    result.settings.push_back(std::move(setting));
  }
  return result;
}

std::optional<fs::path> user_flags_file() {
  const auto folder = user_directory("XDG_CONFIG_HOME", ".config");
  std::error_code ignored;
  return folder && fs::exists(*folder / "flags", ignored) ? std::optional(*folder / "flags") : std::nullopt;
}

std::vector<Setting> gather_settings(const CommandLine& command_line, const std::optional<fs::path>& user_file) {
  Gatherer gatherer;
  if (user_file) gatherer.add_file(*user_file, Layer::kUserFile, {});
  for (const Setting& setting : command_line.settings) gatherer.add(setting);
  return std::move(gatherer).settings();
}

}  // namespace runboard::host
