// `runboard check`, and which jobs have died.
#include <cmath>

#include "tests/support/log_folder.h"

namespace runboard::testing {
namespace check_test {

struct Sweep : LogFolder {
  // All begin at the same time, and log a step a second.
  void job(const std::string& name, std::int64_t steps, const std::string& more = "", double start = kEpoch) const {
    std::string records;
    for (std::int64_t step = 0; step < steps; ++step)
      records += scalar("loss", step, 1, start + static_cast<double>(step));
    put(name + '/' + kEventFile, records + more);
  }

  [[nodiscard]] Strings dead() const {
    Strings names;
    for (const Parsed& finding : Parsed(command({"check", "--format=json"}).output).items()) {
      if (finding["kind"].text() != "stall") continue;
      names.push_back(finding["run"].text());
      BOOST_TEST(jobs().at(names.back())["status"].text() == "died");
    }
    return names;
  }
};

}  // namespace check_test

BOOST_FIXTURE_TEST_SUITE(check_test, Sweep)

BOOST_AUTO_TEST_CASE(it_exits_with_3_only_for_what_is_serious) {
  job("passing", 3, scalar("loss", 3, NAN, kEpoch + 3) + scalar("loss", 4, 1, kEpoch + 4));
  Outcome outcome = command({"check"});
  BOOST_TEST(outcome.code == 0);
  BOOST_TEST(outcome.output ==
             "notice    passing: loss was NaN at step 3, and is finite again.\nNothing serious in 1 job.\n");

  job("\x1B[2J", 4, scalar("loss", 4, INFINITY, kEpoch + 4));
  outcome = command({"check"});
  BOOST_TEST(outcome.code == 3);
  BOOST_TEST(
      contains(outcome.output, "serious   \\x1B[2J: loss has been infinite since step 4.\nSerious findings in 1 of 2"));
  BOOST_TEST(command({"check", "--format=xml"}).code == 2);
}

BOOST_AUTO_TEST_CASE(a_folder_without_logs_does_not_pass) {
  put("notes.txt", "");
  BOOST_TEST(command({"check"}).code == 1);
}

BOOST_AUTO_TEST_CASE(a_job_alone_has_died_short_of_its_declared_length) {
  put("short/trainer_log.jsonl", "{\"current_steps\": 1200, \"total_steps\": 9000, \"loss\": 5}\n");
  put("whole/trainer_log.jsonl", "{\"current_steps\": 90, \"total_steps\": 90, \"loss\": 5}\n");
  put("pausing/trainer_log.jsonl", "{\"current_steps\": 1, \"total_steps\": 90, \"loss\": 5}\n",
      std::chrono::minutes(10));
  BOOST_TEST(dead() == Strings{"short"}, kEach);
  BOOST_TEST(contains(command({"check"}).output, "It fell silent at step 1,200 of 9,000."));
}

BOOST_AUTO_TEST_CASE(siblings_are_found_in_any_layout) {
  for (const auto& [long_one, short_one] :
       std::map<std::string, std::string>{{"flat/a", "flat/b"},
                                          {"deep/adam/logs/version_0", "deep/sgd/logs/version_3"},
                                          {"dated/a/Dec29_10-00_host1", "dated/b/Dec29_10-01_other"}}) {
    job(long_one, 900);
    job(short_one, 300);
  }
  // The first seed was run a day before too, so its nearest relative is no sibling.
  put(std::string("rerun/x/seed0/v0/") + kEventFile, scalar("loss", 0, 1, kEpoch - 86'400));
  job("rerun/x/seed0/v1", 300);
  job("rerun/x/seed1/v0", 900);
  BOOST_TEST(dead() == (Strings{"dated/b/Dec29_10-01_other", "deep/sgd/logs/version_3", "flat/b", "rerun/x/seed0/v1"}),
             kEach);
}

BOOST_AUTO_TEST_CASE(jobs_that_ran_in_turn_are_siblings_too) {
  job("a", 900);
  job("b", 900, "", kEpoch + 1000);
  job("c", 900, "", kEpoch + 2000);
  job("d", 900, "", kEpoch + 3400);
  job("killed", 300, "", kEpoch + 4400);
  job("stopped_early", 350, scalar("val_loss", 349, 1, kEpoch + 3350), kEpoch + 3000);
  job("another_day", 200, "", kEpoch + 90'000);
  BOOST_TEST(dead() == Strings{"killed"}, kEach);
}

BOOST_AUTO_TEST_CASE(a_fresh_copy_of_the_same_points_without_times_is_no_sign_of_life) {
  job("copied", 3);
  put("copied/metrics.csv", "step,loss\n0,1\n1,1\n2,1\n", {});
  BOOST_TEST(statuses() == "copied=silent");
}

BOOST_AUTO_TEST_CASE(a_running_total_of_steps_is_no_declared_length) {
  put("agent/metrics.jsonl",
      "{\"episode\": 1, \"total_steps\": 160, \"loss\": 5}\n{\"episode\": 2, \"total_steps\": 320, \"loss\": 4}\n");
  BOOST_TEST(jobs().at("agent")["status"].text() == "silent");
}

BOOST_AUTO_TEST_CASE(a_job_that_was_meant_to_be_shorter_has_not_died) {
  job("twins/long", 900);
  job("twins/a", 300);
  job("twins/b", 300);
  job("tested/long", 900);
  job("tested/early", 300, scalar("test_accuracy", 300, 1, kEpoch + 301));
  job("episodes/long", 3000);
  job("episodes/nearly", 2950);
  for (const auto& [folder, settings] : std::map<std::string, std::string>{{"epochs", R"({"max_epochs": 3})"},
                                                                           {"batch", R"({"batch_size": 96})"},
                                                                           {"patience", R"({"patience": 5})"}}) {
    job(folder + "/long", 900);
    job(folder + "/short", 300);
    put(folder + "/short/config.json", settings);
  }
  BOOST_TEST(dead() == Strings{}, kEach);
}

BOOST_AUTO_TEST_CASE(a_job_with_a_serious_finding_never_ranks_first) {
  job("good", 9);
  std::string overflow = scalar("grad_norm", 0, 1, kEpoch);
  for (const int step : {6, 7, 8})
    overflow += scalar("loss", step, 0, kEpoch + step) + scalar("grad_norm", step, NAN, kEpoch + step);
  job("a_nan", 6, overflow);
  put("good/config.json", R"({"lr": 1})");
  put("a_nan/config.json", R"({"lr": 2})");
  const Parsed rows(command({"runs", "--format=json", "--sort=loss"}).output);
  BOOST_TEST(rows.at(0)["run"].text() == "good");
  BOOST_TEST(rows.at(1)["serious"].texts() == Strings{"nonfinite"}, kEach);
  const Parsed groups(command({"runs", "--format=json", "--sort=loss", "--group_by=lr"}).output);
  BOOST_TEST(groups.at(1)["serious"].texts() == Strings{"a_nan"}, kEach);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
