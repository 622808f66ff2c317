#include <cmath>

#include "runboard/detail/format.h"
#include "tests/plugins/alerts/mock_webhook.h"

namespace runboard::testing {
namespace alerts_test {

struct Training {
  Training() { std::filesystem::create_directory(logs); }

  // It keeps its logs and its data folder from one start to the next.
  Board& start(Strings flags = {}) {
    board.reset();
    flags.push_back("--alert_webhook=" + hook.url());
    board = std::make_unique<Board>(Launch{.flags = flags, .logdir = logs, .environment = {data_home()}});
    board->wait_until_loaded();
    wait_until("the first look", [&] { return !ledger().empty(); });
    return *board;
  }

  [[nodiscard]] std::string data_home() const { return "XDG_DATA_HOME=" + (scratch / "data").string(); }

  [[nodiscard]] std::string ledger() const {
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(scratch / "data/runboard/alerts", absent)) {
      if (entry.path().extension() == ".json") return entry.path();
    }
    return "";
  }

  void log(const std::string& run, std::int64_t step, float value, const std::string& tag = "loss") const {
    append_file(logs / run / kEventFile, scalar(tag, step, value, detail::seconds_since_1970()));
  }

  void blow_up(const std::string& run, const std::string& tag = "loss") const {
    log(run, 1, 1, tag);
    log(run, 2, NAN, tag);
  }

  // Each as "kind run", of all messages up to the one about the run "last", which this brings about.
  Strings all_told() {
    blow_up("last");
    Strings told;
    wait_until("the last alert", [&] {
      told.clear();
      for (const Parsed& message : hook.messages()) {
        for (const Parsed& alert : message["alerts"].items())
          told.push_back(alert["kind"].text() + ' ' + alert["run"].text());
      }
      return std::erase(told, "nonfinite last") > 0;
    });
    return told;
  }

  void wait_until_sent() const {
    for (const auto& entry : std::filesystem::directory_iterator(scratch / "data/runboard/alerts")) {
      if (entry.path().extension() != ".json") continue;
      wait_until("the ledger", [&] { return read_file(entry).find(R"("unsent":[])") != std::string::npos; });
    }
  }

  [[nodiscard]] Process watch(const Strings& flags) const {
    Strings words{"env",          data_home(), "XDG_CONFIG_HOME=" + scratch.path().string(),
                  host_program(), "watch",     "--no_cache",
                  "--logdir",     logs};
    words.insert(words.end(), flags.begin(), flags.end());
    return Process(words);
  }

  TemporaryDirectory scratch;
  std::filesystem::path logs = scratch / "logs";
  MockWebhook hook;
  std::unique_ptr<Board> board;
};

}  // namespace alerts_test

BOOST_FIXTURE_TEST_SUITE(alerts_test, Training)

BOOST_AUTO_TEST_CASE(a_nan_is_posted_with_a_sentence_and_a_link) {
  const Board& server = start();
  blow_up("a/b");
  const Parsed message = hook.messages(1).at(0);
  const auto link = "http://localhost:" + std::to_string(server.port()) + "/#at.run=a%2Fb&at.tag=loss&at.step=2";
  BOOST_TEST(message["link"].text() == link);
  BOOST_TEST(message["text"].text() ==
             "*Serious:* `a/b`: loss has been NaN since step 2. <" + replace_all(link, "&", "&amp;") + "|Show>");
  BOOST_TEST(message["step"].integer() == 2);
}

BOOST_AUTO_TEST_CASE(old_logs_fire_nothing_and_news_fire_once_across_restarts) {
  append_file(logs / "old" / kEventFile, losses(0, 5) + scalar("loss", 5, NAN, kEpoch + 5));
  start({"--alert_when=step > 3"});
  blow_up("first");
  std::ignore = hook.messages(1);
  wait_until_sent();
  log("first", 3, NAN);
  board->process().stop(SIGKILL);
  blow_up("meanwhile");
  start({"--alert_when=step > 3", "--alert_when=step > 4"});
  BOOST_TEST(all_told() == (Strings{"nonfinite first", "nonfinite meanwhile"}), kEach);
}

