// An object that is stored with "Content-Encoding: gzip", as `gsutil cp -Z` does. No range of it can be asked for, and
// the listing gives its compressed size. So it is unpacked once, into a file that has no name.
#pragma once

#include <cstdint>
#include <string>

#include "runboard/file.h"

namespace runboard::s3 {

inline constexpr std::uint64_t kMaxDecodedBytes = std::uint64_t{16} << 30U;

struct DecodedObject {
  File file;
  std::string etag;
};

}  // namespace runboard::s3
