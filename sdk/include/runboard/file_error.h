// Why a file cannot be read.
#pragma once

#include <stdexcept>
#include <string>
#include <system_error>

namespace runboard {

// A failure that has better words than its code.
class FileError : public std::system_error {
 public:
  FileError(std::errc code, const std::string& path, const std::string& reason)
      : std::system_error(std::make_error_code(code)),
        reason_(reason),
        message_("cannot read " + path + ": " + reason) {}

  [[nodiscard]] const char* what() const noexcept override { return message_.what(); }
  [[nodiscard]] const char* reason() const { return reason_.what(); }

 private:
  // As exceptions, since those are copied without throwing.
  std::runtime_error reason_;
  std::runtime_error message_;
};

// See detail/confinement.h. A request that ends with it gets 403.
struct OutOfBounds : FileError {
  explicit OutOfBounds(const std::string& path)
      : FileError(
            std::errc::permission_denied, path,
            "it leads out of the log directory, to a file that is no log and no part of a run; copy the file in") {}
};

// Runs `read`, which opens a File, and runs it again if the file has turned out to be of another size than was listed.
auto with_real_size(const auto& read) {
  try {
    return read();
  } catch (const FileError& error) {
    if (error.code() != std::errc::resource_unavailable_try_again) throw;
    return read();
  }
}

// Why a File failed, without its path.
[[nodiscard]] inline std::string reason_of(const std::system_error& error) {
  const auto* worded = dynamic_cast<const FileError*>(&error);
  return worded != nullptr ? worded->reason() : error.code().message();
}

}  // namespace runboard