BOOST_AUTO_TEST_CASE(a_second_nan_after_a_resume_is_news_and_one_that_only_moved_is_not) {
  start();
  log("r", 1, 1, "grad");
  log("r", 1, 1);
  log("r", 2, NAN, "grad");
  log("r", 2, 1);
  log("r", 3, NAN);
  BOOST_TEST(hook.messages(1).at(0)["tag"].text() == "loss");
  for (const int step : {3, 4}) log("r", step, NAN, "grad");
  board->wait_for("/data/plugin/health/findings", R"("severity":"serious","tag":"grad")");
  for (int step = 2; step < 20; ++step) {
    log("r", step, 1, "grad");
    log("r", step, step < 12 ? 1 : NAN);
  }
  BOOST_TEST(hook.messages(2).at(1)["step"].integer() == 12);
  BOOST_TEST(all_told().size() == 2U);
}

BOOST_AUTO_TEST_CASE(an_end_and_a_condition_fire_too) {
  start({"--alert_when=accuracy > 0.9"});
  log("other", 1, 1);
  board->wait_for("/data/changes", R"(no run has a hyperparameter or a scalar named \"accuracy\")");
  const auto file = logs / "r/trainer_log.jsonl";
  append_file(file, R"({"current_steps": 1, "total_steps": 3, "accuracy": 0.95})"
                    "\n");
  BOOST_TEST(contains(hook.messages(1).at(0)["text"].text(), "At step 1, it meets the condition accuracy `&gt;` 0.9."));
  append_file(file, R"({"current_steps": 3, "total_steps": 3, "accuracy": 0.99})"
                    "\n");
  BOOST_TEST(contains(hook.messages(2).at(1)["text"].text(), "It has finished at step 3."));
  BOOST_TEST(all_told() == (Strings{"condition r", "ended r"}), kEach);
}

BOOST_AUTO_TEST_CASE(old_logs_that_are_copied_in_end_only_once) {
  start();
  for (int step = 1; step < 8; step += 2) {
    const auto time = kEpoch + (3600 * step);
    append_file(logs / "late" / kEventFile, scalar("loss", step - 1, 1, time - 1800) + scalar("loss", step, 1, time));
    wait_until("the survey", [&] { return contains(read_file(ledger()), '"' + std::to_string(step) + "\":"); });
  }
  BOOST_TEST(all_told() == Strings{"ended late"}, kEach);
}

BOOST_AUTO_TEST_CASE(a_job_whose_clock_is_behind_is_live_while_it_logs_and_after_a_restart) {
  const auto cache = "--cache_dir=" + (scratch / "cache").string();
  const auto is_live = [&] {
    return contains(board->get("/data/plugin/hparams/runs?format=json").body, R"("status":"live")");
  };
  start({cache});
  std::int64_t step = 0;
  wait_until("the job to be live", [&] {
    append_file(logs / "late" / kEventFile, scalar("loss", ++step, 1, detail::seconds_since_1970() - 7200));
    return is_live();
  });
  BOOST_TEST(board->process().stop() == 0);
  start({cache});
  BOOST_TEST(is_live());
  BOOST_TEST(all_told().empty());
}

BOOST_AUTO_TEST_CASE(a_job_whose_clock_is_behind_is_live_at_first_sight_and_a_copied_log_is_not) {
  start();
  board.reset();
  const double began = detail::seconds_since_1970();
  // At first sight, this copy will have lain here for about as long as its job ran.
  append_file(logs / "copy" / kEventFile, scalar("loss", 1, 1, began - 7200) + scalar("loss", 2, 1, began - 7197));
  std::int64_t step = 0;
  wait_until("the job to have run for a while", [&] {
    const double now = detail::seconds_since_1970();
    append_file(logs / "late" / kEventFile, scalar("loss", ++step, 1, now - 7200));
    return now > began + 2.5;
  });
  start();
  const auto table = board->get("/data/plugin/hparams/runs?format=csv").body;
  BOOST_TEST(contains(table, "late,late,live"), table);
  BOOST_TEST(all_told() == Strings{"ended copy"}, kEach);
}

