// CSV, JSON lines and trainer_state.json, as libraries write them and as people save them.
#include "tests/support/log_folder.h"

namespace runboard::testing {
namespace tables_test {

std::string trainer_state(int step, const std::string& history) {
  return R"({"global_step": )" + std::to_string(step) +
         R"(, "max_steps": 20, "stateful_callbacks": {}, "log_history": [)" + history + "]}";
}

}  // namespace tables_test

BOOST_FIXTURE_TEST_SUITE(tables_test, LogFolder)

BOOST_AUTO_TEST_CASE(each_library_has_its_own_column_of_steps) {
  put("keras/training.log", "epoch,loss\r\n0,3\r\n1,2\r\n");
  put("lightning/metrics.csv", "epoch,step,train_loss,val_loss\r\n0,49,3,\r\n0,49,,4\r\n");
  put("sb3/progress.csv", "time/iterations,time/total_timesteps,train/loss\n1,256,\n2,512,7\n");
  put("yolo/results.csv", "   epoch,   train/box_loss\n       1,              2.5\n");
  put("pandas/history.csv", ",loss\n0,5\n1,4\n");
  put("detectron/metrics.json", R"({"iteration": 19, "time": 0.25, "total_loss": NaN})"
                                "\n");
  put("mmengine/vis_data/scalars.json", R"({"iter": 5, "loss": 2, "step": 55})"
                                        "\n");
  BOOST_TEST(points() ==
             "detectron time 19=0.25\ndetectron total_loss 19=NaN\nkeras loss 0=3 1=2\n"
             "lightning epoch 49=0 49=0\nlightning train_loss 49=3\nlightning val_loss 49=4\n"
             "mmengine iter 55=5\nmmengine loss 55=2\npandas loss 0=5 1=4\n"
             "sb3 time/iterations 256=1 512=2\nsb3 train/loss 512=7\nyolo train/box_loss 1=2.5");
}

BOOST_AUTO_TEST_CASE(a_file_as_a_spreadsheet_saves_it_reads_like_a_clean_one) {
  const Strings saved{"step,loss\n1,0.5\n1000,1234.25\n",
                      "step,loss\n1,0.5\n1000,1234.25",
                      "\xEF\xBB\xBFstep;loss\r\n1;0,5\r\n1000;1234,25\r\n",
                      "step;loss\n1;0,5\n1.000;1.234,25\n",
                      "step,loss\n1,0.5\n\"1,000\",\"1,234.25\"\n",
                      "step,loss\n1,\"0,5\"\n1000,\"1234,25\"\n",
                      "step\tloss\r1\t0.5\r1000\t1234.25\r",
                      "sep=;\nStep;loss\n1;50%\n1\u00A0000;1,23425E+03\n",
                      "Results of March,\n,\n\nstep,loss\n,\n1,0.5\n\n1000,1234.25\n,\n",
                      "\"step\",\"loss\",\"note\"\n\"1\",\"0.5\",\"two\nlines, \"\"quoted\"\"\"\n1000.0,1234.25,\n",
                      as_utf16(u"step\tloss\r\n1\t0.5\r\n1000\t1234.25\r\n"),
                      "step,loss,,\n1,0.5,,\n1000,1234.25,,\n",
                      "step,loss\n1,tensor(0.5)\nstep,loss\n1000,\"tensor(1234.25, device='cuda:0')\"\n"};
  for (std::size_t index = 0; index < saved.size(); ++index)
    put(std::to_string(10 + index) + "/metrics.csv", saved[index]);
  const auto all = points();
  BOOST_TEST(split(all, '\n').size() == saved.size());
  for (const auto line : split(all, '\n')) BOOST_TEST(line.substr(2) == " loss 1=0.5 1000=1234.25", line);
  BOOST_TEST(!contains(complaints(), "warning"));
}

BOOST_AUTO_TEST_CASE(a_bad_row_costs_that_row_and_is_reported_with_its_line) {
  put("csv/metrics.csv", "step,loss,acc\n1,9,1\n2,8,1,7\nx,8,1\n4,\"7,1\n5,6,1\n6,oops,2\n");
  put("json/metrics.jsonl", "{\"step\":1,\"loss\":9}\n{\"step\":2,\"lo\n\n{\"loss\":3}\n{\"step\":5,\"loss\":6}\n");
  put("first/metrics.csv", "step,loss\n1,#DIV/0!\n2,8\n");
  BOOST_TEST(points() == "csv acc 1=1 5=1 6=2\ncsv loss 1=9 5=6\nfirst loss 2=8\njson loss 1=9 5=6");
  const Board board({.logdir = logs});
  board.wait_until_loaded();
  const auto changes = board.get("/data/changes").body;
  for (const char* reason : {"line 3 has 4 cells", "line 4 has no whole number", "line 5 has a quotation mark",
                             "line 7 has no number in the column", "line 2 is not JSON",
                             "line 2 has no number in the column", "line 4 has no step"}) {
    BOOST_TEST(contains(changes, reason));
  }
}

BOOST_AUTO_TEST_CASE(what_looks_like_a_log_and_is_not_read_is_named_with_the_cause) {
  put("a/metrics.csv", "\xFF\xFE\xDC\xDC");
  put("b/metrics.csv", "tick,loss\n1,2\n");
  put("c/metrics.jsonl", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n");
  put("d/metrics.json", R"([{"step": 1, "loss": 2}])");
  const Outcome outcome = command({"runs"});
  BOOST_TEST(outcome.code == 0);
  for (const char* cause : {"begins as UTF-16", "one JSON array", "no column of steps", "Git LFS pointer"})
    BOOST_TEST(contains(outcome.errors, cause));
}

BOOST_AUTO_TEST_CASE(flags_add_patterns_and_name_the_step) {
  put("run/curve.dat", "tick,epoch,x\n7,0,2\n");
  BOOST_TEST(points().empty());
  flags = {"--tables_pattern=*.dat", "--tables_step=tick"};
  BOOST_TEST(points() == "run epoch 7=0\nrun x 7=2");
}

BOOST_AUTO_TEST_CASE(data_sets_and_other_files_never_become_runs) {
  put("data/train.csv", "id,age,score,label\n0,45,0.4,0\n");
  put("data/payments.csv", "step,type,amount\n1,CASH,9.5\n");
  put("data/train.jsonl", R"({"step": 1, "reward": 1, "prompt": ")" + std::string(300, 'x') + "\"}\n");
  put("model/tokenizer.json", R"({"step": 1, "loss": 3})");
  put("model/checkpoint-5/metrics.csv", "step,loss\n1,2\n");
  put("eval/metrics.json", "{\n  \"epoch\": 3,\n  \"loss\": 0.5\n}\n");
  put("out/train.log", "INFO: starting, epoch, loss: 3\nepoch 1, loss 0.5\n");
  put("out/export.csv", "run,tag,step,wall_time,value\na,loss,1,2,3\n");
  put(".venv/lib/site-packages/tool/metrics.csv", "step,loss\n1,2\n");
  BOOST_TEST(jobs().empty());
  BOOST_TEST(!contains(complaints(), "warning"));
}

BOOST_AUTO_TEST_CASE(rows_may_name_their_phase_or_their_tag) {
  put("long/metrics.csv", "step,metric,value\n1,loss,3\n1,acc,0.5\n");
  put("phases/log.jsonl", R"({"seed": 1})"
                          "\n"
                          R"({"mode": "train", "epoch": 1, "loss": 3})"
                          "\n"
                          R"({"mode": "val", "epoch": 1, "loss": 4, "top": {"k1": 0.5}})");
  BOOST_TEST(points() ==
             "long acc 1=0.5\nlong loss 1=3\nphases train/loss 1=3\nphases val/loss 1=4\nphases val/top/k1 1=0.5");
}

BOOST_AUTO_TEST_CASE(logs_of_the_users_naming_in_one_folder_are_a_run_each) {
  put("adam.csv", "epoch,loss\n0,3\n");
  put("labels.csv", "id,label\n0,3\n");
  BOOST_TEST(points() == ". loss 0=3");
  put("sgd.csv", "epoch,loss\n0,4\n");
  BOOST_TEST(points() == "adam.csv loss 0=3\nsgd.csv loss 0=4");
}

BOOST_AUTO_TEST_CASE(only_a_date_is_a_wall_time) {
  put("timed/metrics.jsonl", R"({"step": 1, "timestamp": 1700000000500, "loss": 1})"
                             "\n");
  put("untimed/metrics.csv", "step,time,loss\n1,0.25,1\n");
  BOOST_TEST(
      command({"export", "--tag", "loss"}).output ==
      "run,tag,step,wall_time,value,attempt,main\ntimed,loss,1,1700000000.5,1.0,1,true\nuntimed,loss,1,,1.0,1,true\n");
}

BOOST_AUTO_TEST_CASE(a_written_date_is_a_wall_time_if_it_has_a_zone) {
  put("zoned/metrics.csv",
      "step,timestamp,loss\n1,2023-11-14T22:13:19Z,1\n2,2023-11-14 23:13:21.250000+01:00,1\n"
      "3,2023-11-14T17:13:22-0500,1\n");
  put("zoneless/metrics.csv", "step,timestamp,loss\n1,2023-11-14 22:13:20,1\n");
  BOOST_TEST(command({"export"}).output ==
             "run,tag,step,wall_time,value,attempt,main\nzoned,loss,1,1699999999.0,1.0,1,true\n"
             "zoned,loss,2,1700000001.25,1.0,1,true\nzoned,loss,3,1700000002.0,1.0,1,true\n"
             "zoneless,loss,1,,1.0,1,true\n");
}

BOOST_AUTO_TEST_CASE(the_highest_checkpoint_that_is_whole_has_the_job) {
  put("job/checkpoint-9/trainer_state.json", trainer_state(9, R"({"step": 9, "loss": 3})"));
  put("job/checkpoint-10/trainer_state.json",
      trainer_state(10, R"({"step": 9, "loss": 3}, {"step": 10, "eval_loss": NaN})"));
  BOOST_TEST(points() == "job eval/loss 10=NaN\njob train/loss 9=3");
  BOOST_TEST(statuses() == "job=died");
  put("job/checkpoint-20/trainer_state.json", R"({"log_history": [{"st)");
  BOOST_TEST(points() == "job eval/loss 10=NaN\njob train/loss 9=3");
  put("job/checkpoint-20/trainer_state.json",
      trainer_state(20, R"({"step": 9, "loss": 3}, {"step": 10, "eval_loss": NaN})"));
  BOOST_TEST(statuses() == "job=finished");
  BOOST_TEST(jobs().at("job")["hparams"]["max_steps"].number() == 20);
}

BOOST_AUTO_TEST_CASE(a_script_that_is_run_again_over_old_checkpoints_is_another_attempt) {
  put("job/checkpoint-18/trainer_state.json", trainer_state(18, R"({"step": 1, "loss": 3})"));
  put("job/checkpoint-20/trainer_state.json", trainer_state(20, R"({"step": 1, "loss": 3}, {"step": 20, "loss": 2})"));
  put("job/checkpoint-2/trainer_state.json", trainer_state(2, R"({"step": 1, "loss": 7})"), std::chrono::seconds(10));
  BOOST_TEST(points() == "job train/loss 1=3 20=2 1=7");
  BOOST_TEST(statuses() == "job=live");
}

BOOST_AUTO_TEST_CASE(a_half_written_line_is_waited_for_and_a_rewritten_file_is_read_again) {
  const Board board;
  const auto file = board.logdir() / "run/metrics.csv";
  write_file(file, "step,loss\n1,0.5\n2,0.2");
  board.wait_for_steps("run", {1});
  append_file(file, "5\n");
  board.wait_for("/data/plugin/scalars/scalars?run=run&tag=loss", "2,0.25]");
  write_file(file, "acc,step,loss\n,1,0.5\n,2,0.25\n1,3,0.125\n");
  board.wait_for_steps("run", {1, 2, 3});
  BOOST_TEST(board.steps_of("run", "acc") == Steps{3}, kEach);
  write_file(file, "step,loss\n7,1\n");
  board.wait_for_steps("run", {7});
  std::filesystem::remove(file);
  board.wait_for("/data/runs", "[]");
}

BOOST_AUTO_TEST_CASE(a_log_in_utf16_is_followed_even_when_a_write_ends_within_a_character) {
  const Board board;
  const auto csv = as_utf16(u"step,loss,größe\r\n1,9,🙂\r\n2,8,🙂\r\nx,1,\r\n3,7,\r\n");
  const auto lines =
      as_utf16(u"{\"step\":1,\"loss\":9,\"prompt\":\"猫\"}\n{\"step\":2,\"loss\":8,\"prompt\":\"🙂\"}\n");
  for (const auto& [run, name, bytes] : {std::tuple("csv", "metrics.csv", csv), {"json", "metrics.jsonl", lines}}) {
    const auto cut = bytes.rfind("\x3D\xD8") + 3;
    write_file(board.logdir() / run / name, bytes.substr(0, cut));
    board.wait_for_steps(run, {1});
    append_file(board.logdir() / run / name, bytes.substr(cut));
  }
  board.wait_for_steps("csv", {1, 2, 3});
  board.wait_for_steps("json", {1, 2});
  BOOST_TEST(contains(board.get("/data/changes").body, "\"offset\":" + std::to_string(csv.find('x')) + ','));
  const auto samples = board.get("/data/plugin/text/text?run=json&tag=metrics").body;
  BOOST_TEST(contains(samples, "猫"));
  BOOST_TEST(contains(samples, "🙂"));
}

BOOST_AUTO_TEST_CASE(a_long_file_reads_the_same_across_chunks) {
  std::string csv = "step,loss,note\r\n";
  std::string lines;
  for (int step = 0; step < 100'000; ++step) {
    csv += std::to_string(step) + ",0.5,\"a\r\nb\"\r\n";
    lines += R"({"step": )" + std::to_string(step) + ", \"loss\": 0.5}\n";
  }
  put("csv/metrics.csv", csv + "x,1,\r\n");
  put("json/metrics.jsonl", lines + "x\n");
  const Outcome outcome = command({"export"});
  BOOST_TEST(std::ranges::count(outcome.output, '\n') == 200'001);
  BOOST_TEST(contains(outcome.errors, "line 200002 "));
  BOOST_TEST(contains(outcome.errors, "line 100001 "));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
