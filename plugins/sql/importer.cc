#include "importer.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <utility>

#include "runboard/environment.h"
#include "runboard/event_writer.h"
#include "runboard/http.h"
#include "schema.h"
#include "tensors.h"

namespace runboard::sql {
namespace {

constexpr std::size_t kBytesPerTransaction = std::size_t{4} << 20U;
constexpr std::size_t kBytesPerRow = 64;

// Whether a row's computed_time is this one. SQLite has NULL in place of NaN.
bool is_time(const Rows& rows, int column, double time) {
  return std::isnan(time) ? rows.is_null(column) : rows.real(column) == time;
}

}  // namespace

// With a write-ahead log, readers neither wait for us nor need to undo a transaction that we die in.
Importer::Importer(Host host, const std::string& path) : host_(host), database_(path, Database::Mode::kWrite) {
  complete_schema(database_);
  database_.run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
}

// Leaves one plain file, which can be copied or read from a read-only folder.
Importer::~Importer() {
  try {
    database_.run_script("PRAGMA wal_checkpoint; PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE");
  } catch (const std::runtime_error&) {
    host_.info("another program has the database open, so its write-ahead log stays");
  }
}

void Importer::catch_up() {
  const auto snapshot = host_.snapshot();
  if (snapshot.version() == imported_version_) return;
  try {
    Transaction transaction(database_, Database::Mode::kWrite);
    for (const Run& run : snapshot.runs()) {
      if (run.version > imported_version_) import_run(snapshot, run);
    }
    transaction.commit();
  } catch (...) {
    written_.clear();
    throw;
  }
  imported_version_ = snapshot.version();
}

void Importer::import_run(const Snapshot& snapshot, const Run& run) {
  const auto id = run_id(run);
  auto changed = snapshot.series({.run = run.name, .changed_since = imported_version_});
  std::ranges::stable_partition(changed, &Series::holds_scalars);  // Of two with one tag, the first keeps its name.
  for (const Series& series : changed) import_series(tag_id(id, series), series);
}

void Importer::import_series(std::int64_t tag_id, const Series& series) {
  Written& written = written_[tag_id];
  if (written.epoch != series.epoch()) {
    erase_superseded(tag_id, series);
    written = {.epoch = series.epoch(), .count = 0};
  }
  series.for_each({.first = written.count}, [&](const Point& point) { write_point(tag_id, series, point); });
  written.count = series.size();
}

// No other row is ever deleted, so a database may hold more than its logs still do.
void Importer::erase_superseded(std::int64_t tag_id, const Series& series) {
  series.for_each({.points = Points::kSuperseded}, [&](const Point& point) {
    const auto index = series.seek(point.step);
    if (index < series.size() && series.at(index).step == point.step) return;
    const auto row = database_.integer("SELECT rowid FROM Tensors WHERE series = ? AND step = ? AND computed_time IS ?",
                                       tag_id, point.step, point.wall_time);
    if (row) erase_tensor(database_, *row);
  });
}

void Importer::write_point(std::int64_t tag_id, const Series& series, const Point& point) {
  if (point.step == kPlaceholderStep) {
    if (!std::exchange(has_warned_of_placeholder_, true)) {
      host_.warn("points at step -1, as of " + in_quotes(series.tag()) +
                 ", are not imported: that step marks an empty row");
    }
    return;
  }
  Tensor tensor = scalar_tensor(point.value);
  std::optional<std::int64_t> outdated;
  bool is_there = false;
  if (Rows rows = database_.query(
          "SELECT rowid, computed_time, dtype, length(data), CASE WHEN length(data) <= 8 THEN data END, shape "
          "FROM Tensors WHERE series = ? AND step = ?",
          tag_id, point.step);
      rows.next()) {
    // TensorBoard's importer leaves addresses in place of strings.
    const bool is_garbled = rows.integer(2) == RUNBOARD_STRING && !rows.bytes(5).empty() && rows.integer(3) != 0;
    is_there =
        is_time(rows, 1, point.wall_time) && (series.holds_scalars() ? rows.bytes(4) == tensor.bytes : !is_garbled);
    outdated = rows.integer(0);
  }
  if (is_there) return pace(kBytesPerRow);

  try {
    if (!series.holds_scalars()) tensor = series.load(point);
  } catch (const std::runtime_error& error) {
    return host_.warn(std::string("a point is not imported: ") + error.what());
  }
  if (outdated) erase_tensor(database_, *outdated);
  insert_tensor(database_, tag_id, point, tensor);
  auto bytes = kBytesPerRow + tensor.bytes.size();
  for (const auto& text : tensor.strings) bytes += text.size();
  pace(bytes);
}

void Importer::pace(std::size_t bytes) {
  uncommitted_bytes_ += bytes;
  if (uncommitted_bytes_ < kBytesPerTransaction) return;
  uncommitted_bytes_ = 0;
  database_.run_script("COMMIT; BEGIN IMMEDIATE");
  if (host_.is_stopping()) throw std::runtime_error("runboard is stopping");
}

std::int64_t Importer::user_id() {
  const auto name = environment_variable("USER").value_or("");
  if (const auto id = database_.integer("SELECT user_id FROM Users WHERE user_name = ?", name)) return *id;
  const auto id = new_id();
  database_.run("INSERT INTO Users (user_id, user_name, inserted_time) VALUES (?, ?, ?)", id, name, EventWriter::now());
  return id;
}

// Whoever began it, so that an import can be resumed under another account.
std::int64_t Importer::experiment_id(std::string_view name, double start_time) {
  if (const auto id =
          database_.integer("SELECT experiment_id FROM Experiments WHERE experiment_name = ? ORDER BY 1", name))
    return *id;
  const auto user = user_id();
  const auto id = new_id();
  database_.run(
      "INSERT INTO Experiments (experiment_id, experiment_name, user_id, inserted_time, started_time, is_watching) "
      "VALUES (?, ?, ?, ?, ?, 0)",
      id, name, user, EventWriter::now(), start_time);
  return id;
}

// As in TensorBoard, the first folder of a run's name is its experiment.
std::int64_t Importer::run_id(const Run& run) {
  const double start_time = std::isfinite(run.start_time) ? run.start_time : 0;
  const auto slash = run.name.find('/');
  const auto name = slash == std::string_view::npos ? kOwnRun : run.name.substr(slash + 1);
  const auto experiment = experiment_id(run.name.substr(0, slash), start_time);
  if (const auto id =
          database_.integer("SELECT run_id FROM Runs WHERE experiment_id = ? AND run_name = ?", experiment, name))
    return *id;
  const auto id = new_id();
  database_.run(
      "INSERT INTO Runs (run_id, run_name, experiment_id, inserted_time, started_time) VALUES (?, ?, ?, ?, ?)", id,
      name, experiment, EventWriter::now(), start_time);
  return id;
}

std::int64_t Importer::tag_id(std::int64_t run_id, const Series& series) {
  // A run's tags are unique in the database, while in the logs a scalar and a histogram may share one.
  std::string name(series.tag());
  while (true) {
    Rows rows = database_.query("SELECT tag_id, plugin_name FROM Tags WHERE run_id = ? AND tag_name = ?", run_id, name);
    if (!rows.next()) break;
    if (rows.bytes(1) == series.plugin()) return rows.integer(0);
    name.append(" (").append(series.plugin()).append(")");
  }
  const auto id = new_id();
  database_.run(
      "INSERT INTO Tags (tag_id, tag_name, run_id, inserted_time, display_name, plugin_name, plugin_data) VALUES (?, "
      "?, ?, ?, ?, ?, ?)",
      id, name, run_id, EventWriter::now(), series.display_name(), series.plugin(), Blob{series.plugin_content()});
  if (!series.description().empty())
    database_.run("INSERT OR REPLACE INTO Descriptions (id, description) VALUES (?, ?)", id, series.description());
  return id;
}

std::int64_t Importer::new_id() { return database_.run("INSERT INTO Ids DEFAULT VALUES"); }

}  // namespace runboard::sql
