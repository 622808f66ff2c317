#include "host/modules/trust.h"

#include <fmt/format.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/base/limits.h"
#include "host/modules/refusal.h"
#include "host/platform/child_process.h"

namespace runboard::host {
namespace {

namespace fs = std::filesystem;
using Status = struct stat;

Status status_of(const fs::path& path) {
  Status status{};
  if (::stat(path.c_str(), &status) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot read " + path.string());
  return status;
}

// Many systems give each user a group of their own, and then let that group write all new files.
bool is_own_group(gid_t id) {
  passwd user{};
  group team{};
  passwd* found_user = nullptr;
  group* found_team = nullptr;
  std::string user_texts(16 * kKiB, '\0');
  std::string team_texts(16 * kKiB, '\0');
  ::getpwuid_r(::geteuid(), &user, user_texts.data(), user_texts.size(), &found_user);
  ::getgrgid_r(id, &team, team_texts.data(), team_texts.size(), &found_team);
  return found_user != nullptr && found_team != nullptr && user.pw_gid == id &&
         std::string_view(user.pw_name) == team.gr_name && *team.gr_mem == nullptr;
}

void check(const Status& status, const fs::path& path) {
  const Status program = status_of(kOwnProgram);
  if ((program.st_mode & S_IWOTH) != 0) return;  // As on a file system without permissions.
  if (status.st_uid != ::geteuid() && status.st_uid != 0 && status.st_uid != program.st_uid) {
    throw Refusal(
        fmt::format("{} belongs to another user, who could change it; load a copy of your own", path.string()));
  }
  // In a sticky folder, such as /tmp, only a file's owner can replace it.
  if (S_ISDIR(status.st_mode) && (status.st_mode & S_ISVTX) != 0) return;
  const bool shares_program_group = (program.st_mode & S_IWGRP) != 0 && program.st_gid == status.st_gid;
  const bool group_can_write = (status.st_mode & S_IWGRP) != 0 && !shares_program_group && !is_own_group(status.st_gid);
  if ((status.st_mode & S_IWOTH) != 0 || group_can_write) {
    throw Refusal(fmt::format("other users can write {0}; run chmod go-w {0}", path.string()));
  }
}

}  // namespace

void check_nobody_else_can_write(const File& file, const fs::path& path) {
  check(file.status(), path);
  for (const auto& folder : {path.parent_path(), fs::canonical(path).parent_path()}) check(status_of(folder), folder);
}

}  // namespace runboard::host
