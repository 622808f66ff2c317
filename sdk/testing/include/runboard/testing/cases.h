// Just enough of a test framework for a plugin that wants no other. A case is a function that throws to fail.
#pragma once

#include <cstdlib>
#include <initializer_list>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "runboard/interop.h"

namespace runboard::testing {

void expect_equal(const auto& actual, const auto& expected) {
  if (actual == expected) return;
  std::ostringstream message;
  message << "expected " << expected << "\n  but got  " << actual;
  throw std::runtime_error(message.str());
}

inline void expect_contains(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return;
  throw std::runtime_error(std::string("expected ").append(part).append("\n  in       ").append(text));
}

// Runs every case, says how each went, and returns the exit code for main().
[[nodiscard]] inline int run_cases(std::initializer_list<std::pair<const char*, void (*)()>> cases) noexcept {
  int exit_code = EXIT_SUCCESS;
  for (const auto& [name, run] : cases) {
    try {
      run();
      std::cerr << "passed: " << name << '\n';
    } catch (...) {
      std::cerr << "FAILED: " << name << "\n  " << current_exception_message() << '\n';
      exit_code = EXIT_FAILURE;
    }
  }
  return exit_code;
}

}  // namespace runboard::testing
