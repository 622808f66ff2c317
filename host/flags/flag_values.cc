#include "host/flags/flag_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "host/base/startup_error.h"
#include "runboard/text.h"

namespace runboard::host {
namespace {

std::string check_switch(std::string_view value) {
  const auto is_among = [word = lower_case(value)](std::string_view words) {
    const auto list = split(words, ' ');
    return std::ranges::find(list, word) != list.end();
  };
  if (is_among("true t yes y on 1")) return "true";
  if (is_among("false f no n off 0")) return "false";
  throw std::invalid_argument("expected true or false");
}

template <typename Number>
std::string check_number(std::string_view value, const char* expected) {
  if (value.starts_with('+')) value.remove_prefix(1);
  const auto number = parse_number<Number>(value);
  if (!number || !std::isfinite(*number)) throw std::invalid_argument(expected);
  return fmt::to_string(*number);
}

std::string check_type(std::int32_t type, std::string_view value, const Origin& origin) {
  switch (type) {
    case RUNBOARD_FLAG_SWITCH:
      return check_switch(value);
    case RUNBOARD_FLAG_INTEGER:
      return check_number<std::int64_t>(value, "expected a whole number");
    case RUNBOARD_FLAG_NUMBER:
      return check_number<double>(value, "expected a number, such as 2.5");
    case RUNBOARD_FLAG_PATH:
      return origin.resolve_path(value);
    default:
      return std::string(value);
  }
}

FlagValue check(const FlagSpec& spec, const Setting& setting) {
  const auto refusal = [&](std::string_view fault) {
    return StartupError(ExitCode::kUnreadableFlag,
                        fmt::format("{}--{}{}", setting.origin.heading(), setting.name, fault));
  };
  const bool is_negated = setting.name != spec.name;
  if (is_negated && setting.value) throw refusal(" takes no value");
  if (!setting.value && spec.type != RUNBOARD_FLAG_SWITCH) throw refusal(" needs a value");
  const std::string given = setting.value.value_or(is_negated ? "false" : "true");
  try {
    auto text = check_type(spec.type, given, setting.origin);
    if (spec.refine != nullptr) text = spec.refine(text, setting.origin);
    return {.name = spec.name, .text = std::move(text), .origin = setting.origin};
  } catch (const std::invalid_argument& error) {
    throw refusal(fmt::format(" cannot be \"{}\": {}", given, error.what()));
  }
}

}  // namespace

bool FlagSpec::is_named(std::string_view setting_name) const {
  return setting_name == name || (type == RUNBOARD_FLAG_SWITCH && setting_name == "no" + name);
}

FlagValues::FlagValues(std::span<const FlagSpec> specs, std::span<const Setting> settings) {
  for (const FlagSpec& spec : specs) {
    std::vector<FlagValue> chosen;
    if (spec.default_value)
      chosen.push_back(check(spec, {.name = spec.name, .value = spec.default_value, .origin = {}}));
    for (const Setting& setting : settings) {
      if (!spec.is_named(setting.name)) continue;
      auto value = check(spec, setting);
      const auto layer = chosen.empty() ? Layer::kDefault : chosen.back().origin.layer;
      if (setting.origin.layer < layer) continue;
      if (setting.origin.layer > layer || !spec.is_repeated || value.text.empty()) chosen.clear();
      chosen.push_back(std::move(value));
    }
    // An empty value is how a list is cleared, such as one that a file has set.
    if (spec.is_repeated) std::erase_if(chosen, [](const FlagValue& value) { return value.text.empty(); });
    values_.insert(values_.end(), chosen.begin(), chosen.end());
  }
}

const FlagValue* FlagValues::find(std::string_view name) const {
  const auto found = std::ranges::find(values_, name, &FlagValue::name);
  return found == values_.end() ? nullptr : &*found;
}

std::vector<std::string> FlagValues::list(std::string_view name) const {
  std::vector<std::string> texts;
  for (const FlagValue& value : values_) {
    if (value.name == name) texts.push_back(value.text);
  }
  return texts;
}

std::string FlagValues::text(std::string_view name) const {
  const FlagValue* value = find(name);
  return value != nullptr ? value->text : "";
}

void FlagValues::erase(std::string_view name) {
  std::erase_if(values_, [name](const FlagValue& value) { return value.name == name; });
}

}  // namespace runboard::host
