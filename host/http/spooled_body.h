// A large answer waits in memory while few do, and otherwise in a file that has no name. So slow clients cannot fill
// the memory, however a plugin makes its answers.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

#include "runboard/file.h"

namespace runboard::host {

class SpooledBody {
 public:
  explicit SpooledBody(std::string bytes);
  SpooledBody(const SpooledBody&) = delete;
  SpooledBody& operator=(const SpooledBody&) = delete;
  ~SpooledBody();

  // Throws std::system_error.
  [[nodiscard]] std::string next_part();
  [[nodiscard]] bool is_at_end() const { return offset_ == size_; }

 private:
  static inline std::atomic<std::uint64_t> bytes_in_memory_ = 0;

  std::string bytes_;
  std::optional<File> file_;
  std::uint64_t size_;
  std::uint64_t offset_ = 0;
};

}  // namespace runboard::host
