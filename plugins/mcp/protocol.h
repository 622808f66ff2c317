// The Model Context Protocol, for a server that has only tools. It speaks the revisions that begin with `initialize`,
// and those in which each request names its own.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "call.h"

namespace runboard::mcp {

inline constexpr const char* kVersion = "1.0";

class Protocol {
 public:
  explicit Protocol(Host host);

  // Takes one line, and returns the line that answers it, or nothing.
  [[nodiscard]] std::string answer(std::string_view line);
  [[nodiscard]] static std::string refusal_of_long_line();

 private:
  [[nodiscard]] std::string answer_message(const json::Value& message);
  void write_result(Json& json, std::string_view method, const json::Value& params);
  void write_call(Json& json, const json::Value& params) const;
  [[nodiscard]] std::string run(const Tool& tool, const json::Value& arguments) const;

  Host host_;
  std::vector<Tool> tools_;
  bool has_initialized_ = false;
};

}  // namespace runboard::mcp
