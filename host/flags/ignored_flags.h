// TensorBoard's flags that mean nothing here. They are accepted, so that its command lines keep working.
#pragma once

#include <optional>
#include <string_view>

namespace runboard::host {

// Why the flag of this name has no effect, if it is one of them.
[[nodiscard]] std::optional<std::string_view> why_ignored(std::string_view name);

[[nodiscard]] inline bool is_ignored_flag(std::string_view name) { return why_ignored(name).has_value(); }

}  // namespace runboard::host
