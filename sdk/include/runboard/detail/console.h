// What the commands that print findings share.
#pragma once

#include <cerrno>
#include <cstdio>
#include <string>
#include <string_view>
#include <system_error>

#include "runboard/annotations.h"
#include "runboard/detail/format.h"
#include "runboard/http.h"

namespace runboard::detail {

inline constexpr int kExitCodeIfSerious = 3;

// To stdout, at once. Throws std::system_error.
inline void print(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() && std::fflush(stdout) == 0) return;
  throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

// By the parameter `format`. Throws BadRequest.
[[nodiscard]] inline bool wants_json(const Request& request) {
  const auto format = request.param("format").value_or("text");
  if (format != "text" && format != "json")
    throw BadRequest("the format must be text or json, not " + in_quotes(format));
  return format == "json";
}

[[nodiscard]] inline std::string line_of(std::string_view label, std::string_view job, std::string_view text) {
  std::string line(label);
  line.resize(std::string_view("finished  ").size(), ' ');
  return line + printable(job) + ": " + printable(text) + '\n';
}

[[nodiscard]] inline std::string line_of(const JobAnnotation& finding) {
  return line_of(name_of(finding.severity), finding.attempt, finding.text);
}

}  // namespace runboard::detail
