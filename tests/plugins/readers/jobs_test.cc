// Which runs are one job, and that a job in two formats has each point once.
#include "tests/support/log_folder.h"
#include "tests/support/summaries.h"
#include "tests/support/wandb_file.h"

namespace runboard::testing {
namespace jobs_test {

struct Layouts : LogFolder {
  void events(const std::string& run, const std::string& records) const { put(run + '/' + kEventFile, records); }

  // As Hugging Face's Trainer logs a job of ten steps.
  void launch(const std::string& run, std::int64_t first, std::int64_t last, double later) const {
    EventWriter writer(logs / run, kEpoch + later);
    const auto arguments = string_tensor({1}, {R"({"max_steps": 10, "per_device_train_batch_size": 8})"});
    writer.add_tensor("text", {.tag = "args/text_summary"}, 0, arguments, kEpoch + later);
    for (auto step = first; step < last; ++step) {
      const auto at = static_cast<double>(step);
      writer.add_scalar({.tag = "train/loss"}, step, at, kEpoch + later + at);
      writer.add_scalar({.tag = "train/epoch"}, step, at, kEpoch + later + at);
    }
  }
};

}  // namespace jobs_test

BOOST_FIXTURE_TEST_SUITE(jobs_test, Layouts)

BOOST_AUTO_TEST_CASE(the_launches_of_a_hugging_face_job_are_one_curve) {
  launch("job/runs/Dec29_21-00-00_vm", 1, 7, 0);
  launch("job/runs/Dec29_22-00-00_vm", 5, 9, 3600);
  events("runs/Dec29_21-00-00_vm", losses(0, 1));
  events("runs/Dec29_22-00-00_vm", losses(0, 1));
  BOOST_TEST(statuses() == "job=died runs/Dec29_21-00-00_vm=silent runs/Dec29_22-00-00_vm=silent");
  BOOST_TEST(contains(points(), "job train/loss 1=1 2=2 3=3 4=4 5=5 6=6 5=5 6=6 7=7 8=8\n"));

  // TensorBoard's routes go on naming folders.
  BOOST_TEST(
      contains(command({"export", "--points=tensorboard"}).output, "\njob/runs/Dec29_22-00-00_vm,train/loss,5,"));
  const Board board({.logdir = logs});
  board.wait_until_loaded();
  BOOST_TEST(board.json("/data/runs").texts().size() == 4U);
  BOOST_TEST(board.steps_of("job/runs/Dec29_22-00-00_vm", "train/loss") == steps_from(5, 9), kEach);
  BOOST_TEST(board.steps_of("job", "train/loss") == steps_from(1, 9), kEach);
}

BOOST_AUTO_TEST_CASE(a_job_follows_its_parts_as_they_come_grow_and_go) {
  std::filesystem::create_directory(logs);
  const Board board({.logdir = logs});
  launch("job/runs/Dec29_21-00-00_vm", 1, 4, 0);
  board.wait_for_steps("job", steps_from(1, 4), "train/loss");
  launch("job/runs/Dec29_22-00-00_vm", 4, 6, 3600);
  board.wait_for_steps("job", steps_from(1, 6), "train/loss");
  std::filesystem::remove_all(logs / "job/runs/Dec29_21-00-00_vm");
  board.wait_for_steps("job", steps_from(4, 6), "train/loss");
  std::filesystem::remove_all(logs / "job");
  board.wait_for("/data/changes", R"("job_ids":"")");
}

BOOST_AUTO_TEST_CASE(real_keras_and_pytorch_sub_runs_keep_their_charts) {
  logs = source_path("tests/fixtures/logs");
  const auto rows = jobs();
  BOOST_TEST(rows.at("keras_fit/sequential")["metrics"].has("validation/epoch_loss"));
  BOOST_TEST(rows.at("torch_scalars/baseline")["metrics"].has("acc/top/k5"));
  BOOST_TEST(rows.at("tensorboardx/run")["metrics"].has("data/pair/sin"));
  BOOST_TEST(!rows.contains("tensorboardx/run/trial"));
  BOOST_TEST(rows.contains("tf1_classic/train"));

  const Board board({.logdir = logs});
  board.wait_until_loaded();
  BOOST_TEST(contains(board.get("/data/plugin/scalars/index").body, R"("chart":"epoch_loss")"));
  BOOST_TEST(
      board.get("/data/plugin/scalars/chart?tag=acc/top/k5&runs=0-999&width=9&axis=tag&x_tag=acc/top/k1").status ==
      200);
}

BOOST_AUTO_TEST_CASE(a_renamed_tensor_is_still_found_in_its_file) {
  put(std::string("fit/train/") + kEventFile + ".v2", scalar("epoch_loss", 0, 1, kEpoch));
  EventWriter(logs / "fit/validation", kEpoch)
      .add_tensor("text", {.tag = "note"}, 0, string_tensor({}, {"held out"}), kEpoch);
  BOOST_TEST(contains(command({"export", "--kind=text"}).output, "fit,validation/note,0,1.7e+09,held out"));
}

BOOST_AUTO_TEST_CASE(the_result_of_add_hparams_stays_off_the_curve) {
  events("trial", losses(1, 3));
  {
    EventWriter results(logs / "trial/1700000003.5", kEpoch + 3);
    const auto ended = wire::bytes_field(4, wire::integer_field(1, 1));
    results.add_tensor("hparams", {.tag = "_hparams_/session_end_info", .plugin_content = ended}, 0,
                       number_tensor({0}, {}), kEpoch + 3);
    results.add_scalar({.tag = "loss"}, 0, 9, kEpoch + 3);
  }
  BOOST_TEST(points() == "trial hparam/loss 0=9\ntrial loss 1=1 2=2");
}

BOOST_AUTO_TEST_CASE(a_second_format_adds_only_what_the_first_lacks) {
  events("same", losses(1, 4));
  put("same/progress.csv", "step,loss,fps\n1,1.00001,9\n2,2,9\n3,3,9\n4,4,9\n");
  events("renamed", scalar("ray/tune/loss", 1, 5, kEpoch) + scalar("ray/tune/loss", 2, 4, kEpoch + 1));
  put("renamed/result.json", "{\"training_iteration\": 1, \"loss\": 5}\n{\"training_iteration\": 2, \"loss\": 4}\n");
  events("finer", scalar("loss", 0, 0, kEpoch) + scalar("loss", 2, 2, kEpoch + 2));
  put("finer/metrics.csv", "step,loss\n0,0\n1,1\n2,2\n");
  events("other", losses(1, 3));
  put("other/metrics.csv", "epoch,loss\n1,8\n2,7\n");
  BOOST_TEST(
      points() ==
      "finer loss 0=0 2=2 1=1\nother loss 1=1 2=2\nother metrics.csv/loss 1=8 2=7\nrenamed ray/tune/loss 1=5 2=4\n"
      "same fps 1=9 2=9 3=9 4=9\nsame loss 1=1 2=2 3=3 4=4");
}

BOOST_AUTO_TEST_CASE(another_training_in_another_format_is_a_later_attempt) {
  events("job", losses(1, 3));
  put("job/metrics.csv", "step,loss\n1,8\n2,7\n", std::chrono::hours(1));
  BOOST_TEST(contains(command({"export"}).output, "job,loss,1,,8.0,2,true"));
}

BOOST_AUTO_TEST_CASE(a_tracker_beside_event_files_is_the_same_job_only_if_they_ran_together) {
  Strings records{wandb::run("a", "calm-river", {{"lr", "0.5"}})};
  for (int step = 1; step < 5; ++step) records.push_back(wandb::history(step, {{"loss", std::to_string(step)}}));
  put("wandb/run-1-a/run-a.wandb", wandb::file_of(records));
  events("tb/today", losses(1, 5));
  std::string next_day;
  for (int step = 1; step < 5; ++step)
    next_day += scalar("loss", step, static_cast<float>(step), kEpoch + 86'400 + step);
  events("tb/next_day", next_day);
  // As sync_tensorboard leaves it.
  std::filesystem::create_directory(logs / "wandb/run-1-a/files");
  std::filesystem::create_symlink(logs / "tb/today" / kEventFile, logs / "wandb/run-1-a/files" / kEventFile);

  BOOST_TEST(points() == "tb/next_day loss 1=1 2=2 3=3 4=4\ntb/today loss 1=1 2=2 3=3 4=4");
  const Parsed row = jobs().at("tb/today");
  BOOST_TEST(row["label"].text() == "calm-river");
  BOOST_TEST(row["hparams"]["lr"].number() == 0.5);
}

BOOST_AUTO_TEST_CASE(links_between_runs_make_no_further_jobs) {
  for (int index = 0; index < 14; ++index) {
    events("run" + std::to_string(index), losses(0, 2));
    for (const char* name : {"resumed_from", "baseline"}) {
      std::filesystem::create_directory_symlink("../run" + std::to_string(index - 1),
                                                logs / ("run" + std::to_string(index)) / name);
    }
  }
  BOOST_TEST(jobs().size() == 14U);
  const Board board({.logdir = logs});
  board.wait_until_loaded();
  BOOST_TEST(board.json("/data/runs").texts().size() == 14U + 26U);
}

BOOST_AUTO_TEST_CASE(a_status_needs_evidence) {
  const double now = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  launch("at_its_length/runs/Dec29_21-00-00_vm", 1, 11, 0);
  launch("short/runs/Dec29_21-00-00_vm", 1, 5, 0);
  launch("stopped_early/runs/Dec29_21-00-00_vm", 1, 5, 0);
  events("stopped_early/runs/Dec29_21-00-00_vm", scalar("train/train_loss", 4, 1, kEpoch + 5));
  launch("going/runs/Dec29_21-00-00_vm", 1, 5, now - kEpoch - 10);
  launch("paused/runs/Dec29_21-00-00_vm", 1, 5, now - kEpoch - 900);
  events("plain", losses(0, 5));
  put("ray/result.json", "{\"training_iteration\": 1, \"done\": true, \"loss\": 5}\n");
  put("llama/trainer_log.jsonl", "{\"current_steps\": 1, \"total_steps\": 9, \"loss\": 5}\n");
  BOOST_TEST(statuses() ==
             "at_its_length=finished going=live llama=died paused=silent plain=silent ray=finished short=died "
             "stopped_early=finished");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
