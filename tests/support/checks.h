// What nearly every test file needs.
#pragma once

#include <boost/test/unit_test.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/interop.h"
#include "runboard/testing/files.h"

namespace runboard::testing {

using Strings = std::vector<std::string>;
using Numbers = std::vector<double>;
using Steps = std::vector<std::int64_t>;

inline constexpr boost::test_tools::per_element kEach;

[[nodiscard]] inline std::filesystem::path source_path(const std::string& below) {
  return std::filesystem::path(RUNBOARD_SOURCE_DIR) / below;
}
[[nodiscard]] inline std::filesystem::path build_path(const std::string& below) {
  return std::filesystem::path(RUNBOARD_BUILD_DIR) / below;
}

// For BOOST_TEST. A failure shows both texts.
[[nodiscard]] inline boost::test_tools::predicate_result contains(std::string_view text, std::string_view part) {
  boost::test_tools::predicate_result result(text.find(part) != std::string_view::npos);
  result.message() << '"' << part << "\" is not in: " << text.substr(0, 2000);
  return result;
}

// The bytes of a file as PowerShell writes it: a byte order mark, then little-endian units.
[[nodiscard]] inline std::string as_utf16(std::u16string_view text) {
  std::string bytes = "\xFF\xFE";
  for (const char16_t unit : text) bytes += {static_cast<char>(unit & 0xFFU), static_cast<char>(unit >> 8U)};
  return bytes;
}

// The message of what `work` throws, or "nothing was thrown".
[[nodiscard]] std::string thrown_by(const auto& work) {
  try {
    work();
  } catch (...) {
    return current_exception_message();
  }
  return "nothing was thrown";
}

}  // namespace runboard::testing
