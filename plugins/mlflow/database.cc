#include "database.h"

#include <cmath>
#include <limits>

#include "run_record.h"
#include "runboard/detail/sqlite.h"

namespace runboard::mlflow {
namespace {

using sqlite::Database;
using sqlite::Rows;

constexpr std::int64_t kRowsPerQuery = 4096;
constexpr std::size_t kBytesPerRow = 100;  // Roughly. The host only paces itself by it.

// The last row that was read from a table. Deleting rows frees their ids, which the digest of that row shows.
struct Cursor {
  std::int64_t rowid = 0;
  std::uint64_t digest = 0;
};

struct Cursors {
  explicit Cursors(std::string_view state) {
    auto words = split(state, ' ');
    words.resize(4);
    metrics = {parse_number<std::int64_t>(words[0]).value_or(0), parse_number<std::uint64_t>(words[1]).value_or(0)};
    params = {parse_number<std::int64_t>(words[2]).value_or(0), parse_number<std::uint64_t>(words[3]).value_or(0)};
  }

  [[nodiscard]] std::string text() const {
    const auto of = [](const Cursor& cursor) {
      return std::to_string(cursor.rowid) + ' ' + std::to_string(cursor.digest);
    };
    return of(metrics) + ' ' + of(params);
  }

  Cursor metrics;
  Cursor params;
};

// The query gives the rowid, the run, the key and a further column, from a rowid on. Returns the rows that are new.
std::size_t read_rows(Database& database, const char* query, Cursor& cursor, Output& output, const auto& visit) {
  const auto digest_of = [](const Rows& row) {
    return stable_hash(std::string(row.bytes(1)).append(row.bytes(2))) ^ stable_hash(row.bytes(3));
  };
  Rows rows = database.query(query, cursor.rowid, kRowsPerQuery);
  if (cursor.rowid != 0 && !(rows.next() && rows.integer(0) == cursor.rowid && digest_of(rows) == cursor.digest))
    throw StartAgain();
  std::size_t count = 0;
  for (; rows.next(); ++count) {
    output.begin_run(rows.bytes(1));
    visit(rows);
    cursor = {rows.integer(0), digest_of(rows)};
  }
  return count;
}

// MLflow stores an infinity as the largest number.
double value_in(const Rows& row) {
  if (row.integer(6) != 0) return std::nan("");
  const double value = row.real(4);
  return std::abs(value) == std::numeric_limits<double>::max() ? value * 2 : value;
}

void read_runs(Database& database, Output& output) {
  for (std::int64_t last = 0, former = -1; last != former;) {
    former = last;
    Rows rows = database.query(
        "SELECT runs.rowid, run_uuid, runs.name, status, runs.lifecycle_stage, experiments.name FROM runs "
        "LEFT JOIN experiments USING (experiment_id) WHERE runs.rowid > ? ORDER BY runs.rowid LIMIT ?",
        last, kRowsPerQuery);
    while (rows.next()) {
      last = rows.integer(0);
      output.begin_run(rows.bytes(1));
      write_run({.id = std::string(rows.bytes(1)),
                 .name = std::string(rows.bytes(2)),
                 .folder = rows.is_null(5) ? "." : "./" + std::string(rows.bytes(5)),
                 .status = std::string(rows.bytes(3)),
                 .is_deleted = rows.bytes(4) == "deleted"},
                output);
    }
  }
}

bool is_from_mlflow(Database& database) {
  return database.integer(
             "SELECT count(*) FROM sqlite_master WHERE name IN ('experiments', 'runs', 'metrics', 'params')") == 4;
}

}  // namespace

std::size_t parse_database(const Chunk& chunk, Output& output) try {
  Database database{std::string(chunk.path), Database::Mode::kRead};
  if (chunk.state.empty() && !is_from_mlflow(database)) throw NotALog();
  Cursors cursors(chunk.state);
  auto count =
      read_rows(database,
                "SELECT rowid, run_uuid, key, timestamp, value, step, is_nan FROM metrics "
                "WHERE rowid >= ? ORDER BY rowid LIMIT ?",
                cursors.metrics, output, [&](const Rows& row) {
                  output.add_scalar(output.scalars(row.bytes(2)), row.integer(5), row.real(3) / 1000, value_in(row));
                });
  count +=
      read_rows(database, "SELECT rowid, run_uuid, key, value FROM params WHERE rowid >= ? ORDER BY rowid LIMIT ?",
                cursors.params, output, [&](const Rows& row) { write_parameter(row.bytes(2), row.bytes(3), output); });
  if (count == 0 || chunk.state.empty()) read_runs(database, output);
  output.keep(cursors.text());
  return count * kBytesPerRow;
} catch (const sqlite::SqliteError& error) {
  if (error.code == SQLITE_NOTADB) throw NotALog("it is no SQLite database");
  throw;
}

}  // namespace runboard::mlflow