BOOST_AUTO_TEST_CASE(a_burst_is_one_message) {
  start();
  board.reset();
  for (int run = 0; run < 30; ++run) blow_up("r" + std::to_string(run));
  start();
  const Parsed message = hook.messages(1).at(0);
  BOOST_TEST(message["count"].integer() == 30);
  BOOST_TEST(split(message["text"].text(), '\n').size() == 12U);
}

BOOST_AUTO_TEST_CASE(a_failing_receiver_is_shown_without_its_url_and_tried_again_after_a_restart) {
  hook.status = 500;
  start();
  blow_up("r");
  const auto changes =
      board->wait_for("/data/changes", "The alert webhook is failing: it answered with status 500").body;
  wait_until("another try", [&] { return hook.tries > 1; });
  const auto arguments = read_file("/proc/" + std::to_string(board->process().id()) + "/cmdline");
  for (const auto& text : {changes, arguments, board->get("/data/modules").body, board->process().errors(),
                           read_file(ledger()), run_host({"--print_flags", "--alert_webhook", hook.url()}).output,
                           run_host({"--logdir=.", "--alert_webhook=ftp://SECRET"}).errors})
    BOOST_TEST(!contains(text, "SECRET"), text);
  board->process().stop(SIGKILL);
  hook.status = 200;
  start();
  BOOST_TEST(all_told() == Strings{"nonfinite r"}, kEach);
}

BOOST_AUTO_TEST_CASE(a_hanging_receiver_delays_neither_another_nor_the_end) {
  hook.status = MockWebhook::kHangs;
  const auto copy = scratch / "copy";
  start({"--alert_command=sleep 100", "--alert_command=cat >> " + copy.string()});
  blow_up("one");
  wait_until("the first try", [&] { return hook.tries == 1; });
  blow_up("two");
  wait_until("the command", [&] { return std::filesystem::exists(copy) && contains(read_file(copy), "`two`"); });
  BOOST_TEST(board->process().stop() == 0);
  BOOST_TEST(!contains(board->process().errors(), "did not stop in time"));
}

BOOST_AUTO_TEST_CASE(names_neither_mention_nor_format_nor_run) {
  const auto copy = scratch / "copy";
  start({"--alert_command=cat > " + copy.string() + ".new && mv " + copy.string() + ".new " + copy.string()});
  const std::string name = "<!channel> @here `*x*`\n$(exit 1)";
  blow_up(name, "_a_ [b](http://c) @all loss");
  const auto text = hook.messages(1).at(0)["text"].text();
  BOOST_TEST(
      text.substr(0, text.find(" has been")) ==
      "*Serious:* `&lt;!channel&gt; @\u200Bhere '*x*'\\x0A$(exit 1)`: `_a_` `[b](http:\u200B//c)` `@\u200Ball` loss");
  wait_until("the command", [&] { return std::filesystem::exists(copy); });
  BOOST_TEST(Parsed(read_file(copy))["run"].text() == name);
}

BOOST_AUTO_TEST_CASE(a_ledger_of_a_newer_release_is_left_alone) {
  start();
  board.reset();
  const std::string newer = R"({"version": 2})";
  write_file(ledger(), newer);
  start().wait_for("/data/changes", "a newer runboard has written it");
  BOOST_TEST(all_told().empty());
  BOOST_TEST(read_file(ledger()) == newer);
}

BOOST_AUTO_TEST_CASE(a_server_and_a_watch_on_the_same_logs_alert_once) {
  start();
  Process second = watch({"--alert_webhook", hook.url()});
  blow_up("r");
  wait_until("the line", [&] { return second.output() == "serious   r: loss has been NaN since step 2.\n"; });
  BOOST_TEST(all_told() == Strings{"nonfinite r"}, kEach);
  BOOST_TEST(second.stop(SIGINT) == 3);
}

