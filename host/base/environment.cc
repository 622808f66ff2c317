#include "host/base/environment.h"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "host/base/limits.h"
#include "host/platform/child_process.h"

namespace runboard::host {
namespace {

// An empty name means this user.
std::optional<std::string> home_of(const std::string& user) {
  if (auto home = environment_variable("HOME"); home && user.empty()) return home;
  passwd entry{};
  passwd* found = nullptr;
  std::string buffer(16 * kKiB, '\0');
  if (user.empty()) {
    ::getpwuid_r(::getuid(), &entry, buffer.data(), buffer.size(), &found);
  } else {
    ::getpwnam_r(user.c_str(), &entry, buffer.data(), buffer.size(), &found);
  }
  return found != nullptr ? std::optional<std::string>(found->pw_dir) : std::nullopt;
}

}  // namespace

std::string expand_home(std::string_view path) {
  if (!path.starts_with('~')) return std::string(path);
  const auto slash = std::min(path.find('/'), path.size());
  const auto home = home_of(std::string(path.substr(1, slash - 1)));
  return home ? *home + std::string(path.substr(slash)) : std::string(path);
}

std::optional<std::filesystem::path> user_directory(const char* variable, std::string_view fallback) {
  // The XDG specification has a relative value ignored.
  if (const auto value = environment_variable(variable); value && value->starts_with('/')) {
    return std::filesystem::path(*value) / "runboard";
  }
  const auto home = home_of("");
  return home ? std::optional(std::filesystem::path(*home) / fallback / "runboard") : std::nullopt;
}

std::filesystem::path installation_prefix() {
  return std::filesystem::read_symlink(kOwnProgram).parent_path().parent_path();
}

std::string_view version() { return RUNBOARD_VERSION; }

}  // namespace runboard::host
