#include "importer.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>

#include "runboard/detail/environment.h"
#include "runboard/event_writer.h"
#include "runboard/http.h"
#include "schema.h"
#include "tensors.h"

namespace runboard::sql {
namespace {

constexpr std::size_t kBytesPerTransaction = std::size_t{4} << 20U;
constexpr std::size_t kBytesPerRow = 64;
constexpr std::size_t kMaxTensorBytes = 999'000'000;  // SQLite's limit on a row is 10^9.
constexpr std::size_t kMaxWarnings = 100;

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
    bool is_complete = true;
    for (const Attempt& attempt : snapshot.attempts()) {
      if (attempt.run.version > imported_version_) is_complete = import_attempt(snapshot, attempt) && is_complete;
    }
    transaction.commit();
    if (is_complete) imported_version_ = snapshot.version();
  } catch (const std::runtime_error& error) {
    written_.clear();
    if (!host_.is_stopping()) warn_once(std::string("the import is held up: ") + error.what());
  }
}

// The schema knows no attempts, so an earlier one becomes a run. Its series need not have changed when it got its name.
bool Importer::import_attempt(const Snapshot& snapshot, const Attempt& attempt) {
  const auto id = run_id(attempt);
  auto changed = snapshot.series({.run = attempt.name, .changed_since = attempt.is_latest() ? imported_version_ : 0});
  std::ranges::stable_partition(changed, &Series::holds_scalars);  // Of two with one tag, the first keeps its name.
  return std::ranges::count_if(changed, [&](const Series& series) { return !import_series(id, series); }) == 0;
}

bool Importer::import_series(std::int64_t run_id, const Series& series) {
  auto id = tag_id(run_id, series);
  if (written_[id].epoch != series.epoch()) {
    erase_superseded(id, series);
    if (is_of_another_job(id, series)) {
      set_aside(id, series);
      id = tag_id(run_id, series);
    }
    written_[id] = {.epoch = series.epoch(), .count = 0};
  }
  try {
    series.for_each({.first = written_[id].count}, [&, &count = written_[id].count](const Point& point) {
      write_point(id, series, point);
      ++count;
    });
    return true;
  } catch (const OutOfReach& error) {
    pace(kBytesPerTransaction);
    warn_once(std::string("the import waits: ") + error.what());
    return false;
  }
}

// Only rows that the logs themselves have, and have gone back on. So a database may hold more than its logs still do.
void Importer::erase_superseded(std::int64_t tag_id, const Series& series) {
  if (series.points({.points = Points::kWritten, .first = series.size(), .count = 1}).empty()) return;
  series.for_each({.points = Points::kWritten}, [&](const Point& point) {
    if (const auto current = series.at_step(point.step); current && current->wall_time == point.wall_time) return;
    const auto row = database_.integer("SELECT rowid FROM Tensors WHERE series = ? AND step = ? AND computed_time IS ?",
                                       tag_id, point.step, point.wall_time);
    if (row) erase_tensor(database_, *row);
  });
}

// Whether it has one of the series' steps from another time.
bool Importer::is_of_another_job(std::int64_t tag_id, const Series& series) {
  bool differs = false;
  if (!database_.integer("SELECT 1 FROM Tensors WHERE series = ? AND step IS NOT NULL", tag_id)) return differs;
  series.for_each({}, [&](const Point& point) {
    differs =
        differs || (point.step != kPlaceholderStep &&
                    database_.integer("SELECT 1 FROM Tensors WHERE series = ? AND step = ? AND computed_time IS NOT ?",
                                      tag_id, point.step, point.wall_time));
    pace(kBytesPerRow);
  });
  return differs;
}

void Importer::set_aside(std::int64_t tag_id, const Series& series) {
  const auto suffix = " (earlier, " + std::to_string(tag_id) + ')';
  database_.run("UPDATE Tags SET tag_name = tag_name || ? WHERE tag_id = ?", suffix, tag_id);
  host_.warn("the database has other points for " + in_quotes(series.tag()) + " of " + in_quotes(series.run()) +
             "; they are kept as " + in_quotes(std::string(series.tag()) + suffix));
}

void Importer::write_point(std::int64_t tag_id, const Series& series, const Point& point) {
  pace(kBytesPerRow);
  if (point.step == kPlaceholderStep)
    return warn_once("points at step -1 are not imported: that step marks an empty row");
  Tensor tensor = scalar_tensor(point.value);
  std::optional<std::int64_t> outdated;
  if (Rows rows = database_.query("SELECT rowid, dtype, shape, CASE WHEN dtype = 7 OR length(data) <= 8 THEN data END, "
                                  "computed_time IS ? FROM Tensors WHERE series = ? AND step = ?",
                                  point.wall_time, tag_id, point.step);
      rows.next()) {
    const bool is_garbled = rows.integer(1) == RUNBOARD_STRING && holds_addresses(rows.bytes(2), rows.bytes(3));
    if (rows.integer(4) != 0 && (series.holds_scalars() ? rows.bytes(3) == tensor.bytes : !is_garbled)) return;
    outdated = rows.integer(0);
  }
  try {
    if (!series.holds_scalars()) tensor = series.load(point);
  } catch (const OutOfReach&) {
    throw;
  } catch (const std::runtime_error& error) {
    return warn_once(std::string("a point is not imported: ") + error.what());
  }
  auto bytes = tensor.bytes.size();
  for (const auto& text : tensor.strings) bytes += text.size();
  if (bytes > kMaxTensorBytes)
    return warn_once("a tensor of " + in_quotes(series.tag()) + " is too large for SQLite, and is not imported");
  if (outdated) erase_tensor(database_, *outdated);
  insert_tensor(database_, tag_id, point, tensor);
  pace(bytes);
}

void Importer::warn_once(const std::string& message) {
  if (warnings_.size() >= kMaxWarnings || warnings_.contains(message)) return;
  warnings_.insert(message);
  host_.warn(message);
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
std::int64_t Importer::run_id(const Attempt& attempt) {
  const double start_time = std::isfinite(attempt.start_time) ? attempt.start_time : 0;
  const auto slash = attempt.name.find('/');
  const auto name = slash == std::string_view::npos ? kOwnRun : attempt.name.substr(slash + 1);
  const auto experiment = experiment_id(attempt.name.substr(0, slash), start_time);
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
