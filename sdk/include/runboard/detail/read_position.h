// How far a growing file has been read, and whether what was read is still there. The host follows every log with
// this, and so can a plugin that reads files of its own.
#pragma once

#include <algorithm>
#include <cstdint>

#include "runboard/detail/crc32c.h"
#include "runboard/file.h"

namespace runboard {

// A checksum of some bytes that have been read, to notice if they change.
struct FileSample {
  static FileSample take(const File& file, std::uint64_t offset, std::uint64_t length) {
    const auto bytes = file.read(offset, length);
    return {.offset = offset, .length = bytes.size(), .checksum = crc32c(bytes)};
  }

  bool operator==(const FileSample&) const = default;
  [[nodiscard]] bool is_still_in(const File& file) const { return take(file, offset, length) == *this; }

  std::uint64_t offset = 0;
  std::uint64_t length = 0;
  std::uint64_t checksum = 0;
};

// Its methods throw what File does.
struct ReadPosition {
  static constexpr std::uint64_t kSampleBytes = 4096;
  // Sync tools replace a growing file again and again, so a larger one is trusted on its samples.
  static constexpr std::uint64_t kMaxRereadBytes = std::uint64_t{64} << 20U;

  // Whether reading can go on in a file that has the stamp `now`. If not, read it from its start.
  [[nodiscard]] bool can_go_on(const File& file, const FileStamp& now) const {
    if (offset == 0 || now == stamp) return true;
    // A file that was whole, and has changed without growing, was edited or replaced.
    if (now.size < offset || (now.size == offset && stamp.size == offset)) return false;
    if (now.inode != stamp.inode && offset <= kMaxRereadBytes) return false;
    return has_same_samples(file);
  }

  [[nodiscard]] bool has_same_samples(const File& file) const {
    return head.is_still_in(file) && last_read.is_still_in(file);
  }

  void move_to(const File& file, std::uint64_t new_offset) {
    if (new_offset == offset) return;
    offset = new_offset;
    const auto length = std::min(offset, kSampleBytes);
    if (head.length < length) head = FileSample::take(file, 0, length);
    last_read = FileSample::take(file, offset - length, length);
  }

  FileStamp stamp;  // Set it before each reading.
  std::uint64_t offset = 0;
  FileSample head;
  FileSample last_read;
};

}  // namespace runboard
