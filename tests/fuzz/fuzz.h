// What the fuzzers share. Each program in this folder has the targets of the host, or of one plugin.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/path.h"

namespace runboard::fuzz {

using Strings = std::vector<std::string>;

struct Target {
  std::string name;
  // It may refuse its input with a std::runtime_error. Anything else that it throws is a finding.
  std::function<void(std::string_view input)> run;
  Strings seeds;  // None of which it may refuse.
};

// Each program defines it.
[[nodiscard]] std::vector<Target> targets();

// For what must hold of any input.
void require(bool holds, const char* what);

// Writes a file that lasts until the next of that name.
[[nodiscard]] Path scratch_file(const std::string& name, std::string_view bytes);

// The files below tests/fixtures whose path holds this text.
[[nodiscard]] Strings fixtures(std::string_view part_of_path);

// An input of several messages has a 16-bit length before each. So no checksum stands in the fuzzer's way.
[[nodiscard]] Strings messages_in(std::string_view input);
[[nodiscard]] std::string as_input(const Strings& messages);

[[nodiscard]] std::string as_records(const Strings& messages);
[[nodiscard]] Strings messages_of_records(std::string_view bytes);

}  // namespace runboard::fuzz
