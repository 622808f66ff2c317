// What the name of a column, or of a key, says about it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "file_names.h"

namespace runboard::tables {

enum class Role : std::uint8_t {
  kValue,
  kTime,     // Unless its values are too small to be dates, and so are durations.
  kPhase,    // A text such as "val", which goes before the row's tags.
  kTag,      // A text that names the row's "value".
  kSetting,  // Ray repeats the hyperparameters in each row.
  kPlannedSteps,
  kDone,
  kIgnored,
};

inline constexpr std::string_view kSettingPrefix = "config/";

[[nodiscard]] Role role_of(std::string_view name);

// Whether one of the name's words, in any case, is among these.
[[nodiscard]] bool has_word(std::string_view name, std::span<const std::string_view> words);

// Which column counts the steps.
class StepNames {
 public:
  // The user's `chosen` name, unless that is empty, comes before the usual ones.
  explicit StepNames(std::string chosen) : chosen_(std::move(chosen)) {}

  // Of a row's names, that with the lowest rank is the step. Nothing if it counts no steps.
  [[nodiscard]] std::optional<std::size_t> rank_of(std::string_view name) const;
  [[nodiscard]] std::optional<std::size_t> step_among(std::span<const std::string> names) const;

 private:
  std::string chosen_;
};

// A log names what training measures. Its first row, here `longest_text`, has no prompts or documents.
[[nodiscard]] bool looks_like_a_log(std::span<const std::string> names, std::size_t longest_text, Trust trust);

// For a table without steps. It has a reason only if the user would miss the file.
[[nodiscard]] NotALog refusal_without_steps(std::span<const std::string> names, Trust trust);

}  // namespace runboard::tables
