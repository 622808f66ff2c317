// PyTorch pastes names into its traces unescaped, and writes a bare N/A. This makes JSON of such a value.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace runboard::profile {

struct Repaired {
  std::string json;    // Still to be checked by a real parser.
  std::size_t length;  // Of what it was made from.
};

// Of the value that `text` starts with. Nothing if that does not end within the text.
[[nodiscard]] std::optional<Repaired> repair_json(std::string_view text);

}  // namespace runboard::profile
