// What the user wrote on the command line and in flags files. It is read without knowing which flags exist, because
// some of it says where the plugins are that define the rest.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace runboard::host {

// A flag takes its values from the highest layer that names it.
enum class Layer : std::uint8_t { kDefault, kUserFile, kNamedFile, kCommandLine };

struct Origin {
  // "default", "command line" or "FILE:LINE".
  [[nodiscard]] std::string describe() const;
  // Starts a message: "FILE:LINE: ", or nothing.
  [[nodiscard]] std::string heading() const;
  // Expands ~, and counts a relative path in a flags file from that file. URLs stay as they are.
  [[nodiscard]] std::string resolve_path(std::string_view path) const;

  Layer layer = Layer::kDefault;
  std::filesystem::path file{};
  std::size_t line = 0;
};

struct Setting {
  std::string name;
  std::optional<std::string> value;
  Origin origin;
};

struct CommandLine {
  std::vector<std::string> words;  // Those that belong to no flag, such as "serve".
  std::vector<Setting> settings;
};

// Takes --name=value, --name value and --name.
[[nodiscard]] CommandLine parse_command_line(std::span<const std::string> arguments);

// $XDG_CONFIG_HOME/runboard/flags, if there is such a file.
[[nodiscard]] std::optional<std::filesystem::path> user_flags_file();

// The settings of the user's own file, of each --flagfile, and of the command line. Throws StartupError.
[[nodiscard]] std::vector<Setting> gather_settings(const CommandLine& command_line,
                                                   const std::optional<std::filesystem::path>& user_file);

}  // namespace runboard::host
