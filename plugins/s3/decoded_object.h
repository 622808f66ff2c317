// An object that is stored with "Content-Encoding: gzip", as `gsutil cp -Z` does. No range of it can be asked for, and
// the listing gives its compressed size. So it is unpacked once, into a file that has no name.
#pragma once

#include <fcntl.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>

#include "runboard/file.h"

namespace runboard::s3 {

inline constexpr std::uint64_t kMaxDecodedBytes = std::uint64_t{16} << 30U;

struct DecodedObject {
  // Throws std::system_error.
  static Descriptor unnamed_file() {
    const auto folder = std::filesystem::temp_directory_path();
    Descriptor file(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
    if (file.get() >= 0) return file;
    throw std::system_error(errno, std::generic_category(),
                            "it is stored compressed, and cannot be unpacked into " + folder.string());
  }

  File file;
  std::string etag;
};

}  // namespace runboard::s3
