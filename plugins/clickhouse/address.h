// Where a database is, and how to log in.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace runboard::clickhouse {

struct Address {
  // Of clickhouse[s]://[USER@]HOST[:PORT][,HOST[:PORT]...]/DATABASE. Throws std::invalid_argument, whose message never
  // repeats the text, since a password may have been typed into it.
  [[nodiscard]] static Address parse(std::string_view url);

  // For the user to read. It has no account.
  [[nodiscard]] std::string location() const;

  bool uses_tls = false;
  std::vector<std::string> nodes{};  // Each is HOST:PORT.
  std::string database{};
  std::string user{};
  std::string password{};
  std::string ca_file{};
};

// Whether it can stand between backticks and between quotes in SQL.
[[nodiscard]] bool is_plain_name(std::string_view name);

}  // namespace runboard::clickhouse
