// Reading files that may shrink, vanish or be replaced at any moment: by pread, and never through a mapping.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <span>
#include <string>
#include <utility>

namespace runboard::host {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }

  // A path by which this process and its children can open the file again, even if it has no name.
  [[nodiscard]] std::string path() const;

 private:
  int number_;
};

// Differs after any change to a file, as far as the file system tells.
struct FileStamp {
  static FileStamp of(const struct stat& status);
  bool operator==(const FileStamp&) const = default;

  std::uint64_t size = 0;
  std::uint64_t inode = 0;
  std::int64_t modified_ns = 0;
  std::int64_t changed_ns = 0;
};

// Every method throws std::system_error, with a message that names the path.
class File {
 public:
  explicit File(std::string path);

  [[nodiscard]] struct stat status() const;
  [[nodiscard]] FileStamp stamp() const;

  // Returns less than was asked for only at the end of the file.
  [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<char> into) const;
  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t length) const;

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  Descriptor descriptor_;
};

}  // namespace runboard::host
