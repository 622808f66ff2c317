// Owns a file descriptor, and writes through one.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace runboard {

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
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  [[nodiscard]] int get() const { return number_; }

  // A path by which this process and its children can open the file again, even if it has no name.
  [[nodiscard]] std::string path() const {
    return "/proc" / std::filesystem::read_symlink("/proc/self") / "fd" / std::to_string(number_);
  }

 private:
  int number_;
};

// For writing. It vanishes with its last descriptor. Throws std::system_error.
[[nodiscard]] inline Descriptor unnamed_temporary_file() {
  const auto folder = std::filesystem::temp_directory_path();
  Descriptor file(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  if (file.get() >= 0) return file;
  throw std::system_error(errno, std::generic_category(), "cannot make a temporary file in " + folder.string());
}

// Throws std::system_error, which names `path`.
inline void write_all(const Descriptor& file, const std::filesystem::path& path, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto count = ::write(file.get(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR)
      throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

}  // namespace runboard
