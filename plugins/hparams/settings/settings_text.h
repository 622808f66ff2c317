// Hyperparameters in the texts that people and frameworks keep them in. Nested keys are joined with dots, a list
// becomes a text such as "[0.9, 0.99]", and credentials are masked.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string_view>

#include "settings/value.h"

namespace runboard::hparams {

inline constexpr std::size_t kMaxSettingsBytes = std::size_t{1} << 20U;  // Of one text or file.
inline constexpr std::size_t kMaxSettings = 5000;                        // Of one attempt. Further ones are left out.
inline constexpr std::size_t kMaxSettingBytes = 1000;                    // A longer text is cut.

struct BadSettings : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A later value takes the place of an earlier one.
void put_setting(Values& values, std::string_view name, Value value);

// These two throw BadSettings. The JSON's keys go below `name`, which may be empty.
void read_json_settings(std::string_view text, std::string_view name, Values& values);
void read_yaml_settings(std::string_view text, Values& values);

// A Markdown table of two columns, as CleanRL logs.
void read_table_settings(std::string_view text, Values& values);

// The JSON or the table, with its credentials masked. One that has none stays as it is.
[[nodiscard]] std::string masked_settings_text(std::string_view text);

// A number or a truth value if it is plainly one, as Python or YAML print them.
[[nodiscard]] Value value_of_plain_text(std::string_view text);

}  // namespace runboard::hparams
