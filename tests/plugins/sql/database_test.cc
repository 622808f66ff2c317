#include <sqlite3.h>

#include <filesystem>
#include <memory>

#include "tests/support/answers.h"
#include "tests/support/summaries.h"
#include "tests/support/written_file.h"

namespace runboard::testing {
namespace database_test {

namespace fs = std::filesystem;

const std::string kScalars = "/data/plugin/scalars/scalars?";

struct Databases {
  void take_tensorboards() const { fs::copy(source_path("tests/fixtures/imported.sqlite"), path); }

  [[nodiscard]] Launch serving() const { return {.flags = {"--logdir=", "--db=sqlite:" + path.string()}}; }
  [[nodiscard]] Launch importing(const fs::path& from) const {
    return {.flags = {"--db_import", "--db=sqlite:" + path.string()}, .logdir = from};
  }

  // Gives the first column of the last row, or the error.
  std::string run(const std::string& sql) const {  // NOLINT(modernize-use-nodiscard): most are run for their effect.
    sqlite3* opened = nullptr;
    sqlite3_open(path.c_str(), &opened);
    const std::unique_ptr<sqlite3, int (*)(sqlite3*)> database(opened, sqlite3_close);
    sqlite3_busy_timeout(opened, 10'000);
    std::string last;
    const auto keep = [](void* text, int, char** columns, char**) {
      *static_cast<std::string*>(text) = *columns != nullptr ? *columns : "NULL";
      return 0;
    };
    return sqlite3_exec(opened, sql.c_str(), keep, &last, nullptr) == SQLITE_OK ? last : sqlite3_errmsg(opened);
  }

  void change(const std::string& sql) const { BOOST_TEST_REQUIRE(run(sql) == ""); }

  TemporaryDirectory folder;
  fs::path path = folder / "runs ?#'.sqlite";
  fs::path logs = folder / "logs";
};

Steps tens(std::int64_t count) {
  Steps steps = steps_from(0, count);
  for (auto& step : steps) step *= 10;
  return steps;
}

}  // namespace database_test

BOOST_FIXTURE_TEST_SUITE(database_test, Databases)

BOOST_AUTO_TEST_CASE(tensorboards_database_is_served_and_left_as_it_was) {
  take_tensorboards();
  const auto before = read_file(path);
  Board board(serving());
  board.wait_until_loaded();
  BOOST_TEST(board.json("/data/runs").texts().size() == 3U);
  for (const auto& [run, scale] : {std::pair("baseline/train", 1.0), {"baseline/eval", 1.25}, {"wide/train", 0.5}}) {
    const auto loss = board.json(kScalars + "tag=loss&run=" + run).items();
    const auto accuracy = board.json(kScalars + "tag=metrics/accuracy&run=" + run).items();
    BOOST_TEST(board.steps_of(run) == tens(20), kEach);
    for (std::size_t index = 0; index < loss.size(); ++index) {
      BOOST_TEST(static_cast<float>(loss[index].at(2).number()) ==
                 static_cast<float>(scale / static_cast<double>(index + 1)));
      BOOST_TEST(accuracy.at(index).at(2).number() == static_cast<double>(index) / 32);
    }
  }
  BOOST_TEST(board.json("/data/environment")["data_location"].text() == "sqlite:" + path.string());
  BOOST_TEST(board.process().stop() == 0);
  BOOST_TEST((read_file(path) == before));
  BOOST_TEST(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}

BOOST_AUTO_TEST_CASE(experiments_are_listed_and_select_runs) {
  take_tensorboards();
  const Board board(serving());
  board.wait_until_loaded();
  BOOST_TEST(board.get("/data/experiments").body ==
             R"([{"id":2,"name":"baseline","startTime":0.0},{"id":9,"name":"wide","startTime":0.0}])");
  const Parsed run = board.json("/data/experiment_runs?experiment=9").at(0);
  BOOST_TEST(run["id"].integer() == 10);
  BOOST_TEST(run["name"].text() == "wide/train");
  BOOST_TEST(run["tags"].at(0)["id"].integer() == 11);
  BOOST_TEST(run["tags"].at(1)["name"].text() == "metrics/accuracy");
  BOOST_TEST(board.get("/data/runs?experiment=9").body == R"(["wide/train"])");

  const auto first_loss = [&](const std::string& target) { return board.json(target).at(0).at(2).number(); };
  BOOST_TEST(first_loss(kScalars + "tag=loss&run=train&experiment=2") == 1);
  BOOST_TEST(first_loss(kScalars + "tag=loss&run=train&experiment=9") == 0.5);
  BOOST_TEST(first_loss(kScalars + "tag=loss&run=wide/train&experiment=9") == 0.5);
  BOOST_TEST(first_loss(kScalars + "tag=loss&run=wide/train&experiment=") == 0.5);
  BOOST_TEST(first_loss("/experiment/9" + kScalars + "tag=loss&run=train") == 0.5);
  BOOST_TEST(board.get(kScalars + "tag=loss&run=wide/train&experiment=2").status == 404);
  BOOST_TEST(board.get(kScalars + "tag=loss&run=train&experiment=2%20OR%201").status == 404);
  BOOST_TEST(contains(board.get("/experiment/9/data/plugin/scalars/export?run=w.*").body, "wide/train,loss"));
  BOOST_TEST(Board().get("/data/experiments").body == "[]");
}

BOOST_AUTO_TEST_CASE(another_writer_is_followed) {
  take_tensorboards();
  const Board board(serving());
  const std::string insert = "INSERT INTO Tensors (series, step, dtype, computed_time, shape, data) VALUES ";
  change(insert +
         "(4, NULL, NULL, NULL, NULL, zeroblob(16)), (4, -1, 1, 0, '', zeroblob(4)), (4, 200, 2, 2e9, '', "
         "x'0000000000000440')");
  board.wait_for_steps("baseline/train", tens(21));
  BOOST_TEST(board.json(kScalars + "tag=loss&run=baseline/train").at(20).at(2).number() == 2.5);
  change(
      "UPDATE Tensors SET step = 210, dtype = 9, computed_time = 2e9, shape = '', data = x'0700000000000000' WHERE "
      "step IS NULL");
  board.wait_for_steps("baseline/train", tens(22));
  change("UPDATE Tensors SET data = x'00B8C145' WHERE series = 4 AND step = 30");
  board.wait_for(kScalars + "tag=loss&run=baseline/train", ",30,6199.0]");
  change("DELETE FROM Tensors WHERE series = 4 AND step >= 50");
  board.wait_for_steps("baseline/train", tens(5));
  change(insert + "(4, 50, 1, 2e9, '', x'00')");
  board.wait_for("/data/changes", "is not a single real number");
  change(
      "UPDATE Experiments SET experiment_name = 'narrow' WHERE experiment_id = 9; DELETE FROM Runs WHERE run_id != 10");
  board.wait_for("/data/runs", R"(["narrow/train"])");

  for (const char* suffix : {"", "-wal", "-shm"}) fs::remove(path.string() + suffix);
  board.wait_for("/data/changes", "the file is gone");
  BOOST_TEST(board.steps_of("narrow/train") == tens(20), kEach);
  take_tensorboards();
  board.wait_for_steps("baseline/train", tens(20));
}

BOOST_AUTO_TEST_CASE(tensors_and_graphs_are_read_as_tensorflow_writes_them) {
  take_tensorboards();
  change(R"(
      INSERT INTO Tags (run_id, tag_id, tag_name, plugin_name) VALUES (3, 20, 'note', 'text'), (3, 21, 'huge', 'histograms'), (3, 22, 'lost', 'text');
      INSERT INTO Tensors VALUES (500, 20, 0, 7, 1, '', 'one'), (501, 20, 1, 7, 1, '2', ''),
                                 (502, 21, 0, 2, 1, '1000000000000000000,3', zeroblob(24)), (503, 22, 0, 7, 1, '', x'90a1b2c3d47f0000');
      INSERT INTO TensorStrings (tensor_rowid, idx, data) VALUES (501, 1, 'three'), (501, 0, 'two');
      INSERT INTO Graphs (run_id, graph_id, inserted_time, graph_def) VALUES (3, 30, 1, '');
      INSERT INTO Nodes (graph_id, node_id, node_name, op) VALUES (30, 0, 'x', 'Split'), (30, 1, 'y', 'Neg');
      INSERT INTO NodeInputs (graph_id, node_id, idx, input_node_id, input_node_idx, is_control) VALUES (30, 1, 0, 0, 1, 0), (30, 1, 1, 0, 0, 1))");
  const Board board(serving());
  board.wait_until_loaded();
  const auto body = [&](const std::string& route) {
    return board.get("/data/plugin/" + route + "&run=baseline/train").body;
  };
  const Parsed notes(body("text/text?tag=note"));
  BOOST_TEST(notes.at(0)["text"].text() == "<p>one</p>");
  BOOST_TEST(notes.at(1)["text"].text().find("two") < notes.at(1)["text"].text().find("three"));
  BOOST_TEST(contains(body("histograms/histograms?tag=huge"), "no record can hold a tensor of shape"));
  BOOST_TEST(contains(body("text/text?tag=lost"), "importer saves no strings"));
  BOOST_TEST(contains(body("graphs/graph?"), "op: \"Neg\"\n  input: \"x:1\"\n  input: \"^x\""));
}

BOOST_AUTO_TEST_CASE(a_file_that_is_no_such_database_is_refused_untouched) {
  const auto expect_refusal = [&](const std::string& reason) {
    const auto before = read_file(path);
    for (const Launch& launch : {serving(), importing(logs)}) {
      BOOST_TEST(contains(thrown_by([&] { const Board board(launch); }), reason));
      BOOST_TEST((read_file(path) == before));
      BOOST_TEST(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
    }
    fs::remove(path);
  };
  write_file(path, "step,loss\n0,1.5\n" + std::string(5000, '\n'));
  expect_refusal("not a database");
  change("CREATE TABLE Customers (name TEXT)");
  expect_refusal("it has no table Experiments");
  take_tensorboards();
  change("ALTER TABLE Tags DROP COLUMN plugin_name");
  expect_refusal("it has no column Tags.plugin_name");

  BOOST_TEST(contains(thrown_by([&] { const Board board(serving()); }), "No such file"));
  BOOST_TEST(!fs::exists(path));
  const Outcome other = run_host({"--db=postgres://me:secret@localhost/runs", "--port=0"});
  BOOST_TEST(contains(other.errors, "expected sqlite:PATH"));
  BOOST_TEST(!contains(other.errors, "secret"));
  BOOST_TEST(contains(run_host({"--db_import", "--port=0"}).errors, "needs a --logdir"));
}

BOOST_AUTO_TEST_CASE(an_import_answers_as_the_logs_do) {
  const auto from = source_path("tests/fixtures/logs");
  Board importer(importing(from));
  importer.wait_until_loaded();
  BOOST_TEST(importer.process().stop() == 0);
  BOOST_TEST(run("PRAGMA journal_mode") == "delete");

  const Board disk({.logdir = from});
  const Board database(serving());
  disk.wait_until_loaded();
  database.wait_until_loaded();
  const auto targets = summary_targets(disk);
  BOOST_TEST(targets.size() > 100U);
  expect_same_answers(disk, database, targets);
}

BOOST_AUTO_TEST_CASE(an_import_follows_the_logs_and_keeps_what_they_lose) {
  const auto file = logs / "it's/\"; DROP TABLE Runs; --" / kEventFile;
  const auto name = percent_encoded("it's/\"; DROP TABLE Runs; --");
  write_file(file, losses(0, 10) +
                       record("step: 0 summary { values { tag: 'loss' histogram { right_edges: 1 counts: 2 } } }"));
  const Board board(importing(logs));
  board.wait_for_steps(name, steps_from(0, 10));
  BOOST_TEST(run("SELECT group_concat(tag_name) FROM Tags WHERE plugin_name = 'histograms'") == "loss (histograms)");
  append_file(file, losses(10, 20));
  board.wait_for_steps(name, steps_from(0, 20));
  append_file(file, losses(5, 8, 100));
  board.wait_for_steps(name, steps_from(0, 8));
  BOOST_TEST(board.json(kScalars + "tag=loss&run=" + name).at(7).at(2).number() == 107);

  fs::remove(file);
  write_file(logs / "later" / kEventFile, losses(0, 1));
  board.wait_for_steps("later", {0});
  BOOST_TEST(board.steps_of(name) == steps_from(0, 8), kEach);
}

BOOST_AUTO_TEST_CASE(an_earlier_attempt_is_imported_as_a_run) {
  WrittenFile(0).log("loss", span(0, 20)).write_to(logs / "job");
  const Board board(importing(logs));
  board.wait_for_steps("job", span(0, 20));
  WrittenFile(100).log("loss", span(0, 3)).write_to(logs / "job");
  board.wait_for_steps("job", span(0, 3));
  BOOST_TEST(board.steps_of("job+(attempt+1)") == span(0, 20), kEach);
  BOOST_TEST(run("SELECT count(*) || '' FROM Tensors") == "23");
}

BOOST_AUTO_TEST_CASE(another_job_of_the_same_name_overwrites_nothing) {
  take_tensorboards();
  write_file(logs / "wide/train" / kEventFile, losses(0, 15));
  Board board(importing(logs));
  board.wait_for_steps("wide/train", steps_from(0, 15));
  BOOST_TEST(board.steps_of("wide/train", percent_encoded("loss (earlier, 11)")) == tens(20), kEach);
  BOOST_TEST(contains(board.process().errors(), "they are kept as"));
}

BOOST_AUTO_TEST_CASE(a_command_imports_nothing) {
  write_file(logs / "run" / kEventFile, losses(0, 1));
  BOOST_TEST(contains(run_host({"export", "--db_import", "--db=sqlite:" + path.string(), "--logdir", logs}).output,
                      "run,loss,0"));
  BOOST_TEST(!fs::exists(path));
}

BOOST_AUTO_TEST_CASE(an_import_resumes_after_a_kill_without_duplicates) {
  constexpr int kPoints = 300'000;
  {
    EventWriter writer(logs / "sweep/run", kEpoch);
    PluginBoard::add_curve(writer, "loss", kPoints, [](std::int64_t step) { return static_cast<double>(step); });
  }
  const auto rows = [&] { return parse_number<int>(run("SELECT count(*) FROM Tensors")).value_or(0); };
  for (int round = 0; round < 2; ++round) {
    const int before = rows();
    Board doomed(importing(logs));
    wait_until("a transaction", [&] { return rows() > before || before == kPoints; });
    doomed.process().stop(SIGKILL);
    const Board reader(serving());
    reader.wait_until_loaded();
    BOOST_TEST((reader.steps_of("sweep/run") == steps_from(0, rows())));
  }
  const Board board(importing(logs));
  board.wait_until_loaded();
  BOOST_TEST(rows() == kPoints);
  BOOST_TEST(run("SELECT max(rowid) FROM Tensors") == std::to_string(kPoints), "no row was written twice");
  BOOST_TEST(run("SELECT count(*) FROM Experiments, Runs, Tags") == "1");
  BOOST_TEST(run("PRAGMA integrity_check") == "ok");
}

BOOST_AUTO_TEST_CASE(a_database_stands_beside_the_log_directories) {
  const TemporaryDirectory place;
  std::filesystem::copy_file(source_path("tests/fixtures/imported.sqlite"), place / "old.sqlite");
  write_file(place / "logs/new" / kEventFile, losses(0, 2));
  const Board both({.flags = {"--db=sqlite:" + (place / "old.sqlite").string()}, .logdir = place / "logs"});
  both.wait_until_loaded();
  auto names = both.json("/data/runs").texts();
  BOOST_TEST(std::erase(names, "new") == 1U);
  BOOST_TEST_REQUIRE(!names.empty());
  for (const auto& name : names) BOOST_TEST(name.starts_with("old.sqlite/"), name);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
