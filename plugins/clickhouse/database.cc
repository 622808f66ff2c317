#include "database.h"

#include <algorithm>
#include <array>
#include <map>

#include "runboard/detail/backoff.h"
#include "runboard/detail/format.h"
#include "runboard/text.h"

namespace runboard::clickhouse {
namespace {

// ClickHouse's codes for: an unknown column, table, syntax or database; a read-only account; an unknown cluster; a
// wrong account, password or address; a missing grant; a failed login; a setting that is fixed; an unknown cluster.
constexpr std::array kLastingCodes{16, 47, 60, 62, 81, 164, 170, 192, 193, 194, 195, 452, 497, 516, 701};
constexpr std::array kLoginCodes{192, 193, 194, 516};
constexpr std::array kShardCodes{32, 209, 210, 279};
constexpr std::size_t kMostBytesOfMessage = 400;

struct Setting {
  static void fields(auto& self, const auto& visit) {
    visit("name", self.name);
    visit("value", self.value);
  }

  std::string name;
  std::string value;
};

// With other values, an answer could lack rows, or an insert be confirmed before it is stored.
std::map<std::string, std::string> required_settings(Database::Access access) {
  std::map<std::string, std::string> required{
      {"skip_unavailable_shards", "0"}, {"limit", "0"}, {"offset", "0"}, {"use_query_cache", "0"}};
  for (const std::string kind : {"read", "result", "timeout", "group_by", "sort", "set", "transfer"}) {
    required[kind + "_overflow_mode"] = "throw";
    required[kind + "_overflow_mode_leaf"] = "throw";
  }
  if (access == Database::Access::kWrite) {
    for (const char* name : {"insert_distributed_sync", "distributed_foreground_insert", "wait_for_async_insert"})
      required[name] = "1";
  }
  return required;
}

struct ServerMessage {
  // After status 200, rows may come before it.
  static ServerMessage in(std::string_view body) {
    constexpr std::string_view kCode = "Code: ", kCause = "Exception: ", kLog = "Log: ";
    const auto start = body.find(kCode);
    if (start == std::string_view::npos || body.find(kCause, start) == std::string_view::npos) return {};
    body.remove_prefix(start + kCode.size());
    const auto code = parse_number<int>(body.substr(0, body.find_first_of(",."))).value_or(0);
    // A shard's failure is wrapped in that of the query, and the innermost says most.
    body.remove_prefix(body.rfind(kCause) + kCause.size());
    if (const auto log = body.find(kLog); log != std::string_view::npos) body = trim(body.substr(log + kLog.size()));
    body = body.substr(0, std::min({body.find(", e.what()"), body.find(" (version "), body.find('\n')}));
    while (body.ends_with('.')) body.remove_suffix(1);
    return {.code = code, .text = detail::printable(detail::shortened(body, kMostBytesOfMessage))};
  }

  [[nodiscard]] bool is_among(const auto& codes) const { return std::ranges::count(codes, code) != 0; }

  int code = 0;
  std::string text{};
};

DatabaseError error_of(const HttpAnswer& answer, const std::string& node) {
  const auto message = ServerMessage::in(answer.body);
  if (message.is_among(kLoginCodes)) {
    return {node +
                " refuses the account or its password; give USER@ before the host, and the password in "
                "$CLICKHOUSE_PASSWORD or --clickhouse_password_file",
            true};
  }
  if (message.text.starts_with("There is no table")) return {"a shard lacks a table: " + message.text, true};
  if (message.is_among(kShardCodes)) return {"a shard does not answer: " + message.text, false};
  if (message.code != 0) return {node + " says: " + message.text, message.is_among(kLastingCodes)};
  if (!answer.fault.empty()) return {node + " does not answer: " + answer.fault, answer.is_fault_lasting};
  if (answer.status == 200) return {"the answer of " + node + " is cut short, or is not ClickHouse's", false};
  const bool may_pass = answer.status >= 500 || answer.status == 408 || answer.status == 429;
  return {node + " answers with status " + std::to_string(answer.status) +
              (may_pass ? "" : "; give the port of ClickHouse's HTTP interface, which is usually 8123"),
          !may_pass};
}

}  // namespace

void Database::expect_nothing(std::string_view body) {
  if (!trim(body).empty()) throw MalformedRows();
}

void Database::run(const Statement& statement, const Parse& parse) {
  detail::Backoff backoff(std::chrono::milliseconds(250), std::chrono::seconds(8));
  for (const auto began = std::chrono::steady_clock::now();;) {
    try {
      run_once(statement, settings(), parse);
      return;
    } catch (const DatabaseError& error) {
      if (error.is_lasting || !policy_.wait_to_retry) throw;
      const bool tries_again = policy_.wait_to_retry(error, std::chrono::steady_clock::now() - began, backoff.next());
      if (!tries_again) throw;
    }
  }
}

void Database::run_once(const Statement& statement, const std::string& settings, const Parse& parse) {
  // With wait_end_of_query the server holds its answer back, so that an error still gets a status of its own.
  auto parameters = "wait_end_of_query=1" + settings;
  if (!statement.rows.empty()) parameters += "&query=" + percent_encoded(statement.sql);
  const std::string_view body = statement.rows.empty() ? statement.sql : statement.rows;
  const auto first = statement.node.value_or(usual_node_);
  for (std::size_t tried = 1;; ++tried) {
    const auto node = (first + tried - 1) % address_.nodes.size();
    const HttpAnswer answer = client_.post(address_.nodes[node], parameters, body, statement.patience);
    if (answer.status == 0 && !statement.node && tried < address_.nodes.size()) continue;
    if (answer.status != 0 && !statement.node) usual_node_ = node;
    if (answer.status != 200 || !answer.fault.empty()) throw error_of(answer, address_.nodes[node]);
    try {
      parse(answer.body);
      return;
    } catch (const MalformedRows&) {
      throw error_of(answer, address_.nodes[node]);
    }
  }
}

// A read-only account may name no setting at all, and servers of different ages know different ones. So only those are
// sent that the account has and that differ.
std::string Database::settings() {
  const std::scoped_lock lock(mutex_);
  if (settings_) return *settings_;
  std::vector<Setting> all;
  run_once({.sql = select_statement<Setting>("system.settings")}, "",
           [&](std::string_view body) { all = parse_marked_rows<Setting>(body); });
  const auto required = required_settings(policy_.access);
  std::string changes;
  for (const auto& [name, value] : all) {
    const auto wanted = required.find(name);
    if (wanted != required.end() && wanted->second != value) changes += '&' + name + '=' + wanted->second;
  }
  try {
    if (!changes.empty()) run_once({.sql = "SELECT 1"}, changes, [](std::string_view /*one*/) {});
  } catch (const DatabaseError& error) {
    if (!error.is_lasting) throw;
    const std::string harm = policy_.access == Access::kRead ? "could be given a part of the rows for all of them"
                                                             : "is read-only, or could lose rows";
    throw DatabaseError("the account " + harm + ", as it may not set" + replace_all(changes, "&", " "), true);
  }
  settings_ = changes;
  return changes;
}

}  // namespace runboard::clickhouse
