// Reading files that may shrink, vanish or be replaced at any moment: by pread, and never through a mapping.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <system_error>
#include <utility>

#include "runboard/detail/file_descriptor.h"
#include "runboard/detail/remote_file.h"
#include "runboard/file_error.h"
#include "runboard/path.h"

namespace runboard {

// Any thread may read. Every method throws std::system_error, with a message that names the path.
class File {
 public:
  // Tells from its contents whether a file is of the kind that is wanted.
  using Proof = bool (*)(const File&);

  // If the path leads out of its confinement, the file must pass `proof`. Otherwise this throws OutOfBounds.
  explicit File(const Path& path, Proof proof = nullptr);
  explicit File(std::string local) : File(Path(std::move(local))) {}

  [[nodiscard]] bool is_remote() const { return remote_ != nullptr; }
  // Only of a file on a disk.
  [[nodiscard]] struct stat status() const;
  // Likewise. Where it lies, with every link resolved.
  [[nodiscard]] std::filesystem::path real_path() const { return std::filesystem::read_symlink(descriptor_.path()); }
  [[nodiscard]] FileStamp stamp() const { return remote_ ? remote_->stamp() : FileStamp::of(status()); }

  // Returns less than was asked for only at the end of the file.
  [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<char> into) const;
  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t length) const;

  // Says what will be read next, so that a remote file fetches it in one go.
  void prefetch(std::uint64_t offset, std::uint64_t length) const {
    if (remote_) remote_->prefetch(offset, length);
  }

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  Descriptor descriptor_;
  std::unique_ptr<RemoteFile> remote_;
};

inline File::File(const Path& path, Proof proof) : path_(path.text()) {
  if (path.remote() != nullptr) {
    remote_ = std::make_unique<RemoteFile>(path);
    return;
  }
  // O_NONBLOCK: a pipe that has taken the file's place must not hang the caller.
  descriptor_ = Descriptor(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (descriptor_.get() < 0) fail();
  // The open file is judged, and not its path, so that a link cannot be swapped in between.
  const Confinement& confinement = path.confinement();
  if (confinement.allows_all() || confinement.allows(path_, real_path())) return;
  if (proof == nullptr || !proof(*this)) throw OutOfBounds(path_);
}

inline struct stat File::status() const {
  struct stat status{};
  if (::fstat(descriptor_.get(), &status) != 0) fail();
  return status;
}

inline std::size_t File::read(std::uint64_t offset, std::span<char> into) const {
  if (remote_) return remote_->read(offset, into);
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
