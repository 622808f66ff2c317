// Runs nest as their folders do.
#pragma once

#include <optional>
#include <string_view>

namespace runboard {

// The name of the folder that holds a run: "." for one at the top, and nothing for "." itself.
[[nodiscard]] inline std::optional<std::string_view> parent_of(std::string_view run) {
  if (run == ".") return std::nullopt;
  const auto slash = run.rfind('/');
  return slash == std::string_view::npos ? "." : run.substr(0, slash);
}

}  // namespace runboard
