// Gives declared flags their checked values. The host's flags and a plugin's are treated alike.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/flags/settings.h"
#include "runboard/abi.h"

namespace runboard::host {

struct FlagSpec {
  // Whether `setting_name` is this flag, which for a switch includes --noNAME.
  [[nodiscard]] bool is_named(std::string_view setting_name) const;

  std::string name;
  std::int32_t type = RUNBOARD_FLAG_TEXT;
  bool is_repeated = false;
  bool is_secret = false;
  std::optional<std::string> default_value{};
  std::string placeholder{};  // For --help. By default it follows from the type.
  std::string help{};
  // Returns the value in its plain form, or throws std::invalid_argument with what was expected.
  std::string (*refine)(std::string_view value, const Origin& origin) = nullptr;
};

struct FlagValue {
  std::string name;
  std::string text;
  Origin origin;
};

class FlagValues {
 public:
  FlagValues() = default;
  // Passes over settings for other flags. Throws StartupError.
  FlagValues(std::span<const FlagSpec> specs, std::span<const Setting> settings);

  [[nodiscard]] std::span<const FlagValue> all() const { return values_; }
  [[nodiscard]] const FlagValue* find(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> list(std::string_view name) const;
  [[nodiscard]] std::string text(std::string_view name) const;  // Empty if it has no value.
  [[nodiscard]] bool is_on(std::string_view name) const { return text(name) == "true"; }

  void erase(std::string_view name);

 private:
  std::vector<FlagValue> values_;
};

}  // namespace runboard::host
