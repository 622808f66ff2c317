// Reading files that may shrink, vanish or be replaced at any moment: by pread, and never through a mapping.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <system_error>
#include <utility>

namespace runboard {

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

inline Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

inline std::string Descriptor::path() const {
  return "/proc" / std::filesystem::read_symlink("/proc/self") / "fd" / std::to_string(number_);
}

inline FileStamp FileStamp::of(const struct stat& status) {
  // Unsigned, so that an absurd date wraps instead of overflowing.
  const auto nanoseconds = [](const timespec& time) {
    return static_cast<std::int64_t>((static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000U) +
                                     static_cast<std::uint64_t>(time.tv_nsec));
  };
  return {.size = static_cast<std::uint64_t>(status.st_size),
          .inode = status.st_ino,
          .modified_ns = nanoseconds(status.st_mtim),
          .changed_ns = nanoseconds(status.st_ctim)};
}

// O_NONBLOCK: a pipe that has taken the file's place must not hang the caller.
inline File::File(std::string path)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_.get() < 0) fail();
}

inline struct stat File::status() const {
  struct stat status{};
  if (::fstat(descriptor_.get(), &status) != 0) fail();
  return status;
}

inline FileStamp File::stamp() const { return FileStamp::of(status()); }

inline std::size_t File::read(std::uint64_t offset, std::span<char> into) const {
  std::size_t done = 0;
  while (done < into.size()) {
    const auto rest = into.subspan(done);
    const auto count = ::pread(descriptor_.get(), rest.data(), rest.size(), static_cast<off_t>(offset + done));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail();
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return done;
}

inline std::string File::read(std::uint64_t offset, std::size_t length) const {
  std::string bytes(length, '\0');
  bytes.resize(read(offset, std::span(bytes)));
  return bytes;
}

inline void File::fail() const { throw std::system_error(errno, std::generic_category(), "cannot read " + path_); }

}  // namespace runboard
