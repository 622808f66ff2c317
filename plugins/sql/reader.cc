#include "reader.h"

#include <limits>
#include <stdexcept>
#include <utility>
#include <vector>

#include "runboard/text.h"
#include "runboard/wire.h"
#include "schema.h"
#include "tensors.h"

namespace runboard::sql {
namespace {

constexpr std::size_t kPointsPerBatch = 4096;
constexpr std::int64_t kRowsPerRecheck = 200'000;
constexpr std::string_view kGraphPlugin = "graphs", kGraphTag = "__run_graph__";
constexpr std::uint64_t kGraphItem = std::uint64_t{1} << 63U;  // Marks an item as a graph's id, where others are rows.

Database open_checked(const std::string& path) {
  Database database(path, Database::Mode::kRead);
  check_schema(database);
  return database;
}

std::string full_name(std::string_view experiment, std::string_view run) {
  if (experiment.empty()) return std::string(run.empty() ? kOwnRun : run);
  if (run.empty() || run == kOwnRun) return std::string(experiment);
  return std::string(experiment) + '/' + std::string(run);
}

std::optional<double> single_number(std::int64_t dtype, std::string_view data) {
  const auto type = static_cast<std::int32_t>(dtype);
  if (data.empty() || data.size() != element_size(type)) return std::nullopt;
  return element_to_double(type, data.data());
}

// Of a row of rows_between().
std::uint64_t content_hash_of(const Rows& row) {
  return stable_hash(wire::raw(row.integer(1)) + wire::raw(row.real(2)) +
                     wire::raw(row.integer(3)).append(row.bytes(4)));
}

}  // namespace

Reader::Reader(std::string path)
    : path_(std::move(path)), stamp_(Path(path_).stamp().value_or(FileStamp())), database_(open_checked(path_)) {}

bool Reader::update(const Sink& sink) {
  try {
    reopen_if_replaced();
    const Transaction one_moment(database_, Database::Mode::kRead);
    has_descriptions_ = has_table(database_, "Descriptions");
    const auto version = database_.integer("PRAGMA data_version");
    const bool has_changed = std::exchange(data_version_, version) != version;
    for (auto& [id, tag] : tags_) tag.is_rechecked = tag.is_rechecked && !has_changed;
    if (!forget_edited_tags() && !has_changed) return false;
    Tags before = std::exchange(tags_, {});
    add_experiments(sink);
    add_runs(sink, before);
    return true;
  } catch (...) {
    data_version_.reset();
    tags_.clear();
    throw;
  }
}

// SQLite notices its own writers, but not a file that was moved or copied over the one that it has open.
void Reader::reopen_if_replaced() {
  const auto now = Path(path_).stamp();
  if (!now) throw std::runtime_error("the file is gone");
  if (*now == stamp_ && !database_.misses_a_writer()) return;
  database_ = open_checked(path_);
  const auto former_stamp = std::exchange(stamp_, *now);
  if (former_stamp.inode != now->inode) tags_.clear();
  data_version_.reset();
  const std::scoped_lock lock(loading_);
  for_loading_.reset();
}

// An UPDATE leaves no trace in the index, so after any change all rows are compared. Each update takes a share of the
// tags, in turn, so that new points do not wait for that. Returns whether any has to be given anew.
bool Reader::forget_edited_tags() {
  bool has_found = false;
  std::int64_t rows_left = kRowsPerRecheck;
  auto next = tags_.upper_bound(last_rechecked_);
  for (std::size_t visited = 0; visited < tags_.size() && rows_left > 0; ++visited, ++next) {
    if (next == tags_.end()) next = tags_.begin();
    auto& [id, tag] = *next;
    const bool was_rechecked = std::exchange(tag.is_rechecked, true);
    if (was_rechecked || tag.checkpoint.count == 0) continue;
    last_rechecked_ = id;
    std::uint64_t hash = 0;
    for (Rows rows = rows_between(id, INT64_MIN, tag.checkpoint.last_step); rows.next(); --rows_left)
      hash += content_hash_of(rows);
    if (hash == tag.content_hash) continue;
    tag = {};
    has_found = true;
  }
  return has_found;
}

// The data of a large tensor is read only when it is asked for. Its length stands in.
Rows Reader::rows_between(std::int64_t tag_id, std::int64_t first_step, std::int64_t last_step) {
  return database_.query(
      "SELECT rowid, step, computed_time, dtype, CASE WHEN length(data) > 4096 THEN 'length ' || length(data) ELSE "
      "data END "
      "FROM Tensors WHERE series = ? AND step IS NOT NULL AND step >= ? AND step <= ? AND step != ? ORDER BY step",
      tag_id, first_step, last_step, kPlaceholderStep);
}

void Reader::add_experiments(const Sink& sink) {
  Rows rows =
      database_.query("SELECT experiment_id, experiment_name, started_time FROM Experiments GROUP BY experiment_id");
  while (rows.next()) {
    sink.add(runboard_source_experiment{.id = rows.integer(0), .name = str(rows.bytes(1)), .start_time = rows.real(2)});
  }
}

void Reader::add_runs(const Sink& sink, Tags& before) {
  const bool has_graphs = has_table(database_, "Graphs");
  Rows rows = database_.query(
      "SELECT run_id, experiment_id, experiment_name, run_name, Runs.started_time FROM Runs "
      "LEFT JOIN Experiments USING (experiment_id) GROUP BY run_id ORDER BY run_id");
  while (rows.next()) {
    const auto id = rows.integer(0);
    const auto name = full_name(rows.bytes(2), rows.bytes(3));
    const auto experiment = rows.is_null(1) ? std::numeric_limits<std::int64_t>::min() : rows.integer(1);
    sink.add(runboard_source_run{.id = id, .experiment_id = experiment, .name = str(name), .start_time = rows.real(4)});
    add_tags(sink, id, before);
    if (has_graphs) add_graph(sink, id, before);
  }
}

void Reader::add_tags(const Sink& sink, std::int64_t run_id, Tags& before) {
  Rows rows = database_.query(
      "SELECT tag_id, tag_name, plugin_name, plugin_data, display_name FROM Tags "
      "WHERE run_id = ? AND tag_name IS NOT NULL AND plugin_name != '' GROUP BY tag_name, plugin_name",
      run_id);
  while (rows.next()) {
    const auto id = rows.integer(0);
    if (tags_.contains(id)) continue;
    const auto description = description_of(id);
    runboard_source_series series{.id = id,
                                  .tag = str(rows.bytes(1)),
                                  .plugin = str(rows.bytes(2)),
                                  .plugin_content = str(rows.bytes(3)),
                                  .display_name = str(rows.bytes(4)),
                                  .description = str(description),
                                  .kind = rows.bytes(2) == kScalarPlugin ? RUNBOARD_SCALARS : RUNBOARD_TENSORS,
                                  .continues = 0};
    auto metadata = wire::integer_field(0, run_id) + description;
    for (int column = 1; column <= 4; ++column) metadata += wire::bytes_field(0, rows.bytes(column));

    Tag& tag = tags_[id] = std::move(before[id]);
    const bool has_only_grown = tag.checkpoint.count != 0 &&
                                tag.checkpoint == as_it_is_now(id, stable_hash(metadata), tag.checkpoint.last_step);
    if (!has_only_grown)
      tag = {.checkpoint = {.metadata_hash = stable_hash(metadata)}, .is_rechecked = true, .bad_rows = {}};
    series.continues = has_only_grown ? 1 : 0;
    sink.add(series);
    add_points(sink, series, tag);
  }
}

void Reader::add_points(const Sink& sink, const runboard_source_series& series, Tag& tag) {
  Checkpoint& checkpoint = tag.checkpoint;
  const bool holds_scalars = series.kind == RUNBOARD_SCALARS;
  const auto from = checkpoint.count == 0 ? std::numeric_limits<std::int64_t>::min() : checkpoint.last_step;
  Rows rows = rows_between(series.id, from, INT64_MAX);
  std::vector<Point> batch;
  while (rows.next()) {
    const auto row = rows.integer(0);
    const auto step = rows.integer(1);
    if (series.continues != 0 && step == from) continue;
    ++checkpoint.count;
    checkpoint.row_sum += row & 0xFFFF'FFFF;
    checkpoint.last_step = step;
    tag.content_hash += content_hash_of(rows);
    const auto value = holds_scalars ? single_number(rows.integer(3), rows.bytes(4)) : 0.0;
    if (!value) tag.bad_rows.insert(row);
    if (value)
      batch.push_back({.step = step,
                       .wall_time = rows.is_null(2) ? std::nan("") : rows.real(2),
                       .value = *value,
                       .item = static_cast<std::uint64_t>(row) & ~kGraphItem});
    if (batch.size() == kPointsPerBatch) sink.add(std::exchange(batch, {}));
  }
  sink.add(batch);
  checkpoint.ending_hash = hash_of_row(series.id, checkpoint.last_step);
  for (const auto row : tag.bad_rows) {
    const auto reason = "in row " + std::to_string(row) + " of Tensors, the scalar \"" + std::string(view(series.tag)) +
                        "\" is not a single real number";
    sink.add(runboard_damage{.file = str(path_), .reason = str(reason), .offset = 0, .length = 0});
  }
}

// All ids come from one table, so a graph's is no tag's.
void Reader::add_graph(const Sink& sink, std::int64_t run_id, Tags& before) {
  Rows rows = database_.query("SELECT graph_id, inserted_time FROM Graphs WHERE run_id = ?", run_id);
  if (!rows.next() || tags_.contains(rows.integer(0))) return;
  const auto id = rows.integer(0);
  // Its nodes come after it, in transactions of their own.
  const Checkpoint now{
      .metadata_hash = static_cast<std::uint64_t>(run_id),
      .count = 1 + database_.integer("SELECT count(*) FROM Nodes WHERE graph_id = ?", id).value_or(0),
      .row_sum = database_.integer("SELECT count(*) FROM NodeInputs WHERE graph_id = ?", id).value_or(0)};
  const bool is_same = before[id].checkpoint == now;
  tags_[id].checkpoint = now;
  sink.add(runboard_source_series{.id = id,
                                  .tag = str(kGraphTag),
                                  .plugin = str(kGraphPlugin),
                                  .plugin_content = {},
                                  .display_name = {},
                                  .description = {},
                                  .kind = RUNBOARD_TENSORS,
                                  .continues = is_same ? 1 : 0});
  const Point point{
      .step = 0, .wall_time = rows.real(1), .value = 0, .item = kGraphItem | static_cast<std::uint64_t>(id)};
  if (!is_same) sink.add({&point, 1});
}

Reader::Checkpoint Reader::as_it_is_now(std::int64_t tag_id, std::uint64_t metadata_hash, std::int64_t last_step) {
  Rows rows = database_.query(
      "SELECT count(*), sum(rowid & 0xFFFFFFFF) FROM Tensors WHERE series = ? AND step IS NOT NULL AND step <= ? AND "
      "step != ?",
      tag_id, last_step, kPlaceholderStep);
  if (!rows.next()) return {};
  return {.metadata_hash = metadata_hash,
          .count = rows.integer(0),
          .row_sum = rows.integer(1),
          .last_step = last_step,
          .ending_hash = hash_of_row(tag_id, last_step)};
}

std::uint64_t Reader::hash_of_row(std::int64_t tag_id, std::int64_t step) {
  Rows rows = database_.query(
      "SELECT computed_time, CASE WHEN length(data) <= 8 THEN data END FROM Tensors WHERE series = ? AND step = ?",
      tag_id, step);
  return rows.next() ? stable_hash(wire::raw(rows.real(0)).append(rows.bytes(1))) : 0;
}

std::string Reader::description_of(std::int64_t tag_id) {
  if (!has_descriptions_) return "";
  Rows rows = database_.query("SELECT description FROM Descriptions WHERE id = ?", tag_id);
  return rows.next() ? std::string(rows.bytes(0)) : "";
}

Tensor Reader::load(std::int64_t series_id, const Point& point) try {
  const std::scoped_lock lock(loading_);
  if (!for_loading_) for_loading_ = open_checked(path_);
  const Transaction one_moment(*for_loading_, Database::Mode::kRead);
  return (point.item & kGraphItem) != 0 ? read_graph(*for_loading_, series_id)
                                        : read_tensor(*for_loading_, series_id, point);
} catch (const SqliteError& error) {
  throw OutOfReach(error.what());
}

}  // namespace runboard::sql
