#include "database.h"
#include "folders.h"
#include "runboard/detail/sqlite.h"
#include "runboard/testing/files.h"
#include "tests/fuzz/reading.h"

namespace runboard::fuzz {
namespace {

auto target_in_folders(const std::string& name) {
  return [path = "absent/" + std::string(32, 'a') + '/' + name](std::string_view input) {
    read_in_chunks(path, input, [&](const Chunk& chunk, Output& output) {
      return mlflow::parse_in_folders(chunk, Path(path), output);
    });
  };
}

void read_database(std::string_view input) {
  read_in_chunks(scratch_file("mlflow.db", input).text(), "two turns", [](const Chunk& chunk, Output& output) {
    try {
      std::ignore = mlflow::parse_database(chunk, output);
    } catch (const StartAgain&) {
      throw std::runtime_error("its rows are out of order");
    }
    return std::size_t{0};
  });
}

std::string small_database() {
  const Path path = scratch_file("seed.db", "");
  sqlite::Database(path.text(), sqlite::Database::Mode::kWrite).run_script(R"(
      PRAGMA page_size = 512;
      CREATE TABLE experiments (experiment_id, name);
      CREATE TABLE runs (run_uuid, name, status, lifecycle_stage, experiment_id);
      CREATE TABLE params (run_uuid, key, value);
      CREATE TABLE metrics (run_uuid, key, value, timestamp, step, is_nan);
      INSERT INTO runs VALUES ('r', 'owl', 'FAILED', 'active', 1);
      INSERT INTO params VALUES ('r', 'lr', '0.5');
      INSERT INTO metrics VALUES ('r', 'loss', 1, 1700000000000, 0, 0);)");
  return testing::read_file(path.text());
}

}  // namespace

std::vector<Target> targets() {
  return {
      {"mlflow_meta", target_in_folders("meta.yaml"), {"run_id: a\nrun_name: 'owl'\nstatus: 3\ntags: []\n"}},
      {"mlflow_metric", target_in_folders("metrics/loss"), {"1700000000000 nan 1\n1700000000001 0.5 2 data digest\n"}},
      {"mlflow_database", read_database, {small_database()}}};
}

}  // namespace runboard::fuzz
