// A plugin's command-line flags. The type says how the host checks a value, and what Host::flag() returns.
//
//   constexpr runboard::Flag<std::int64_t> kLimit{.name = "mine_limit", .default_value = "100", .help = "Rows."};
#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/abi.h"
#include "runboard/text.h"

namespace runboard {

// Value is bool, std::int64_t, double, std::string or std::filesystem::path; a std::optional of one of them for a flag
// that may be absent; or a std::vector of one for a flag that may be repeated.
template <typename Value>
struct Flag {
  const char* name = nullptr;
  const char* default_value = nullptr;  // As it would be typed, or nullptr.
  const char* help = nullptr;
  bool is_secret = false;  // Its value is not printed, and is hidden from the list of processes.
};

// Throw it from a plugin's constructor to refuse a value. Start-up fails with this message.
class FlagError : public std::runtime_error {
 public:
  template <typename Value>
  FlagError(const Flag<Value>& flag, const std::string& fault)
      : std::runtime_error("--" + std::string(flag.name) + ": " + fault) {}
};

namespace detail {

// How a Value is declared to the host, and made from the texts that the host has checked.
template <typename Value>
struct FlagTraits {
  static constexpr bool kIsRepeated = false;
  static constexpr std::int32_t kType = [] {
    if (std::same_as<Value, bool>) return RUNBOARD_FLAG_SWITCH;
    if (std::same_as<Value, std::int64_t>) return RUNBOARD_FLAG_INTEGER;
    if (std::same_as<Value, double>) return RUNBOARD_FLAG_NUMBER;
    if (std::same_as<Value, std::filesystem::path>) return RUNBOARD_FLAG_PATH;
    return RUNBOARD_FLAG_TEXT;
  }();

  static Value from(const std::vector<std::string_view>& texts) {
    if (texts.empty()) return Value{};
    if constexpr (kType == RUNBOARD_FLAG_SWITCH) {
      return texts.back() == "true";
    } else if constexpr (kType == RUNBOARD_FLAG_INTEGER || kType == RUNBOARD_FLAG_NUMBER) {
      return parse_number<Value>(texts.back()).value_or(0);
    } else {
      static_assert(std::constructible_from<Value, std::string_view>, "see Flag for the types that a flag can have");
      return Value(texts.back());
    }
  }
};

template <typename Value>
struct FlagTraits<std::optional<Value>> : FlagTraits<Value> {
  static std::optional<Value> from(const std::vector<std::string_view>& texts) {
    return texts.empty() ? std::nullopt : std::optional(FlagTraits<Value>::from(texts));
  }
};

template <typename Value>
struct FlagTraits<std::vector<Value>> : FlagTraits<Value> {
  static constexpr bool kIsRepeated = true;

  static std::vector<Value> from(const std::vector<std::string_view>& texts) {
    std::vector<Value> values;
    values.reserve(texts.size());
    for (const auto text : texts) values.push_back(FlagTraits<Value>::from({text}));
    return values;
  }
};

}  // namespace detail

template <typename Value>
[[nodiscard]] constexpr runboard_flag declare(const Flag<Value>& flag) {
  return {.name = flag.name,
          .default_value = flag.default_value,
          .help = flag.help,
          .type = detail::FlagTraits<Value>::kType,
          .is_repeated = detail::FlagTraits<Value>::kIsRepeated};
}

}  // namespace runboard
