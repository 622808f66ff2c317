// Something that went wrong in an attempt.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runboard/json.h"

namespace runboard::health {

struct Finding {
  std::string_view kind;
  bool is_serious = false;  // The job's results cannot be used as they are.
  std::optional<std::string> tag{};
  std::optional<std::int64_t> step{};
  Json details{};  // More fields, which depend on the kind.
};

}  // namespace runboard::health
