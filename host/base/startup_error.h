// A reason not to start, with the exit code that TensorBoard gives for its kind.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace runboard::host {

enum class ExitCode : std::uint8_t {
  kSuccess = 0,
  kUnusableFlags = 1,  // Each flag could be read, but something is missing or at odds.
  kUnreadableFlag = 2,
  kCannotListen = 255,
};

class StartupError : public std::runtime_error {
 public:
  StartupError(ExitCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

}  // namespace runboard::host
