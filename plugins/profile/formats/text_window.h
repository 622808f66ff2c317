// A window that slides over a text file, which may be gzipped.
#pragma once

#include <zlib.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runboard/file.h"

namespace runboard::profile {

class TextWindow {
 public:
  static constexpr std::size_t kUsualReadAhead = std::size_t{256} * 1024;

  // Its first bytes tell whether it is gzipped, and not its name.
  explicit TextWindow(const File& file, std::size_t read_ahead = kUsualReadAhead);
  TextWindow(const TextWindow&) = delete;
  TextWindow& operator=(const TextWindow&) = delete;
  ~TextWindow();

  // At least `size` bytes, unless the text ends first. A NUL follows them. Valid until the next call.
  [[nodiscard]] std::string_view ahead(std::size_t size) {
    if (end_ - start_ < size && !has_ended_) fill(size);
    return std::string_view(buffer_).substr(start_, end_ - start_);
  }

  void skip(std::size_t size) {
    start_ += size;
    offset_ += size;
  }

  // In the text.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  [[nodiscard]] std::uint64_t file_bytes_read() const { return read_; }
  // Why the text ends early, if it does.
  [[nodiscard]] const std::optional<std::string>& fault() const { return fault_; }

 private:
  void fill(std::size_t size);
  // Returns less than was asked for only at the end.
  [[nodiscard]] std::size_t produce(std::span<char> into);
  [[nodiscard]] std::size_t inflate_into(std::span<char> into);

  const File* file_;
  std::size_t read_ahead_;
  std::uint64_t read_ = 0;
  std::uint64_t offset_ = 0;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  bool has_ended_ = false;
  std::optional<std::string> fault_;

  bool is_gzipped_;
  z_stream stream_{};
  std::string compressed_;
  std::uint64_t inflated_ = 0;
  bool is_between_members_ = false;
};

}  // namespace runboard::profile
