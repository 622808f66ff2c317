// A hyperparameter's value. One name may have values of different types in different runs.
#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <variant>

#include "runboard/json.h"

namespace runboard::hparams {

// Never NaN, so that values can be ordered: that one is kept as text.
using Value = std::variant<double, bool, std::string>;
using Values = std::map<std::string, Value, std::less<>>;

[[nodiscard]] inline std::optional<Value> value_in(const Values& values, std::string_view name) {
  const auto found = values.find(name);
  return found == values.end() ? std::nullopt : std::optional(found->second);
}

inline void write_value(Json& json, const Value& value) {
  std::visit([&](const auto& held) { json.value(held); }, value);
}

inline void write_values(Json& json, const Values& values) {
  json.object([&] {
    for (const auto& [name, value] : values) write_value(json.key(name), value);
  });
}

// As people write it: 3, 0.0003, true, adam.
[[nodiscard]] inline std::string text_of(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  const double number = std::get<double>(value);
  const bool is_plain = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e15);
  std::string text(64, '\0');
  const auto format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  text.resize(static_cast<std::size_t>(std::to_chars(text.data(), &text.back(), number, format).ptr - text.data()));
  return text;
}

// As Python writes it, so that read_json_settings() gives the same value back.
[[nodiscard]] inline std::string json_text_of(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return Json().value(*text).take();
  return replace_all(text_of(value), "inf", "Infinity");
}

}  // namespace runboard::hparams
