// Carries strings, callables and exceptions across the C ABI. For the SDK's own headers and for the host.
#pragma once

#include <algorithm>
#include <exception>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runboard/abi.h"

namespace runboard {

[[nodiscard]] constexpr std::string_view view(runboard_str text) { return {text.data, text.size}; }
[[nodiscard]] constexpr runboard_str str(std::string_view text) { return {.data = text.data(), .size = text.size()}; }

// The result points into `texts`.
[[nodiscard]] inline std::vector<runboard_pair> as_pairs(
    const std::vector<std::pair<std::string, std::string>>& texts) {
  std::vector<runboard_pair> pairs;
  pairs.reserve(texts.size());
  for (const auto& [name, value] : texts) pairs.push_back({.name = str(name), .value = str(value)});
  return pairs;
}

inline void set_error(runboard_error* error, std::string_view message) noexcept {
  const auto length = std::min(message.size(), std::size(error->text) - 1);
  *std::copy_n(message.begin(), length, std::begin(error->text)) = '\0';
}

// The message of the exception that is being handled. Call it only inside a catch block.
[[nodiscard]] inline std::string current_exception_message() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception that is not a std::exception";
  }
}

// Runs `work` on behalf of a C caller, who learns of an exception through `error`.
[[nodiscard]] runboard_status status_of(runboard_error* error, const auto& work) noexcept {
  try {
    return work();
  } catch (...) {
    set_error(error, current_exception_message());
    return RUNBOARD_FAILED;
  }
}

// What a C callee wrote, even if it forgot the NUL.
[[nodiscard]] inline std::string message_of(const runboard_error& error) {
  return {std::begin(error.text), std::ranges::find(error.text, '\0')};
}

// Lets a callable serve as a C visitor. If it throws, the walk stops, and rethrow() throws again on our side.
template <typename Callable>
class Visitor {
 public:
  explicit Visitor(Callable callable) : callable_(std::move(callable)) {}

  template <typename... Arguments>
  static runboard_status call(void* context, Arguments... arguments) noexcept {
    auto& self = *static_cast<Visitor*>(context);
    try {
      self.callable_(arguments...);
      return RUNBOARD_OK;
    } catch (...) {
      self.thrown_ = std::current_exception();
      return RUNBOARD_CANCELLED;
    }
  }

  void rethrow() const {
    if (thrown_) std::rethrow_exception(thrown_);
  }

 private:
  Callable callable_;
  std::exception_ptr thrown_;
};

}  // namespace runboard
