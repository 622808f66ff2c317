// Writing to a disk that may be full or read-only. Each function throws std::system_error, which names the path.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string_view>
#include <system_error>

#include "runboard/file.h"

namespace runboard::debugger {

[[noreturn]] inline void fail_to_write(const std::filesystem::path& path, int error = errno) {
  throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
}

// Makes its folder too. It never opens a file that exists, so it follows no link.
[[nodiscard]] inline Descriptor create_file(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  if (error) fail_to_write(path.parent_path(), error.value());
  Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666));
  if (file.get() < 0) fail_to_write(path);
  return file;
}

// Whenever the process dies, the file is whole: the old one or the new.
inline void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  const std::filesystem::path draft = path.string() + ".new";
  ::unlink(draft.c_str());
  write_all(create_file(draft), path, bytes);
  if (::rename(draft.c_str(), path.c_str()) != 0) fail_to_write(path);
}

}  // namespace runboard::debugger