BOOST_AUTO_TEST_CASE(a_second_process_sends_the_conditions_that_only_it_has) {
  start();
  const Process second = watch({"--alert_webhook", hook.url(), "--alert_when=loss < 0.5"});
  log("other", 1, NAN);
  wait_until("its first look", [&] { return !second.output().empty(); });
  log("r", 1, 0.25);
  wait_until("the condition", [&] {
    return std::ranges::any_of(hook.messages(), [](const Parsed& each) { return each["kind"].text() == "condition"; });
  });
}

BOOST_AUTO_TEST_CASE(a_rerun_of_a_log_without_times_is_news) {
  start();
  write_file(logs / "r/metrics.csv", "step,loss\n1,2.5\n2,2.4\n3,nan\n");
  std::ignore = hook.messages(1);
  write_file(logs / "r/metrics.csv", "step,loss\n1,2.5\n2,2.31\n3,nan\n");
  BOOST_TEST(hook.messages(2).at(1)["kind"].text() == "nonfinite");
}

BOOST_AUTO_TEST_CASE(watch_ends_when_no_job_is_live_and_has_sent_its_alerts_by_then) {
  Process watching = watch({"--until_done", "--format=json", "--alert_webhook", hook.url()});
  wait_until("the first look", [&] { return !ledger().empty(); });
  const auto file = logs / "r/trainer_log.jsonl";
  append_file(file, "{\"current_steps\": 1, \"total_steps\": 3, \"loss\": 1}\n{\"current_steps\": 2, \"loss\": NaN}\n");
  wait_until("the finding", [&] { return watching.output().ends_with('\n'); });
  BOOST_TEST(!watching.has_ended());
  append_file(file, "{\"current_steps\": 3, \"loss\": NaN}\n");
  BOOST_TEST(watching.wait() == 3);
  BOOST_TEST(Parsed(watching.output())["kind"].text() == "nonfinite");
  BOOST_TEST(contains(hook.messages().back()["text"].text(), "It has finished"));

  std::filesystem::remove_all(logs / "r");
  append_file(logs / "old" / kEventFile, losses(0, 5));
  BOOST_TEST(watch({"--until_done"}).wait() == 0);
}

BOOST_AUTO_TEST_CASE(a_job_that_may_still_be_training_is_waited_for_and_not_reported) {
  const std::vector<std::pair<std::string, std::string>> silent_logs{
      {"metrics.csv", "epoch,loss\n0,2.5\n"},
      {"trainer_log.jsonl", "{\"current_steps\": 1, \"total_steps\": 3, \"loss\": 1}\n"}};
  start();
  for (const auto& [name, text] : silent_logs) {
    write_file(scratch / name, text);
    std::filesystem::last_write_time(scratch / name,
                                     std::filesystem::file_time_type::clock::now() - std::chrono::minutes(10));
    std::filesystem::create_directory(logs / "slow");
    std::filesystem::rename(scratch / name, logs / "slow" / name);
    Process watching = watch({"--until_done"});
    wait_until("its reason", [&] { return contains(watching.errors(), "waiting for \"slow\""); });
    BOOST_TEST(!watching.has_ended());
    if (name == "metrics.csv") BOOST_TEST(all_told().empty());
    for (const char* run : {"slow", "last"}) std::filesystem::remove_all(logs / run);
  }
}

BOOST_AUTO_TEST_CASE(the_example_adds_a_finding_that_raises_an_alert) {
  start({"--plugin_dir=" + build_path("examples/overfit").string()});
  for (const int step : {1, 2}) log("r", step, static_cast<float>(step), "val/loss");
  BOOST_TEST(all_told() == Strings{"overfit r"}, kEach);
}

BOOST_AUTO_TEST_CASE(a_faulty_flag_is_refused_at_the_start) {
  for (const auto& [flag, cause] :
       std::map<std::string, std::string>{{"--alert_when=loss >", "expected a number"},
                                          {"--alert_when=loss > 1", "nobody would be told"},
                                          {"--alert_webhook=example", "begins with https://"}}) {
    const Outcome outcome = run_host({"--port=0", "--logdir", logs, flag});
    BOOST_TEST(outcome.code != 0);
    BOOST_TEST(contains(outcome.errors, cause));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
