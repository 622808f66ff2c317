#include "sqlite.h"

#include <sqlite3.h>

#include <filesystem>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "runboard/text.h"

namespace runboard::sql {
namespace {

constexpr int kBusyMilliseconds = 2000;  // After that the update fails, and the next one tries again.

[[noreturn]] void fail(sqlite3* connection) {
  const int code = sqlite3_extended_errcode(connection);
  if (code == SQLITE_READONLY_ROLLBACK) {
    throw SqliteError("its writer died in a transaction, which reading cannot undo; open it once with sqlite3");
  }
  const int error = (code & 0xFF) == SQLITE_CANTOPEN ? sqlite3_system_errno(connection) : 0;
  throw SqliteError(error != 0 ? std::generic_category().message(error) : sqlite3_errmsg(connection));
}

// To SQLite, no pointer means NULL.
const char* data_of(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

}  // namespace

Rows::Rows(Rows&& other) noexcept : statement_(std::exchange(other.statement_, nullptr)) {}

Rows::~Rows() { sqlite3_reset(statement_); }

bool Rows::next() {
  const int result = sqlite3_step(statement_);
  if (result != SQLITE_ROW && result != SQLITE_DONE) check(result);
  return result == SQLITE_ROW;
}

bool Rows::is_null(int column) const { return sqlite3_column_type(statement_, column) == SQLITE_NULL; }
std::int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_, column); }
double Rows::real(int column) const { return sqlite3_column_double(statement_, column); }

std::string_view Rows::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

void Rows::bind(int index, std::int64_t value) { check(sqlite3_bind_int64(statement_, index, value)); }
void Rows::bind_real(int index, double value) { check(sqlite3_bind_double(statement_, index, value)); }

// NOLINTBEGIN(performance-no-int-to-ptr): SQLITE_TRANSIENT is such a cast.
void Rows::bind(int index, std::string_view text) {
  check(sqlite3_bind_text64(statement_, index, data_of(text), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Rows::bind(int index, Blob blob) {
  check(sqlite3_bind_blob64(statement_, index, data_of(blob.bytes), blob.bytes.size(), SQLITE_TRANSIENT));
}
// NOLINTEND(performance-no-int-to-ptr)

void Rows::check(int result) const {
  if (result != SQLITE_OK) fail(sqlite3_db_handle(statement_));
}

Database::Database(const std::string& path, Mode mode) : connection_(nullptr, sqlite3_close_v2) {
  const auto uri = "file://" + replace_all(percent_encoded(std::filesystem::absolute(path).string()), "%2F", "/");
  open(uri, mode == Mode::kWrite ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY);
  // Even a reader would make the log's files, or fail in a read-only folder. TensorBoard's databases are of this kind.
  is_immutable_ = mode == Mode::kRead && uses_write_ahead_log() && !has_write_ahead_log();
  if (is_immutable_) open(uri + "?immutable=1", SQLITE_OPEN_READONLY);
}

bool Database::misses_a_writer() const { return is_immutable_ && has_write_ahead_log(); }

// Through SQLite's own descriptor: closing another would drop this process's locks on the file.
bool Database::uses_write_ahead_log() const {
  constexpr int kFormatOffset = 18;
  sqlite3_file* file = nullptr;
  sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  char format = 0;
  return file != nullptr && file->pMethods != nullptr &&
         file->pMethods->xRead(file, &format, 1, kFormatOffset) == SQLITE_OK && format == 2;
}

bool Database::has_write_ahead_log() const {
  std::error_code unknown;
  return std::filesystem::exists(sqlite3_db_filename(connection_.get(), "main") + std::string("-wal"), unknown);
}

void Database::open(const std::string& uri, int access) {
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

void Database::run_script(const std::string& sql) {
  if (sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail(connection_.get());
}

void Database::roll_back() noexcept {
  if (sqlite3_get_autocommit(connection_.get()) == 0)
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

sqlite3_stmt* Database::prepare(const char* sql) {
  if (const auto found = statements_.find(sql); found != statements_.end()) return found->second.get();
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr) != SQLITE_OK) fail(connection_.get());
  return statements_.try_emplace(sql, statement, sqlite3_finalize).first->second.get();
}

std::int64_t Database::last_row() const { return sqlite3_last_insert_rowid(connection_.get()); }

}  // namespace runboard::sql
