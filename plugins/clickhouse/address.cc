#include "address.h"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <stdexcept>

#include "runboard/text.h"

namespace runboard::clickhouse {
namespace {

constexpr std::string_view kPlainScheme = "clickhouse://";
constexpr std::string_view kTlsScheme = "clickhouses://";
constexpr const char* kExpectedUrl = "expected clickhouse://HOST:PORT/DATABASE, or clickhouses:// for TLS";

bool consists_of(std::string_view text, std::string_view signs) {
  return !text.empty() && std::ranges::all_of(text, [&](char each) {
    return std::isalnum(static_cast<unsigned char>(each)) != 0 || signs.find(each) != std::string_view::npos;
  });
}

std::string with_port(std::string_view node, bool uses_tls) {
  if (!consists_of(node, "_-.:[]") || node.starts_with(':')) throw std::invalid_argument(kExpectedUrl);
  const auto colon = node.rfind(':');
  if (colon == std::string_view::npos || node.ends_with(']')) return std::string(node) + (uses_tls ? ":8443" : ":8123");
  if (parse_number<std::uint16_t>(node.substr(colon + 1)).value_or(0) == 0)
    throw std::invalid_argument("expected a port from 1 to 65535 after the host");
  return std::string(node);
}

}  // namespace

Address Address::parse(std::string_view url) {
  Address address{.uses_tls = url.starts_with(kTlsScheme)};
  if (!address.uses_tls && !url.starts_with(kPlainScheme)) throw std::invalid_argument(kExpectedUrl);
  url.remove_prefix((address.uses_tls ? kTlsScheme : kPlainScheme).size());
  const auto at = url.rfind('@');
  const auto account = at == std::string_view::npos ? "" : url.substr(0, at);
  if (account.find(':') != std::string_view::npos || url.find("password=") != std::string_view::npos) {
    throw std::invalid_argument(
        "a password in the URL would show in the list of processes; put it in $CLICKHOUSE_PASSWORD or "
        "--clickhouse_password_file");
  }
  address.user = percent_decoded(account);
  if (at != std::string_view::npos) url.remove_prefix(at + 1);

  const auto parts = split(url, '/');
  if (parts.size() != 2) throw std::invalid_argument(kExpectedUrl);
  for (const auto node : split(parts[0], ',')) address.nodes.push_back(with_port(node, address.uses_tls));
  if (address.nodes.empty()) throw std::invalid_argument(kExpectedUrl);
  if (!is_plain_name(parts[1])) throw std::invalid_argument("a database's name may have letters, digits, _ and -");
  address.database = parts[1];
  return address;
}

std::string Address::location() const {
  std::string text(uses_tls ? kTlsScheme : kPlainScheme);
  for (const std::string& node : nodes) text += node + ',';
  text.back() = '/';
  return text + database;
}

bool is_plain_name(std::string_view name) { return consists_of(name, "_-"); }

}  // namespace runboard::clickhouse
