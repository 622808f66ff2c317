// A small file of the user's that must survive a crash, and that several processes may share.
#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "runboard/file.h"

namespace runboard::detail {

// Every method throws std::system_error, which names the path.
class DurableFile {
 public:
  enum class Wait : std::uint8_t { kNo, kYes };

  explicit DurableFile(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // Nothing if there is no such file.
  [[nodiscard]] std::optional<std::string> read() const {
    if (!std::filesystem::exists(path_)) return std::nullopt;
    const File file(path_.string());
    return file.read(0, file.stamp().size);
  }

  // The right to replace the file, for as long as the result lives. Nothing if another has it. It makes the folder.
  [[nodiscard]] std::optional<Descriptor> lock(Wait wait) const {
    std::filesystem::create_directories(path_.parent_path());
    const auto name = path_.string() + ".lock";
    Descriptor file(::open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, kForAll));
    if (file.get() < 0) fail(name);
    if (::flock(file.get(), LOCK_EX | (wait == Wait::kYes ? 0 : LOCK_NB)) == 0) return file;
    if (errno != EWOULDBLOCK) fail(name);
    return std::nullopt;
  }

  // It needs the lock. Whenever the process or the machine dies, the file is whole: the old one or the new. It keeps
  // its permissions, and a new one gets `mode`, less the umask.
  void replace(std::string_view bytes, mode_t mode) const {
    const auto target = std::filesystem::weakly_canonical(path_);
    const auto draft = target.string() + ".new";
    ::unlink(draft.c_str());
    const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (file.get() < 0) fail(draft);
    if (struct stat old{}; ::stat(target.c_str(), &old) == 0) ::fchmod(file.get(), old.st_mode);
    write_all(file, draft, bytes);
    if (::fsync(file.get()) != 0 || ::rename(draft.c_str(), target.c_str()) != 0) fail(target);
  }

  static constexpr mode_t kForOwner = 0600;
  static constexpr mode_t kForAll = 0666;

 private:
  [[noreturn]] static void fail(const std::string& name) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + name);
  }

  std::filesystem::path path_;
};

}  // namespace runboard::detail
