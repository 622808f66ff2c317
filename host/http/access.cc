#include "host/http/access.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>
#include <netdb.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <memory>

#include "host/base/limits.h"
#include "host/base/log.h"
#include "host/base/startup_error.h"
#include "runboard/detail/crc32c.h"
#include "runboard/detail/environment.h"
#include "runboard/detail/secret_file.h"

namespace runboard::host {
namespace {

constexpr std::string_view kTokenParameter = "token=";

std::string make_token() {
  std::array<unsigned char, 24> bytes{};
  if (::getentropy(bytes.data(), bytes.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a token");
  }
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string read_token(const std::string& path) {
  const auto refusal = [&](std::string_view fault) {
    return StartupError(ExitCode::kUnusableFlags, fmt::format("--auth_token_file {} {}", path, fault));
  };
  std::string token;
  try {
    token = trim(detail::read_secret_file(path));
  } catch (const std::runtime_error& error) {
    throw refusal(error.what());
  }
  if (token.empty()) throw refusal("is empty; `openssl rand -hex 24` makes a token");
  if (token.size() > kMaxTokenBytes) throw refusal(fmt::format("is over the limit of {} bytes", kMaxTokenBytes));
  if (!std::ranges::all_of(token, [](char character) { return character > ' ' && character <= '~'; })) {
    throw refusal("must hold one word of ASCII, with no spaces");
  }
  std::error_code unknown;
  if ((std::filesystem::status(path, unknown).permissions() & std::filesystem::perms::others_read) !=
      std::filesystem::perms::none) {
    log_warning(fmt::format("other users may be able to read the token; try chmod 600 {}", path));
  }
  return token;
}

// It takes the same time wherever they differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
  std::size_t differences = given.size() ^ secret.size();
  for (std::size_t index = 0; index < given.size(); ++index) {
    differences |= static_cast<unsigned char>(given[index] ^ secret[index % secret.size()]);
  }
  return differences == 0;
}

// In lower case, and without a port, brackets or the root's dot.
std::string name_in(std::string_view authority) {
  authority = trim(authority);
  auto name = authority.starts_with('[') ? authority.substr(1, authority.find(']') - 1)
                                         : authority.substr(0, authority.find(':'));
  if (name.ends_with('.')) name.remove_suffix(1);
  return lower_case(name);
}

bool is_ip_address(const std::string& name) {
  in6_addr address{};
  return ::inet_pton(AF_INET, name.c_str(), &address) == 1 || ::inet_pton(AF_INET6, name.c_str(), &address) == 1;
}

// Asked only when needed, since the resolver may be slow.
const std::string& full_machine_name() {
  static const std::string name = [] {
    addrinfo hints{};
    hints.ai_flags = AI_CANONNAME;
    addrinfo* found = nullptr;
    if (::getaddrinfo(machine_name().c_str(), nullptr, &hints, &found) != 0) return std::string();
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owned(found, ::freeaddrinfo);
    return found->ai_canonname != nullptr ? name_in(found->ai_canonname) : "";
  }();
  return name;
}

Response unauthorized() {
  Response response = error_response(401,
                                     "this runboard needs its token: add ?token=TOKEN to the page's address once, or "
                                     "send the header Authorization: Bearer TOKEN");
  response.headers.emplace_back("WWW-Authenticate", R"(Bearer realm="runboard")");
  return response;
}

}  // namespace

std::string token_for(const FlagValues& flags) {
  if (flags.is_on("auth")) return make_token();
  // An empty value, as from an unset variable, must not leave the door open.
  const FlagValue* file = flags.find("auth_token_file");
  if (file != nullptr && file->text.empty())
    throw StartupError(ExitCode::kUnusableFlags, "--auth_token_file needs a file");
  return file != nullptr ? read_token(file->text) : "";
}

AllowedUsers allowed_users(const FlagValues& flags) {
  try {
    return AllowedUsers(flags.list(kAllowUsers.name));
  } catch (const std::invalid_argument& error) {
    throw StartupError(ExitCode::kUnusableFlags, error.what());
  }
}

// Browsers share cookies among the ports of a host, so each token has a cookie of its own.
AccessGuard::AccessGuard(const Options& options, std::string token, bool checks_host, std::optional<AllowedUsers> users)
    : token_(std::move(token)),
      cookie_name_(fmt::format("runboard-{:08x}=", crc32c(token_))),
      users_(std::move(users)) {
  for (const auto& list : options.flags.list("allowed_hosts")) {
    for (const auto entry : split(list, ',')) known_hosts_.push_back(name_in(entry));
  }
  if (known_hosts_.empty() && !checks_host) return;
  const auto machine = name_in(machine_name());
  known_hosts_.insert(known_hosts_.end(), {"localhost", "*.localhost", machine, machine.substr(0, machine.find('.'))});
  if (options.listen.host) known_hosts_.push_back(name_in(*options.listen.host));
}

std::optional<Response> AccessGuard::intercept(const HttpRequest& request) const {
  if (users_ && !users_->has(request.user)) {
    return error_response(403,
                          "this runboard answers only the user who started it; to let others in, start it with --auth, "
                          "or with --allow_users NAME,... or --allow_users all");
  }
  if (const auto name = name_in(header_of(request.headers, "host")); !is_known_host(name)) {
    return error_response(403,
                          fmt::format("runboard does not answer to the name \"{0}\", so that no web page can reach it "
                                      "under its own; if that is your proxy, start with --allowed_hosts {0}",
                                      name));
  }
  if (token_.empty()) return std::nullopt;
  if (auto signed_in = sign_in(request)) return signed_in;
  return has_token(request) ? std::nullopt : std::optional(unauthorized());
}

bool AccessGuard::is_known_host(const std::string& name) const {
  if (known_hosts_.empty() || name.empty() || is_ip_address(name)) return true;
  const auto fits = [&](const std::string& glob) { return ::fnmatch(glob.c_str(), name.c_str(), 0) == 0; };
  return std::ranges::any_of(known_hosts_, fits) ||
         (name.starts_with(name_in(machine_name()) + '.') && name == full_machine_name());
}

bool AccessGuard::has_token(const HttpRequest& request) const {
  constexpr std::string_view kBearer = "bearer ";
  const auto is_our_cookie = [this](std::string_view cookie) {
    return trim(cookie).starts_with(cookie_name_) &&
           is_same_secret(percent_decoded(trim(cookie).substr(cookie_name_.size())), token_);
  };
  return std::ranges::any_of(request.headers, [&](const auto& header) {
    const std::string_view value = header.second;
    if (header.first == "cookie") return std::ranges::any_of(split(value, ';'), is_our_cookie);
    return header.first == "authorization" && equals_ignoring_case(value.substr(0, kBearer.size()), kBearer) &&
           is_same_secret(trim(value.substr(kBearer.size())), token_);
  });
}

// The redirect takes the token out of the address bar. The cookie has no Path, so it is that of the page as the browser
// sees it, whatever a proxy has cut off. Hence only an address that ends in a slash signs in.
std::optional<Response> AccessGuard::sign_in(const HttpRequest& request) const {
  const std::string_view target = request.target;
  const auto mark = target.find('?');
  if (mark == std::string_view::npos || !target.substr(0, mark).ends_with('/')) return std::nullopt;
  auto query = split(target.substr(mark + 1), '&');
  const auto is_token = [this](std::string_view pair) {
    return pair.starts_with(kTokenParameter) &&
           is_same_secret(percent_decoded(pair.substr(kTokenParameter.size())), token_);
  };
  if (std::erase_if(query, is_token) == 0) return std::nullopt;
  Response response = redirect(303, fmt::format("./{}{}", query.empty() ? "" : "?", fmt::join(query, "&")));
  const bool is_secure = header_of(request.headers, "x-forwarded-proto").starts_with("https");
  response.headers.emplace_back("Set-Cookie", fmt::format("{}{}; HttpOnly; SameSite=Lax{}", cookie_name_,
                                                          percent_encoded(token_), is_secure ? "; Secure" : ""));
  response.headers.emplace_back("Cache-Control", "no-store");
  return response;
}

// Browsers send Sec-Fetch-Site only to localhost and over TLS. Elsewhere, Origin is compared with the address. A link
// or an image has no Origin either, but says what it accepts, and a link even brings the cookie along.
void refuse_other_sites(const HttpRequest& request) {
  const auto header = [&](std::string_view name) { return header_of(request.headers, name); };
  const auto is_ours = [&](std::string_view url) {
    const auto after_scheme = lower_case(url.substr(std::min(url.find("://"), url.size()))) + '/';
    return std::ranges::any_of(std::array{header("host"), header("x-forwarded-host")}, [&](std::string_view hosts) {
      return !hosts.empty() &&
             after_scheme.starts_with("://" + lower_case(trim(hosts.substr(0, hosts.find(',')))) + '/');
    });
  };
  const bool is_link_or_image =
      header("accept").starts_with("text/html,application/xhtml+xml") || header("accept").starts_with("image/");
  bool is_own = !is_link_or_image || is_ours(header("referer"));
  if (const auto origin = header("origin"); !origin.empty()) is_own = is_ours(origin);
  if (const auto site = header("sec-fetch-site"); !site.empty()) is_own = site == "same-origin" || site == "none";
  if (is_own) return;
  throw HttpError(403,
                  "a page of another site cannot use this route; use runboard's own page or a script, and have any "
                  "proxy pass on Host or X-Forwarded-Host");
}

}  // namespace runboard::host
