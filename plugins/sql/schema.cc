#include "schema.h"

#include <array>
#include <stdexcept>
#include <string>

#include "runboard/text.h"

namespace runboard::sql {
namespace {

constexpr std::string_view kApplicationId = "2064257744";

struct Table {
  std::string_view name;
  std::string_view columns;
  bool is_required = false;
};

constexpr std::array<Table, 11> kTables{{
    {"Experiments",
     "rowid INTEGER PRIMARY KEY, experiment_id INTEGER NOT NULL, experiment_name TEXT, user_id INTEGER, "
     "inserted_time REAL, started_time REAL, is_watching INTEGER",
     true},
    {"Runs",
     "rowid INTEGER PRIMARY KEY, run_id INTEGER NOT NULL, run_name TEXT, experiment_id INTEGER, "
     "inserted_time REAL, started_time REAL, finished_time REAL",
     true},
    {"Tags",
     "rowid INTEGER PRIMARY KEY, tag_id INTEGER NOT NULL, tag_name TEXT, run_id INTEGER, inserted_time REAL, "
     "display_name TEXT, plugin_name TEXT, plugin_data BLOB",
     true},
    {"Tensors",
     "rowid INTEGER PRIMARY KEY, series INTEGER, step INTEGER, computed_time REAL, dtype INTEGER, shape TEXT, data "
     "BLOB",
     true},
    {"TensorStrings", "rowid INTEGER PRIMARY KEY, tensor_rowid INTEGER NOT NULL, idx INTEGER NOT NULL, data BLOB"},
    {"Descriptions", "id INTEGER PRIMARY KEY, description TEXT"},
    {"Ids", "id INTEGER PRIMARY KEY"},
    {"Users", "rowid INTEGER PRIMARY KEY, user_id INTEGER NOT NULL, user_name TEXT, email TEXT, inserted_time REAL"},
    {"Graphs",
     "rowid INTEGER PRIMARY KEY, graph_id INTEGER NOT NULL, run_id INTEGER, inserted_time REAL, graph_def BLOB"},
    {"Nodes",
     "rowid INTEGER PRIMARY KEY, graph_id INTEGER NOT NULL, node_id INTEGER NOT NULL, node_name TEXT, op TEXT, "
     "device TEXT, node_def BLOB"},
    {"NodeInputs",
     "rowid INTEGER PRIMARY KEY, graph_id INTEGER NOT NULL, node_id INTEGER NOT NULL, idx INTEGER NOT NULL, "
     "input_node_id INTEGER NOT NULL, input_node_idx INTEGER, is_control INTEGER"},
}};

// They have TensorBoard's names, so that its own writer does not add them a second time.
constexpr std::array kUniqueIndexes{
    "ExperimentIdIndex ON Experiments (experiment_id)",
    "ExperimentNameIndex ON Experiments (user_id, experiment_name) WHERE experiment_name IS NOT NULL",
    "RunIdIndex ON Runs (run_id)",
    "RunNameIndex ON Runs (experiment_id, run_name) WHERE run_name IS NOT NULL",
    "TagIdIndex ON Tags (tag_id)",
    "TagRunNameIndex ON Tags (run_id, tag_name) WHERE run_id IS NOT NULL AND tag_name IS NOT NULL",
    "TensorSeriesStepIndex ON Tensors (series, step) WHERE series IS NOT NULL AND step IS NOT NULL",
    "TensorStringIndex ON TensorStrings (tensor_rowid, idx)",
    "UserIdIndex ON Users (user_id)"};

void check_table(Database& database, const Table& table) {
  const auto lacks = [](const std::string& what) {
    return std::runtime_error("it is not a database of TensorBoard's, as it has no " + what);
  };
  if (!has_table(database, table.name)) throw lacks("table " + std::string(table.name));
  for (const auto definition : split(table.columns, ',')) {
    const auto column = split(definition, ' ').front();
    if (column == "rowid" || database.integer("SELECT 1 FROM pragma_table_info(?) WHERE name = ?", table.name, column))
      continue;
    throw lacks("column " + std::string(table.name) + '.' + std::string(column));
  }
}

}  // namespace

void check_schema(Database& database) {
  for (const Table& table : kTables) {
    if (table.is_required) check_table(database, table);
  }
}

bool has_table(Database& database, std::string_view name) {
  return database.integer("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ? COLLATE NOCASE", name)
      .has_value();
}

void complete_schema(Database& database) {
  const bool is_new = database.integer("SELECT count(*) FROM sqlite_master") == 0;
  if (!is_new) check_schema(database);
  std::string script = is_new ? "PRAGMA application_id = " + std::string(kApplicationId) + ';' : "";
  for (const Table& table : kTables) {
    script.append("CREATE TABLE IF NOT EXISTS ").append(table.name).append(" (").append(table.columns).append(");");
  }
  for (const char* index : kUniqueIndexes)
    script.append("CREATE UNIQUE INDEX IF NOT EXISTS ").append(index).append(";");
  Transaction transaction(database, Database::Mode::kWrite);
  database.run_script(script);
  transaction.commit();
}

}  // namespace runboard::sql
