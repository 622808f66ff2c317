#include "export_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "runboard/text.h"

namespace runboard::scalars {
namespace {

constexpr std::size_t kLongestName = 200;  // File systems allow 255 bytes.

// One visible name that means nothing to a shell, on any system. Letters of other scripts are kept.
std::string plain_name(std::string_view text) {
  std::string name;
  while (!text.empty() && name.size() < kLongestName) {
    const auto length = std::max<std::size_t>(utf8_character_length(text), 1);
    const auto byte = static_cast<unsigned char>(text.front());
    const bool is_inner_sign = !name.empty() && (byte == '.' || byte == '-');
    const bool is_plain = length > 1 || (byte < 0x80 && std::isalnum(byte) != 0) || is_inner_sign;
    name += is_plain ? text.substr(0, length) : "_";
    text.remove_prefix(length);
  }
  return name.empty() ? "_" : name;
}

bool has_bytes(const Descriptor& folder, const std::string& name, std::string_view bytes) {
  const Descriptor file(::openat(folder.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  std::string found(bytes.size() + 1, '\0');
  return ::pread(file.get(), found.data(), found.size(), 0) == std::ssize(bytes) && found.starts_with(bytes);
}

}  // namespace

ExportFolder::ExportFolder(std::string path) : path_(std::move(path)) {
  std::error_code error;
  std::filesystem::create_directories(path_, error);
  if (error) throw std::system_error(error, "cannot make the folder " + path_);
  folder_ = Descriptor(::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder_.get() < 0) fail("");
}

void ExportFolder::fail(const std::string& name) const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + name + " in " + path_);
}

Descriptor ExportFolder::enter(const Descriptor& parent, const std::string& name) const {
  if (::mkdirat(parent.get(), name.c_str(), 0777) != 0 && errno != EEXIST) fail(name);
  Descriptor entered(::openat(parent.get(), name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (entered.get() < 0) fail(name + ", which must be a folder and no link,");
  return entered;
}

std::string ExportFolder::save(std::string_view run, std::string_view tag, const std::string& stem,
                               std::string_view extension, std::string_view bytes) const {
  const Descriptor folder = enter(enter(folder_, plain_name(run)), plain_name(tag));
  for (int copy = 1;; ++copy) {
    const auto name = stem + (copy > 1 ? "_copy" + std::to_string(copy) : "") + '.' + std::string(extension);
    auto path = plain_name(run) + '/' + plain_name(tag) + '/' + name;
    const Descriptor file(::openat(folder.get(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file.get() >= 0) {
      write_all(file, path_ + '/' + path, bytes);
      return path;
    }
    if (errno != EEXIST) fail(path);
    if (has_bytes(folder, name, bytes)) return path;
  }
}

}  // namespace runboard::scalars
