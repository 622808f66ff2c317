// Reads a token or a password.
#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <system_error>

#include "runboard/detail/decoded_text.h"

namespace runboard::detail {

// By a stream, so that it may be a pipe. Throws std::runtime_error, whose words follow the file's name.
[[nodiscard]] inline std::string read_secret_file(const std::filesystem::path& path) {
  constexpr std::size_t kMaxBytes = 4096;
  std::string bytes(kMaxBytes + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.is_open() || file.read(bytes.data(), std::ssize(bytes)).bad())
    throw std::runtime_error("cannot be read: " + std::generic_category().message(errno));
  if (!file.eof()) throw std::runtime_error("is over the limit of 4 KiB");
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return decoded_text(bytes);
}

}  // namespace runboard::detail
