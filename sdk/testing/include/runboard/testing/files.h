// Real files that clean up after themselves.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace runboard::testing {

class TemporaryDirectory {
 public:
  TemporaryDirectory() {
    auto pattern = (std::filesystem::temp_directory_path() / "runboard-test-XXXXXX").string();
    if (::mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category(), pattern);
    path_ = pattern;
  }
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& below) const { return path_ / below; }

 private:
  std::filesystem::path path_;
};

// Makes the folders above it too.
inline void write_file(const std::filesystem::path& path, std::string_view bytes,
                       std::ios::openmode mode = std::ios::trunc) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary | mode);
  if (!(file << bytes << std::flush)) throw std::runtime_error("cannot write " + path.string());
}

inline void append_file(const std::filesystem::path& path, std::string_view bytes) {
  write_file(path, bytes, std::ios::app);
}

// Empty if there is no such file.
[[nodiscard]] inline std::string read_file(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace runboard::testing
