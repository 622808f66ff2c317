// Decides who gets in. docs/deploying.md gives the rules and their reasons. Any thread may call it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/flags/options.h"
#include "host/http/message.h"
#include "runboard/allowed_users.h"

namespace runboard::host {

// The token that the flags ask for: read from its file, or newly made. Empty for none. Throws StartupError.
[[nodiscard]] std::string token_for(const FlagValues& flags);

// Throws StartupError.
[[nodiscard]] AllowedUsers allowed_users(const FlagValues& flags);

class AccessGuard {
 public:
  // Admits everyone.
  AccessGuard() = default;
  // With `checks_host`, or with --allowed_hosts, a request must be addressed to a name that is known.
  // With `users`, it must come from one of them.
  AccessGuard(const Options& options, std::string token, bool checks_host, std::optional<AllowedUsers> users);

  // What to answer in place of the route: a refusal, or the redirect that sets the cookie.
  [[nodiscard]] std::optional<Response> intercept(const HttpRequest& request) const;

 private:
  [[nodiscard]] bool is_known_host(const std::string& name) const;
  [[nodiscard]] bool has_token(const HttpRequest& request) const;
  [[nodiscard]] std::optional<Response> sign_in(const HttpRequest& request) const;

  std::string token_;
  std::string cookie_name_;
  std::vector<std::string> known_hosts_;  // Globs. Empty if any will do.
  std::optional<AllowedUsers> users_;
};

// Throws HttpError if a page of another origin has made the request.
void refuse_other_sites(const HttpRequest& request);

}  // namespace runboard::host
