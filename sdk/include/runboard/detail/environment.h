// The variables that the process was started with, and the machine that it runs on.
#pragma once

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <optional>
#include <string>

namespace runboard {

// Nothing if the variable is unset or empty.
[[nodiscard]] inline std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing in runboard sets any.
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

[[nodiscard]] inline std::string machine_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace runboard
