// A thin layer over SQLite. Values are always bound, never pasted into a query. Faults throw SqliteError.
// It serves bundled plugins, and may change in any release.
#pragma once

#include <sqlite3.h>

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "runboard/text.h"

namespace runboard::sqlite {

struct SqliteError : std::runtime_error {
  explicit SqliteError(const std::string& message, int its_code = SQLITE_ERROR)
      : std::runtime_error(message), code(its_code) {}

  int code;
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

inline constexpr int kBusyMilliseconds = 2000;  // After that the update fails, and the next one tries again.

[[noreturn]] inline void fail(sqlite3* connection) {
  const int code = sqlite3_extended_errcode(connection);
  if (code == SQLITE_READONLY_ROLLBACK) {
    throw SqliteError("its writer died in a transaction, which reading cannot undo; open it once with sqlite3");
  }
  const int error = (code & 0xFF) == SQLITE_CANTOPEN ? sqlite3_system_errno(connection) : 0;
  throw SqliteError(error != 0 ? std::generic_category().message(error) : sqlite3_errmsg(connection), code);
}

// To SQLite, no pointer means NULL.
inline const char* data_of(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

inline Rows::Rows(Rows&& other) noexcept : statement_(std::exchange(other.statement_, nullptr)) {}

inline Rows::~Rows() { sqlite3_reset(statement_); }

inline bool Rows::next() {
  const int result = sqlite3_step(statement_);
  if (result != SQLITE_ROW && result != SQLITE_DONE) check(result);
  return result == SQLITE_ROW;
}

inline bool Rows::is_null(int column) const { return sqlite3_column_type(statement_, column) == SQLITE_NULL; }
inline std::int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_, column); }
inline double Rows::real(int column) const { return sqlite3_column_double(statement_, column); }

inline std::string_view Rows::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

inline void Rows::bind(int index, std::int64_t value) { check(sqlite3_bind_int64(statement_, index, value)); }
inline void Rows::bind_real(int index, double value) { check(sqlite3_bind_double(statement_, index, value)); }

// NOLINTBEGIN(performance-no-int-to-ptr): SQLITE_TRANSIENT is such a cast.
inline void Rows::bind(int index, std::string_view text) {
  check(sqlite3_bind_text64(statement_, index, data_of(text), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

inline void Rows::bind(int index, Blob blob) {
  check(sqlite3_bind_blob64(statement_, index, data_of(blob.bytes), blob.bytes.size(), SQLITE_TRANSIENT));
}
// NOLINTEND(performance-no-int-to-ptr)

inline void Rows::check(int result) const {
  if (result != SQLITE_OK) fail(sqlite3_db_handle(statement_));
}

inline Database::Database(const std::string& path, Mode mode) : connection_(nullptr, sqlite3_close_v2) {
  const auto uri = "file://" + replace_all(percent_encoded(std::filesystem::absolute(path).string()), "%2F", "/");
  open(uri, mode == Mode::kWrite ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY);
  // Even a reader would make the log's files, or fail in a read-only folder. TensorBoard's databases are of this kind.
  is_immutable_ = mode == Mode::kRead && uses_write_ahead_log() && !has_write_ahead_log();
  if (is_immutable_) open(uri + "?immutable=1", SQLITE_OPEN_READONLY);
}

inline bool Database::misses_a_writer() const { return is_immutable_ && has_write_ahead_log(); }

// Through SQLite's own descriptor: closing another would drop this process's locks on the file.
inline bool Database::uses_write_ahead_log() const {
  constexpr int kFormatOffset = 18;
  sqlite3_file* file = nullptr;
  sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  char format = 0;
  return file != nullptr && file->pMethods != nullptr &&
         file->pMethods->xRead(file, &format, 1, kFormatOffset) == SQLITE_OK && format == 2;
}

inline bool Database::has_write_ahead_log() const {
  std::error_code unknown;
  return std::filesystem::exists(sqlite3_db_filename(connection_.get(), "main") + std::string("-wal"), unknown);
}

inline void Database::open(const std::string& uri, int access) {
  sqlite3* opened = nullptr;
  const int result = sqlite3_open_v2(uri.c_str(), &opened, access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);
  if (result != SQLITE_OK) fail(opened);
  sqlite3_busy_timeout(opened, kBusyMilliseconds);
  // The file may be anyone's, so nothing in it gets to run.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  for (const int option :
       {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER}) {
    sqlite3_db_config(opened, option, 0, nullptr);
  }
}

inline void Database::run_script(const std::string& sql) {
  if (sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail(connection_.get());
}

inline void Database::roll_back() noexcept {
  if (sqlite3_get_autocommit(connection_.get()) == 0)
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

inline sqlite3_stmt* Database::prepare(const char* sql) {
  if (const auto found = statements_.find(sql); found != statements_.end()) return found->second.get();
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr) != SQLITE_OK) fail(connection_.get());
  return statements_.try_emplace(sql, statement, sqlite3_finalize).first->second.get();
}

inline std::int64_t Database::last_row() const { return sqlite3_last_insert_rowid(connection_.get()); }

}  // namespace runboard::sqlite
