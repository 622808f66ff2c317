// What W&B and MLflow leave on the disk.
#include "runboard/detail/sqlite.h"
#include "tests/support/log_folder.h"
#include "tests/support/wandb_file.h"

namespace runboard::testing {
namespace trackers_test {

const std::string kRunId(32, 'a');

std::string wandb_path(const std::string& id) { return "wandb/offline-run-1-" + id + "/run-" + id + ".wandb"; }

std::string meta(const std::string& status, const std::string& stage) {
  return "run_id: " + kRunId + "\nrun_name: owl\nstatus: " + status + "\nlifecycle_stage: " + stage + '\n';
}

}  // namespace trackers_test

BOOST_FIXTURE_TEST_SUITE(trackers_test, LogFolder)

BOOST_AUTO_TEST_CASE(a_wandb_run_has_its_name_its_config_its_points_and_its_end) {
  const auto job = [](const char* id, std::int64_t code) {
    return wandb::file_of({wandb::run(id, "calm-river", {{"opt", R"({"lr": 0.5})"}, {"_wandb", "{}"}}),
                           wandb::history(0, {{"loss", "3"}, {"val", R"({"acc": NaN})"}, {"text", R"("x")"}}),
                           wandb::stats({{"cpu", "12.5"}}), wandb::exit(code)});
  };
  put(wandb_path("aaa"), job("aaa", 0));
  std::filesystem::create_directory_symlink("offline-run-1-aaa", logs / "wandb/latest-run");
  BOOST_TEST(points() ==
             "wandb/calm-river loss 0=3\nwandb/calm-river system/cpu 0=12.5\nwandb/calm-river val/acc 0=NaN");
  BOOST_TEST(jobs().at("wandb/calm-river")["hparams"].keys() == Strings{"opt.lr"}, kEach);
  put(wandb_path("bbb"), job("bbb", 1));
  BOOST_TEST(statuses() == "wandb/calm-river (aaa)=finished wandb/calm-river (bbb)=died");
  BOOST_TEST(jobs().at("wandb/calm-river (bbb)")["label"].text() == "calm-river");
}

BOOST_AUTO_TEST_CASE(the_trainers_step_counts_before_wandbs_own) {
  put(wandb_path("a"),
      wandb::file_of({wandb::run("a", "x"), wandb::history(0, {{"loss", "3"}, {"train/global_step", "50"}})}));
  BOOST_TEST(points() == "wandb/x loss 50=3");
}

BOOST_AUTO_TEST_CASE(a_cut_record_is_waited_for_and_damage_costs_its_block) {
  Strings records{wandb::run("a", "x")};
  for (int step = 0; step < 5; ++step)
    records.push_back(wandb::history(step, {{"loss", "1"}, {"pad", '"' + std::string(30'000, 'p') + '"'}}));
  auto file = wandb::file_of(records);
  put(wandb_path("a"), file.substr(0, std::size_t{2} * 32'768));
  BOOST_TEST(points() == "wandb/x loss 0=1 1=1");
  BOOST_TEST(!contains(complaints(), "warning"));
  file[40'000] = '!';
  put(wandb_path("a"), file);
  BOOST_TEST(points() == "wandb/x loss 0=1 3=1 4=1");
  BOOST_TEST(contains(complaints(), "wrong checksum"));
}

BOOST_AUTO_TEST_CASE(wandbs_media_and_console_reach_the_dashboards) {
  const std::string picture = "\x89PNG\r\n\x1A\npixels";
  put("wandb/offline-run-1-a/files/media/images/p.png", picture);
  put("wandb/offline-run-1-a/files/media/table/t.json", R"({"columns": ["word", "n"], "data": [["cat", 2]]})");
  write_file(scratch / "secret.png", "secret");
  std::filesystem::create_symlink(scratch / "secret.png", logs / "wandb/offline-run-1-a/files/media/images/link.png");
  put(wandb_path("a"),
      wandb::file_of(
          {wandb::run("a", "x"), wandb::printed("\x1B[1m10%\r99%\x1B[0m\n"), wandb::printed("<b>ready</b>\n"),
           wandb::history(3, {{"h", R"({"_type": "histogram", "values": [1, 2], "bins": [0, 0.5, 1]})"},
                              {"p", R"({"_type": "image-file", "path": "media/images/p.png", "width": 1})"},
                              {"link", R"({"_type": "image-file", "path": "media/images/link.png"})"},
                              {"up", R"({"_type": "image-file", "path": "media/../../../../../secret.png"})"},
                              {"t", R"({"_type": "table-file", "path": "media/table/t.json", "nrows": 1})"}})}));
  BOOST_TEST(points().empty());
  BOOST_TEST(contains(command({"export", "--kind=histograms"}).output, "[[0.0,0.5,1.0],[0.5,1.0,2.0]]"));
  const auto texts = command({"export", "--kind=text", "--format=jsonl"}).output;
  BOOST_TEST(contains(texts, R"(```\u000A99%\u000A<b>ready</b>\u000A```)"));
  BOOST_TEST(contains(texts, R"([["word","n"],["cat","2"]])"));

  const Board board({.logdir = logs});
  board.wait_until_loaded();
  const auto image = [&](const std::string& tag) {
    return board.get("/data/plugin/images/individualImage?run=wandb/x&sample=0&step=3&tag=" + tag).body;
  };
  BOOST_TEST(image("p") == picture);
  BOOST_TEST(contains(image("link"), "leads out of the log directory"));
  BOOST_TEST(contains(image("up"), "not among the run's media"));
}

BOOST_AUTO_TEST_CASE(mlflows_folders_are_one_job_for_each_run) {
  const auto run = "mlruns/7/" + kRunId + '/';
  put("mlruns/7/meta.yaml", "name: forecast\n");
  put(run + "meta.yaml", meta("4", "active"));
  put(run + "metrics/train/loss", "1700000000000 3.5 1\n1700000001000 nan 2\nbroken\n1700000002000 1.");
  put(run + "params/batch size", "64");
  put(run + "params/python", "3.10");
  put(run + "artifacts/metrics.csv", "step,loss\n1,2\n");
  BOOST_TEST(points() == "mlruns/forecast/owl train/loss 1=3.5 2=NaN");
  BOOST_TEST(contains(complaints(), "line 3 is not"));
  const Parsed row = jobs().at("mlruns/forecast/owl");
  BOOST_TEST(row["status"].text() == "died");
  BOOST_TEST(row["hparams"]["batch size"].number() == 64);
  BOOST_TEST(row["hparams"]["python"].text() == "3.10");
  put(run + "meta.yaml", meta("3", "deleted"));
  BOOST_TEST(jobs().empty());
}

BOOST_AUTO_TEST_CASE(a_parameter_that_is_a_link_to_another_file_is_not_shown) {
  const auto run = "mlruns/7/" + kRunId + '/';
  put(run + "meta.yaml", meta("3", "active"));
  put(run + "params/own", "1");
  write_file(scratch / "private", "hunter2");
  std::filesystem::create_symlink(scratch / "private", logs / run / "params/stolen");
  BOOST_TEST(jobs().at("mlruns/7/owl")["hparams"].keys() == Strings{"own"}, kEach);

  // A whole store that is linked in keeps its own.
  std::filesystem::rename(logs / "mlruns", scratch / "elsewhere");
  std::filesystem::create_directory_symlink(scratch / "elsewhere", logs / "mlruns");
  BOOST_TEST(jobs().at("mlruns/7/owl")["hparams"].keys() == Strings{"own"}, kEach);
}

BOOST_AUTO_TEST_CASE(mlflows_database_is_followed_and_never_keeps_its_writer_waiting) {
  const Board board;
  sqlite::Database database(board.logdir() / "mlflow.db", sqlite::Database::Mode::kWrite);
  database.run_script(R"(
      CREATE TABLE experiments (experiment_id INTEGER PRIMARY KEY, name);
      CREATE TABLE runs (run_uuid, name, status, lifecycle_stage, experiment_id);
      CREATE TABLE params (run_uuid, key, value);
      CREATE TABLE metrics (run_uuid, key, value, timestamp, step, is_nan);
      INSERT INTO experiments VALUES (1, 'e');
      INSERT INTO runs VALUES ('r1', 'owl', 'RUNNING', 'active', 1), ('r2', 'gone', 'FINISHED', 'deleted', 1);
      INSERT INTO params VALUES ('r1', 'lr', '0.5');
      INSERT INTO metrics VALUES ('r2', 'loss', 1, 1700000000000, 0, 0);
      WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 9999)
      INSERT INTO metrics SELECT 'r1', 'loss', 0, 1700000000000 + i, i, i = 5 FROM n;)");
  for (std::int64_t step = 10'000; step < 10'020; ++step) {
    database.run("INSERT INTO metrics VALUES ('r1', 'loss', 1, 1700000010000, ?, 0)", step);
  }
  board.wait_for_steps("mlflow.db/e/owl", steps_from(0, 10'020));
  BOOST_TEST(contains(board.get("/data/plugin/scalars/scalars?run=mlflow.db/e/owl&tag=loss").body, R"(,5,"NaN"])"));
  database.run("UPDATE runs SET status = 'FINISHED'");
  const auto rows = board.wait_for("/data/plugin/hparams/table", "finished").body;
  BOOST_TEST(contains(rows, R"("lr":0.5)"));
  BOOST_TEST(!contains(rows, "gone"));
  database.run_script("DELETE FROM metrics; INSERT INTO metrics VALUES ('r1', 'loss', 1, 1700000020000, 7, 0)");
  board.wait_for_steps("mlflow.db/e/owl", {7});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
