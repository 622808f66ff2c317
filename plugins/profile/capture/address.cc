#include "capture/address.h"

#include <algorithm>

#include "runboard/text.h"

namespace runboard::profile {
namespace {

bool is_made_of(std::string_view text, std::string_view characters) {
  return !text.empty() && text.size() <= kMaxNameLength &&
         lower_case(text).find_first_not_of(characters) == std::string::npos;
}

bool is_ipv6(std::string_view host) {
  return host.starts_with('[') && host.ends_with(']') &&
         is_made_of(host.substr(1, host.size() - 2), "0123456789abcdef:.");
}

}  // namespace

bool is_plain_name(std::string_view name) { return is_made_of(name, "abcdefghijklmnopqrstuvwxyz0123456789.-_"); }

std::optional<Address> Address::parse(std::string_view text, std::optional<std::uint16_t> default_port) {
  constexpr std::string_view kScheme = "grpc://";
  text = trim(text);
  if (text.starts_with(kScheme)) text.remove_prefix(kScheme.size());
  const auto colon = text.ends_with(']') ? std::string_view::npos : text.rfind(':');
  const auto host = text.substr(0, colon);
  const auto port =
      colon == std::string_view::npos ? default_port : parse_number<std::uint16_t>(text.substr(colon + 1));
  if (!port || *port == 0 || !(is_plain_name(host) || is_ipv6(host))) return std::nullopt;
  return Address{.host = std::string(host), .port = *port};
}

// A * never spans a dot, or 10.0.0.* would admit 10.0.0.example.com.
bool Address::matches(std::string_view pattern) const {
  const auto fits = [](std::string_view wanted, std::string_view part) { return wanted == "*" || wanted == part; };
  const auto colon = pattern.rfind(':');
  const auto name = lower_case(host);
  const bool is_numeric = is_made_of(pattern.substr(0, colon), "0123456789.*") && !pattern.starts_with("*:");
  return fits(pattern.substr(colon + 1), std::to_string(port)) && (!is_numeric || is_made_of(name, "0123456789.")) &&
         std::ranges::equal(split(pattern.substr(0, colon), '.'), split(name, '.'), fits);
}

std::string Address::file_stem() const {
  auto stem = text();
  std::erase_if(stem, [](char character) { return character == '[' || character == ']'; });
  std::ranges::replace(stem, ':', '_');
  return stem;
}

}  // namespace runboard::profile
