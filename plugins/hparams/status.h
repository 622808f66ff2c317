// How a job stands, by the evidence in its logs. docs/jobs.md gives the rule in words.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "logged.h"

namespace runboard::hparams {

enum class Status : std::uint8_t { kLive, kFinished, kDied, kSilent };

[[nodiscard]] std::string_view name_of(Status status);

struct Standing {
  std::optional<std::int64_t> step;  // The highest.
  Status status = Status::kSilent;
};

// `session` may be null. `now` is in seconds since 1970.
[[nodiscard]] Standing standing_of(const Snapshot& snapshot, const Attempt& attempt, const Values& settings,
                                   const Session* session, double now);

}  // namespace runboard::hparams
