// Which users of this machine may use a loopback port: the one who runs runboard, root, and those in --allow_users.
#pragma once

#include <pwd.h>
#include <unistd.h>

#include <array>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "runboard/flag.h"
#include "runboard/text.h"

namespace runboard {

// The host's own flag, which a plugin may read.
inline constexpr Flag<std::vector<std::string>> kAllowUsers{
    .name = "allow_users", .default_value = nullptr, .help = ""};

class AllowedUsers {
 public:
  AllowedUsers() = default;

  // Each list has names or numbers between commas, or "all". Throws std::invalid_argument.
  explicit AllowedUsers(std::span<const std::string> lists) {
    for (const auto& list : lists) {
      for (const auto entry : split(list, ',')) add(std::string(trim(entry)));
    }
  }

  [[nodiscard]] bool has_everyone() const { return has_everyone_; }
  [[nodiscard]] bool has(std::optional<uid_t> user) const { return has_everyone_ || (user && users_.contains(*user)); }

 private:
  void add(const std::string& name) {
    if (name == "all") {
      has_everyone_ = true;
      return;
    }
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 16384> texts{};
    ::getpwnam_r(name.c_str(), &entry, texts.data(), texts.size(), &found);
    const auto user = found != nullptr ? found->pw_uid : parse_number<uid_t>(name);
    if (!user) throw std::invalid_argument("--allow_users names \"" + name + "\", who is no user here");
    users_.insert(*user);
  }

  std::set<uid_t> users_{0, ::geteuid()};
  bool has_everyone_ = false;
};

}  // namespace runboard
