#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <fstream>

#include "host/base/environment.h"
#include "host/base/limits.h"
#include "host/base/startup_error.h"
#include "host/commands/commands.h"
#include "runboard/file.h"
#include "runboard/text.h"

namespace runboard::host {
namespace {

namespace fs = std::filesystem;

// The template is a working project under these names.
constexpr std::string_view kTemplateName = "my_plugin";
constexpr std::string_view kTemplateClass = "MyPlugin";

// The name becomes a CMake target's, and CMake keeps these for itself.
constexpr std::array kReservedNames{"all", "clean", "help", "install", "package", "test", "runboard"};

constexpr std::string_view kNextSteps = R"(Wrote the plugin project {0}/. To build it, test it and see its tab:

  cmake -S {0} -B {0}/build -DCMAKE_PREFIX_PATH={1}
  cmake --build {0}/build
  ctest --test-dir {0}/build
  {2} --logdir LOGS --plugin_dir {0}/build
)";

std::string class_name_of(std::string_view name) {
  std::string result;
  for (const auto word : split(name, '_')) {
    result += static_cast<char>(std::toupper(static_cast<unsigned char>(word.front())));
    result += word.substr(1);
  }
  return result;
}

std::string shell_word(const std::string& text) {
  return text.find_first_of(" \t\n\"'$`\\;&|<>()*?#") == std::string::npos
             ? text
             : "'" + replace_all(text, "'", R"('\'')") + "'";
}

void check_name(const std::string& name) {
  if (!is_plugin_name(name) || name.find('-') != std::string::npos) {
    throw StartupError(
        ExitCode::kUnreadableFlag,
        fmt::format(
            "\"{}\" cannot name a plugin project; use a lower-case letter, then up to {} such letters, digits or _",
            name, kMaxNameLength - 1));
  }
  if (std::ranges::count(kReservedNames, name) != 0) {
    throw StartupError(ExitCode::kUnreadableFlag,
                       fmt::format("CMake keeps the name \"{0}\" for itself; try my_{0}", name));
  }
}

void write_from_template(const fs::path& source, const fs::path& target, const std::string& name) {
  const File file(source);
  const auto text = replace_all(replace_all(file.read(0, file.stamp().size), kTemplateName, name), kTemplateClass,
                                class_name_of(name));
  fs::create_directories(target.parent_path());
  if (!(std::ofstream(target, std::ios::binary) << text << std::flush)) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + target.string());
  }
}

}  // namespace

void new_plugin(const std::string& name) {
  check_name(name);
  if (fs::exists(name) && !(fs::is_directory(name) && fs::is_empty(name))) {
    throw StartupError(ExitCode::kUnusableFlags,
                       fmt::format("{} exists already, and is left as it is; choose another name", name));
  }
  const auto prefix = installation_prefix();
  const auto project = prefix / "share/runboard/template";
  for (const auto& entry : fs::recursive_directory_iterator(project)) {
    if (entry.is_regular_file()) write_from_template(entry, name / entry.path().lexically_relative(project), name);
  }
  fmt::print(kNextSteps, name, shell_word(prefix), shell_word(prefix / "bin/runboard"));
}

}  // namespace runboard::host
