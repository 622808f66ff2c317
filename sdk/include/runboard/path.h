// Names a file or folder in a log directory, whether that is on a disk or in a bucket. Get one from Host::path().
#pragma once

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <compare>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runboard/abi.h"
#include "runboard/detail/confinement.h"
#include "runboard/interop.h"

namespace runboard {

// Whether it starts with a scheme, as s3://bucket does.
[[nodiscard]] constexpr bool is_url(std::string_view text) {
  const auto end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.");
  return end != 0 && end != std::string_view::npos && text.substr(end).starts_with("://");
}

// Differs after any change to a file, as far as the file system tells.
struct FileStamp {
  static FileStamp of(const struct stat& status);
  static FileStamp of(const runboard_file& file);
  bool operator==(const FileStamp&) const = default;

  std::uint64_t size = 0;
  std::uint64_t inode = 0;  // Always 0 for a URL.
  std::int64_t modified_ns = 0;
  std::uint64_t revision = 0;  // On a disk, the time of its last change of any kind.
};

struct FolderEntry {
  std::string name;
  bool is_folder;  // Or else a regular file. A link counts as what it leads to.
  bool is_link;
};

class Path {
 public:
  Path() = default;
  explicit Path(std::string local) : text_(std::move(local)) {}
  Path(std::string text, const runboard_files& files, Confinement confinement = {})
      : text_(std::move(text)), files_(is_url(text_) ? &files : nullptr), confinement_(std::move(confinement)) {}

  bool operator==(const Path& other) const { return text_ == other.text_; }
  auto operator<=>(const Path& other) const { return text_ <=> other.text_; }

  [[nodiscard]] const std::string& text() const { return text_; }
  // What reads it. Null for a file on a disk.
  [[nodiscard]] const runboard_files* remote() const { return files_; }

  [[nodiscard]] std::string name() const { return text_.substr(text_.rfind('/') + 1); }
  // By its text alone. A root is its own parent.
  [[nodiscard]] Path parent() const;
  [[nodiscard]] Path operator/(std::string_view name) const;
  [[nodiscard]] Path with_suffix(std::string_view suffix) const { return beside(text_ + std::string(suffix)); }
  // Another path that is read in the same way, so a URL never leads to the disk.
  [[nodiscard]] Path beside(std::string text) const;

  // For the folder of a config that names other files. Paths made from it may lead into it, wherever it really lies,
  // and into no other run that is linked in.
  [[nodiscard]] Path as_only_run() const;
  [[nodiscard]] const Confinement& confinement() const { return confinement_; }

  // Nothing unless it is a regular file.
  [[nodiscard]] std::optional<FileStamp> stamp() const;
  // In no order, and empty if it cannot be listed. For a folder on a disk, `error` then gets the errno.
  [[nodiscard]] std::vector<FolderEntry> list(int* error = nullptr) const;

 private:
  [[nodiscard]] std::vector<FolderEntry> list_on_disk(int* error) const;

  std::string text_;
  const runboard_files* files_ = nullptr;
  Confinement confinement_;
};

inline FileStamp FileStamp::of(const struct stat& status) {
  // Unsigned, so that an absurd date wraps instead of overflowing.
  const auto nanoseconds = [](const timespec& time) {
    return (static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000U) + static_cast<std::uint64_t>(time.tv_nsec);
  };
  return {.size = static_cast<std::uint64_t>(status.st_size),
          .inode = status.st_ino,
          .modified_ns = static_cast<std::int64_t>(nanoseconds(status.st_mtim)),
          .revision = nanoseconds(status.st_ctim)};
}

inline FileStamp FileStamp::of(const runboard_file& file) {
  return {.size = file.size, .modified_ns = file.modified_ns, .revision = file.revision};
}

inline Path Path::parent() const {
  if (files_ == nullptr) return beside(std::filesystem::path(text_).parent_path());
  const auto slash = text_.rfind('/');
  return slash == text_.find("://") + 2 ? *this : beside(text_.substr(0, slash));
}

// A part of an object's name may be empty, so a URL always gets its slash.
inline Path Path::operator/(std::string_view name) const {
  const bool has_slash = files_ == nullptr && text_.ends_with('/');
  return with_suffix((has_slash ? "" : "/") + std::string(name));
}

inline Path Path::beside(std::string text) const {
  Path other(std::move(text));
  other.files_ = files_;
  other.confinement_ = confinement_;
  return other;
}

inline Path Path::as_only_run() const {
  Path run = *this;
  run.confinement_ = confinement_.with_only_run(text_);
  return run;
}

inline std::optional<FileStamp> Path::stamp() const {
  if (files_ != nullptr) {
    runboard_file file{};
    const bool is_listed = files_->stat(files_->self, str(text_), &file) == RUNBOARD_OK;
    return is_listed ? std::optional(FileStamp::of(file)) : std::nullopt;
  }
  struct stat status{};
  const bool is_file = ::stat(text_.c_str(), &status) == 0 && S_ISREG(status.st_mode);
  return is_file ? std::optional(FileStamp::of(status)) : std::nullopt;
}

inline std::vector<FolderEntry> Path::list(int* error) const {
  if (files_ == nullptr) return list_on_disk(error);
  std::vector<FolderEntry> entries;
  Visitor visitor([&](const runboard_file* file) {
    entries.push_back({.name = std::string(view(file->name)), .is_folder = file->is_folder != 0, .is_link = false});
  });
  files_->list(files_->self, str(text_), &decltype(visitor)::call, &visitor);
  visitor.rethrow();
  return entries;
}

inline std::vector<FolderEntry> Path::list_on_disk(int* error) const {
  std::vector<FolderEntry> entries;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(text_.c_str()), ::closedir);
  while (folder) {
    errno = 0;
    const dirent* entry = ::readdir(folder.get());  // NOLINT(concurrency-mt-unsafe): no other thread has this stream.
    if (entry == nullptr) break;
    std::string name = std::data(entry->d_name);
    // Most entries tell their type, and cost no call.
    struct stat status{};
    status.st_mode = DTTOIF(entry->d_type);
    if (entry->d_type == DT_UNKNOWN) ::fstatat(::dirfd(folder.get()), name.c_str(), &status, AT_SYMLINK_NOFOLLOW);
    const bool is_link = S_ISLNK(status.st_mode);
    if (is_link && ::fstatat(::dirfd(folder.get()), name.c_str(), &status, 0) != 0) {
      if (errno != EACCES) continue;
      status.st_mode = S_IFREG;  // So that opening it reports the cause.
    }
    if (name == "." || name == ".." || !(S_ISDIR(status.st_mode) || S_ISREG(status.st_mode))) continue;
    entries.push_back({.name = std::move(name), .is_folder = S_ISDIR(status.st_mode), .is_link = is_link});
  }
  if (error != nullptr) *error = errno;
  return entries;
}

}  // namespace runboard
