#include "host/base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace runboard::host {

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

std::string Descriptor::path() const {
  return "/proc" / std::filesystem::read_symlink("/proc/self") / "fd" / std::to_string(number_);
}

FileStamp FileStamp::of(const struct stat& status) {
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
File::File(std::string path)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_.get() < 0) fail();
}

struct stat File::status() const {
  struct stat status{};
  if (::fstat(descriptor_.get(), &status) != 0) fail();
  return status;
}

FileStamp File::stamp() const { return FileStamp::of(status()); }

std::size_t File::read(std::uint64_t offset, std::span<char> into) const {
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

std::string File::read(std::uint64_t offset, std::size_t length) const {
  std::string bytes(length, '\0');
  bytes.resize(read(offset, std::span(bytes)));
  return bytes;
}

void File::fail() const { throw std::system_error(errno, std::generic_category(), "cannot read " + path_); }

}  // namespace runboard::host
