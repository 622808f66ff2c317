// Runs statements in one database. Any thread may call it, and every statement throws DatabaseError if it fails.
//
// SQL is made of our own words, numbers, and names that is_plain_name(). All else travels as the rows of an insert.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "http_client.h"
#include "row_binary.h"
#include "runboard/tensor.h"

namespace runboard::clickhouse {

struct DatabaseError : OutOfReach {
  DatabaseError(const std::string& message, bool lasts) : OutOfReach(message), is_lasting(lasts) {}

  bool is_lasting;  // Another try would fail in the same way.
};

// Such as "1, 2, 3". There must be some.
[[nodiscard]] std::string listed(const auto& numbers) {
  std::string text;
  for (const std::uint64_t number : numbers) append_to_list(text, std::to_string(number));
  return text;
}

class Database {
 public:
  enum class Access : std::uint8_t { kRead, kWrite };

  using Duration = std::chrono::steady_clock::duration;

  struct Policy {
    Access access;
    std::function<bool()> should_abort;
    // Is given each failure that may pass, how long the statement has been tried, and the pause that is due. If it
    // returns true, having waited, the statement is sent again.
    std::function<bool(const DatabaseError&, Duration tried, Duration pause)> wait_to_retry{};
  };

  static constexpr std::chrono::seconds kForCatalog{20}, kForPoints{600};

  Database(Address address, Policy policy)
      : address_(std::move(address)), policy_(std::move(policy)), client_(address_, policy_.should_abort) {}

  [[nodiscard]] const Address& address() const { return address_; }
  // As SQL names it.
  [[nodiscard]] std::string table(std::string_view name) const {
    return '`' + address_.database + "`." + std::string(name);
  }

  // The names of Row's fields are the expressions that are selected. Without a node, any may answer.
  template <typename Row>
  [[nodiscard]] std::vector<Row> select(const std::string& from, std::chrono::seconds patience = kForCatalog,
                                        std::optional<std::size_t> node = {}) {
    std::vector<Row> rows;
    run({.sql = select_statement<Row>(from), .patience = patience, .node = node},
        [&](std::string_view body) { rows = parse_marked_rows<Row>(body); });
    return rows;
  }

  // The latest row of each key that meets the condition.
  template <typename Row>
  [[nodiscard]] std::vector<Row> select_where(const std::string& condition) {
    return select<Row>(table(Row::kTable) + " FINAL WHERE " + condition, kForPoints);
  }

  template <typename Row>
  void insert(std::string_view rows) {
    if (rows.empty()) return;
    const auto sql = "INSERT INTO " + table(Row::kTable) + " (" + columns_of<Row>() + ") FORMAT RowBinary";
    run({.sql = sql, .rows = rows, .patience = kForPoints}, expect_nothing);
  }

  // Whatever it answers is taken for a report of success.
  void execute(const std::string& sql, std::size_t node) {
    run({.sql = sql, .patience = kForPoints, .node = node}, [](std::string_view /*report*/) {});
  }

 private:
  struct Statement {
    std::string sql;
    std::string_view rows{};
    std::chrono::seconds patience = kForCatalog;
    std::optional<std::size_t> node{};
  };

  // Throws MalformedRows.
  using Parse = std::function<void(std::string_view)>;

  template <typename Row>
  static std::string select_statement(const std::string& from) {
    return "SELECT 1, " + columns_of<Row>() + " FROM " + from + " FORMAT RowBinary";
  }

  static void expect_nothing(std::string_view body);
  void run(const Statement& statement, const Parse& parse);
  void run_once(const Statement& statement, const std::string& settings, const Parse& parse);
  [[nodiscard]] std::string settings();

  Address address_;
  Policy policy_;
  HttpClient client_;
  std::atomic<std::size_t> usual_node_ = 0;
  std::mutex mutex_;
  std::optional<std::string> settings_;
};

}  // namespace runboard::clickhouse
