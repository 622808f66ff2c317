// Waiting for something that another process does.
#pragma once

#include <chrono>
#include <stdexcept>
#include <string>
#include <thread>

namespace runboard::testing {

// Long enough for a crowded machine. A test that passes never waits this long.
inline constexpr std::chrono::seconds kPatience{30};

// Returns as soon as `holds()`. Throws "gave up waiting for WHAT" if it never does.
void wait_until(const std::string& what, const auto& holds) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("gave up waiting for " + what);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace runboard::testing
