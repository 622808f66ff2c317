// A thin layer over SQLite. Values are always bound, never pasted into a query. Faults throw SqliteError.
#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace runboard::sql {

struct SqliteError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Blob {
  std::string_view bytes;
};

// One run of a statement. Columns are valid until the next row.
class Rows {
 public:
  explicit Rows(sqlite3_stmt* statement) : statement_(statement) {}
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  Rows(Rows&& other) noexcept;
  ~Rows();

  [[nodiscard]] bool next();

  // NULL reads as 0, or as empty.
  [[nodiscard]] bool is_null(int column) const;
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] double real(int column) const;
  [[nodiscard]] std::string_view bytes(int column) const;

 private:
  friend class Database;

  void bind(int index, std::int64_t value);
  void bind(int index, std::floating_point auto value) { bind_real(index, value); }
  void bind(int index, std::string_view text);
  void bind(int index, Blob blob);
  void bind_real(int index, double value);
  void check(int result) const;

  sqlite3_stmt* statement_;
};

// Belongs to one thread at a time.
class Database {
 public:
  enum class Mode : std::uint8_t { kRead, kWrite };

  Database(const std::string& path, Mode mode);

  // Whether it was opened as a file that nobody writes, and a writer has come since. It must then be opened again.
  [[nodiscard]] bool misses_a_writer() const;

  // `sql` is a literal, whose statement is kept for the next time. So one query cannot run inside itself.
  [[nodiscard]] Rows query(const char* sql, const auto&... values) {
    Rows rows(prepare(sql));
    int index = 0;
    (rows.bind(++index, values), ...);
    return rows;
  }

  // The first column of the first row, if there is one.
  [[nodiscard]] std::optional<std::int64_t> integer(const char* sql, const auto&... values) {
    Rows rows = query(sql, values...);
    return rows.next() ? std::optional(rows.integer(0)) : std::nullopt;
  }

  // Returns the id of the latest row that was inserted.
  std::int64_t run(const char* sql, const auto&... values) {
    for (Rows rows = query(sql, values...); rows.next();) {
    }
    return last_row();
  }

  void run_script(const std::string& sql);
  // Does nothing unless a transaction is open.
  void roll_back() noexcept;

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  void open(const std::string& uri, int access);
  [[nodiscard]] bool uses_write_ahead_log() const;
  [[nodiscard]] bool has_write_ahead_log() const;
  [[nodiscard]] sqlite3_stmt* prepare(const char* sql);
  [[nodiscard]] std::int64_t last_row() const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  bool is_immutable_ = false;
  std::map<const char*, Statement> statements_;
};

// Undoes whatever it has not committed.
class Transaction {
 public:
  Transaction(Database& database, Database::Mode mode) : database_(&database) {
    database.run(mode == Database::Mode::kWrite ? "BEGIN IMMEDIATE" : "BEGIN");
  }
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() { database_->roll_back(); }

  void commit() { database_->run("COMMIT"); }

 private:
  Database* database_;
};

}  // namespace runboard::sql
