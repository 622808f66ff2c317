// Appends events to a series of event files, and deletes the oldest to stay within a size. For one thread at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "runboard/file.h"

namespace runboard::debugger {

class PillFiles {
 public:
  struct Sizes {
    std::uint64_t file_bytes;   // A file that has reached it is followed by a new one.
    std::uint64_t total_bytes;  // Of the older files, when a new one begins.
  };

  PillFiles(std::filesystem::path folder, Sizes sizes) : folder_(std::move(folder)), sizes_(sizes) {}

  // Writes whole records, all or none. The first call begins a file. Throws std::system_error.
  void append(std::string_view records);

 private:
  [[nodiscard]] bool needs_new_file() const;
  // Returns the highest index that a file has had.
  std::uint64_t delete_oldest();
  void begin_file();

  std::filesystem::path folder_;
  Sizes sizes_;
  std::filesystem::path path_;
  Descriptor file_;
  std::uint64_t index_ = 0;
  std::uint64_t size_ = 0;
};

}  // namespace runboard::debugger
