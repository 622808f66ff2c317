// What people's scripts write, and how it is read: as reruns, resumes, ranks or strays.
#include "tests/support/growing_run.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(attempts_test)

using File = WrittenFile;

// Such as "0-119" or "250 500".
std::string steps_text(const host::Column& column) {
  const auto entries = entries_of(column);
  std::string text;
  for (std::size_t first = 0, last = 0; first < entries.size(); first = ++last) {
    while (last + 1 < entries.size() && entries[last + 1].step == entries[last].step + 1) ++last;
    text += (text.empty() ? "" : " ") + std::to_string(entries[first].step);
    if (last > first) text += '-' + std::to_string(entries[last].step);
  }
  return text;
}

struct Reading {
  explicit Reading(const WrittenFiles& files) : run(GrowingRun(files).run) {}

  [[nodiscard]] const host::History& of(std::string_view tag) const {
    const auto found = host::series_of(run->series(), "scalars", tag);
    BOOST_TEST_REQUIRE(found.size() == 1U);
    return found.front()->history();
  }
  [[nodiscard]] std::string line(std::string_view tag = "loss") const { return steps_text(of(tag).main_line); }
  [[nodiscard]] std::string abandoned(std::string_view tag = "loss") const { return steps_text(of(tag).abandoned); }

  // Each attempt's count of files, and the steps that it resumed from.
  [[nodiscard]] std::string verdict() const {
    std::string text;
    for (const auto& attempt : run->attempts) {
      text += (text.empty() ? "" : " | ") + std::to_string(attempt.stored->files.size());
      std::set<std::int64_t> steps;
      for (const host::Resume& resume : *attempt.stored->resumes) {
        if (resume.redoes_steps && steps.insert(resume.step).second) text += " from " + std::to_string(resume.step);
      }
    }
    return text;
  }

  host::RunRef run;
};

std::string verdict_on(const WrittenFiles& files) { return Reading(files).verdict(); }

BOOST_AUTO_TEST_CASE(a_script_that_is_run_again_begins_an_attempt) {
  const Reading aborted(
      {File(0).log("loss", span(0, 500)), File(1000).log("loss", span(0, 500)), File(2000).log("loss", span(0, 33))});
  BOOST_TEST(aborted.verdict() == "1 | 1 | 1");
  BOOST_TEST(aborted.line() == "0-32");
  BOOST_TEST(aborted.abandoned() == "");
  BOOST_TEST(verdict_on({File(0).log("loss", span(10, 200, 10)), File(500).log("loss", span(50, 200, 50))}) == "1 | 1");
  BOOST_TEST(verdict_on({File(0).log("loss", span(0, 99)), File(500).log("loss", {0})}) == "1 | 1");
  BOOST_TEST(verdict_on({File(0).log("loss", {0}), File(500).log("loss", span(0, 99))}) == "1 | 1");
}

BOOST_AUTO_TEST_CASE(reruns_may_begin_at_uneven_steps) {
  BOOST_TEST(verdict_on({File(0).log("return", {14, 40, 52, 90, 130, 200}),
                         File(99).log("return", {45, 67, 80, 120})}) == "1 | 1");
  BOOST_TEST(verdict_on({File(0).train("loss", span(0, 900), "best", {10, 20, 70}),
                         File(2000).train("loss", span(0, 900), "best", {400, 440, 800})}) == "1 | 1");
}

BOOST_AUTO_TEST_CASE(a_script_of_one_step_or_of_settings_alone_can_be_rerun) {
  BOOST_TEST(verdict_on({File(0).log("accuracy", {0}), File(100).log("accuracy", {0})}) == "1 | 1");
  BOOST_TEST(verdict_on({File(0).hparams({{"lr", 1}}), File(100).hparams({{"lr", 1}})}) == "1 | 1");
  BOOST_TEST(verdict_on({File(0).log("loss", span(19, 200, 20)), File(100).log("loss", {9})}) == "1 | 1");
  const auto trained = File(0).text("config", 0, "lr=1").log("loss", span(0, 50));
  BOOST_TEST(verdict_on({trained, File(100).text("config", 0, "lr=2")}) == "1 | 1");
  BOOST_TEST(verdict_on({trained, File(100).text("config", 0, "lr=1")}) == "2");
  BOOST_TEST(verdict_on({File(0).text("config", 0, "lr=1"),
                         File(2).text("config", 0, "lr=1").log("loss", span(1, 9))}) == "2");
}

BOOST_AUTO_TEST_CASE(a_script_with_a_writer_for_each_step_can_be_rerun) {
  WrittenFiles files;
  for (int file = 0; file < 12; ++file) files.push_back(File(10 * file).log("loss", {file % 5}));
  BOOST_TEST(verdict_on(files) == "5 | 5 | 2");

  WrittenFiles by_tag;
  for (int file = 0; file < 24; ++file)
    by_tag.push_back(File(10 * file).log(file % 2 == 0 ? "loss" : "top1", {file / 2 % 5}));
  BOOST_TEST(verdict_on(by_tag) == "10 | 10 | 4");
}

BOOST_AUTO_TEST_CASE(other_hyperparameters_begin_an_attempt_unless_the_job_goes_on) {
  const auto trained = File(0).hparams({{"lr", 1}, {"depth", 2}}).log("loss", span(10, 100, 10));
  BOOST_TEST(verdict_on({trained, File(100).hparams({{"lr", 2}})}) == "1 | 1");
  BOOST_TEST(verdict_on({trained, File(100).hparams({{"lr", 2}}).log("other_loss", span(0, 5))}) == "1 | 1");
  BOOST_TEST(verdict_on({trained, File(100).hparams({{"depth", 2}, {"lr", 1}})}) == "2");
  BOOST_TEST(verdict_on({trained, File(100).hparams({{"lr", 2}}).log("loss", span(100, 150, 10))}) == "2");
  BOOST_TEST(verdict_on({trained, File(100).hparams({{"lr", 2}}).log("test_loss", {0})}) == "2");
}

BOOST_AUTO_TEST_CASE(an_attempt_has_all_the_writers_of_its_launch) {
  BOOST_TEST(verdict_on({File(0, "a").log("loss", span(0, 40)), File(0.5, "b").log("loss", span(0, 40)),
                         File(500, "a").log("loss", span(0, 40)), File(500.5, "b").log("loss", span(0, 40))}) ==
             "2 | 2");
  BOOST_TEST(verdict_on({File(0).hparams({{"lr", 1}}), File(2).log("loss", span(0, 40)), File(500).hparams({{"lr", 1}}),
                         File(502).log("loss", span(0, 40))}) == "2 | 2");
  BOOST_TEST(verdict_on({File(0, "monitor").log("heat", span(0, 30)).wait(5000).log("heat", {30}),
                         File(1).log("loss", span(0, 40)), File(500).log("loss", span(0, 40))}) == "2 | 1");
}

BOOST_AUTO_TEST_CASE(validating_testing_and_going_on_are_neither_rerun_nor_restart) {
  const auto fitted = File(0).log("hp_metric", {0}).train("loss", span(0, 100), "valid", {49, 99});
  for (const File& later :
       {File(200).log("hp_metric", {0}).log("valid", {0}), File(200).log("hp_metric", {0}).log("test", {100}),
        File(200).log("valid", {99}), File(200).log("loss", span(100, 200)),
        File(200).log("loss", {0, 1, 2, 100, 101, 102}), File(200).start(100).log("loss", span(100, 110))}) {
    BOOST_TEST(verdict_on({fitted, later}) == "2");
  }
  const auto validated = File(0).log("hp_metric", {0}).log("valid", {0});
  BOOST_TEST(verdict_on({validated, File(99).log("hp_metric", {0}).train("loss", span(0, 100), "valid", {49, 99})}) ==
             "2");
  BOOST_TEST(verdict_on({File(0).log("loss", span(0, 50)).log("valid_batch", span(0, 200)),
                         File(900).log("valid_batch", span(0, 20))}) == "2");
}

BOOST_AUTO_TEST_CASE(a_counter_that_begins_again_beside_restored_epochs_is_no_rerun) {
  const auto first = File(0).log("batch_loss", span(0, 50)).log("epoch_loss", span(0, 5));
  const Reading reading({first, File(200).log("batch_loss", span(0, 20)).log("epoch_loss", {5, 6})});
  BOOST_TEST(reading.verdict() == "2");
  BOOST_TEST(reading.line("epoch_loss") == "0-6");
  BOOST_TEST(verdict_on({first, File(200).log("batch_loss", span(0, 20)).log("epoch_loss", {2, 3})}) == "2 from 2");
}

BOOST_AUTO_TEST_CASE(a_resume_abandons_every_tag_that_counts_its_steps) {
  const auto first =
      File(0).train("loss", span(0, 900), "valid", {250, 500, 750}).log("by_token", {1'000'000, 10'000'000});
  for (const File& resumed :
       {File(2000).log("loss", span(500, 700)), File(2000).log("loss", joined({{0}, span(500, 700)}))}) {
    const Reading reading({first, resumed});
    BOOST_TEST(reading.verdict() == "2 from 500");
    BOOST_TEST(reading.line() == "0-699");
    BOOST_TEST(reading.abandoned() == "500-899");
    BOOST_TEST(reading.line("valid") == "250 500");
    BOOST_TEST(reading.abandoned("valid") == "750");
    BOOST_TEST(reading.abandoned("by_token") == "");
  }
}

BOOST_AUTO_TEST_CASE(a_resume_abandons_the_epochs_that_it_goes_back_over) {
  const auto trained = [](File file, std::int64_t first, std::int64_t end) {
    for (const auto step : span(first, end)) {
      file.log("loss", {step});
      if (step % 100 == 99) file.log("by_epoch", {step / 100});
    }
    return file;
  };
  const auto first = trained(File(0), 0, 900).log("result", {0});
  for (const File& resumed : {File(2000), File(2000).start(500), File(2000).start(5)}) {
    BOOST_TEST(Reading({first, trained(resumed, 500, 550)}).line("by_epoch") == "0-4");
    const Reading reading({first, trained(resumed, 500, 650)});
    BOOST_TEST(reading.line("by_epoch") == "0-5");
    BOOST_TEST(reading.abandoned("by_epoch") == "5-8");
    BOOST_TEST(reading.line("result") == "0");
  }
}

BOOST_AUTO_TEST_CASE(tries_at_resuming_that_die_early_are_no_reruns) {
  const auto launch = [](double opened) {
    return File(opened).text("config", 0, std::to_string(opened)).hparams({{"lr", opened}});
  };
  const auto first = launch(0).log("loss", span(10, 790, 10));
  BOOST_TEST(verdict_on({first, launch(200), launch(400), launch(600).log("loss", span(510, 900, 10))}) ==
             "4 from 510");
  BOOST_TEST(verdict_on({first, launch(200).log("loss", {510}), launch(600).log("loss", span(510, 900, 10))}) ==
             "3 from 510");
  BOOST_TEST(verdict_on({first, launch(200), launch(600).log("loss", span(790, 900, 10))}) == "3");
  BOOST_TEST(verdict_on({first, launch(200), launch(600).log("loss", span(10, 900, 10))}) == "1 | 1 | 1");
  BOOST_TEST(verdict_on({first, launch(200).log("loss", {10}), launch(600).log("loss", span(20, 90, 10))}) == "1 | 2");
}

BOOST_AUTO_TEST_CASE(ranks_that_write_only_their_settings_are_one_launch) {
  const auto rank = [](double number) {
    return File(2 * number, "rank" + std::to_string(static_cast<int>(number))).hparams({{"rank", number}});
  };
  BOOST_TEST(verdict_on({rank(0), rank(1), rank(2).log("loss", span(0, 9))}) == "3");
}

BOOST_AUTO_TEST_CASE(a_rerun_may_drop_a_tag_or_log_more_seldom_than_its_trial) {
  const auto first = File(0).hparams({{"lr", 1}}).train("extra", span(0, 100), "loss", span(0, 100));
  BOOST_TEST(verdict_on({first, File(900).log("loss", span(0, 30))}) == "1 | 1");
  BOOST_TEST(verdict_on({first, File(900).hparams({{"lr", 2}}).log("loss", span(0, 30))}) == "1 | 1");
  BOOST_TEST(verdict_on({File(0).log("loss", span(1, 11)), File(99).log("loss", span(50, 900, 50))}) == "1 | 1");
}

BOOST_AUTO_TEST_CASE(a_second_fit_of_one_keras_model_is_a_rerun_although_its_iterations_go_on) {
  const auto fit = [](double opened, std::int64_t epoch, std::int64_t iteration) {
    return File(opened)
        .log("by_iteration", span(iteration + 100, iteration + 600, 100))
        .log("loss", span(epoch, epoch + 5));
  };
  BOOST_TEST(verdict_on({fit(0, 0, 0), fit(99, 0, 500)}) == "1 | 1");
  BOOST_TEST(verdict_on({fit(0, 0, 0), fit(99, 5, 500)}) == "2");
  BOOST_TEST(verdict_on({fit(0, 0, 0), fit(99, 5, 0)}) == "2");
}

BOOST_AUTO_TEST_CASE(a_rollback_needs_no_new_writer) {
  const Reading reading({File(0).train("loss", span(0, 150), "valid", {50, 125}).log("loss", span(100, 120))});
  BOOST_TEST(reading.verdict() == "1 from 100");
  BOOST_TEST(reading.line() == "0-119");
  BOOST_TEST(reading.line("valid") == "50");
}

BOOST_AUTO_TEST_CASE(no_clock_hides_a_resume) {
  const auto resumed = [](double opened, double ticks = 1) {
    return File(opened, "slow", ticks).log("loss", span(100, 120));
  };
  for (const double first_ticks : {1.0, 1e3, 1e6}) {
    const auto first = File(0, "node", first_ticks).train("loss", span(0, 150), "valid", {50, 140});
    for (const File& later :
         {resumed(1000), resumed(1000, 1e3), resumed(30), resumed(-600), resumed(-8 * 3600), resumed(-1.6e9)}) {
      const Reading reading({first, later});
      BOOST_TEST_INFO_SCOPE(later.name() << ", ticks " << first_ticks);
      BOOST_TEST(reading.verdict() == "2 from 100");
      BOOST_TEST(reading.line() == "0-119");
      BOOST_TEST(reading.line("valid") == "50");
    }
  }
  BOOST_TEST(verdict_on({File(0).log("loss", span(0, 150)), File(-600, "slow").log("loss", span(150, 200))}) == "2");
  BOOST_TEST(verdict_on({File(0, "node", 1e3).log("loss", span(0, 50)), File(99).log("loss", span(0, 9))}) == "1 | 1");
  BOOST_TEST(verdict_on({File(0, "pod").log("loss", span(0, 150)), File(-600, "pod").log("loss", span(100, 120))}) ==
             "2 from 100");
  BOOST_TEST(verdict_on({File(0).log("loss", span(0, 1000)), File(950, "slow").log("loss", span(0, 300))}) == "1 | 1");
  const WrittenFiles from_early{File(0).log("loss", span(0, 1000)), File(-7200, "slow").log("loss", span(400, 500))};
  BOOST_TEST(verdict_on(from_early) == "2 from 400");
  BOOST_TEST(verdict_on({from_early[0], from_early[1], File(5000).log("loss", span(0, 1000))}) == "2 from 400 | 1");
  // The earlier job went on from a checkpoint whose logs are gone, and the later one did not stop near that.
  BOOST_TEST(verdict_on({File(0).log("loss", span(0, 300)), File(-600).log("loss", span(100, 120))}) == "1 | 1");
}

BOOST_AUTO_TEST_CASE(ranks_abandon_nothing_of_each_other) {
  const auto first = File(0, "a").start(0).log("loss", span(0, 100));
  for (const File& other : {File(5, "b").start(0), File(0.5, "b").start(0).log("loss", span(0, 100)),
                            File(-20, "b").log("loss", span(0, 100)), File(50.5, "b").log("loss", span(50, 90))}) {
    const Reading reading({first, other});
    BOOST_TEST(reading.verdict() == "2");
    BOOST_TEST(reading.line() == "0-99");
    BOOST_TEST(reading.abandoned() == "");
    BOOST_TEST(!reading.of("loss").goes_by_order());
  }
  const Reading resumed({first, File(0.5, "b").log("loss", span(0, 100)),
                         File(500, "a").start(60).log("loss", span(60, 80)),
                         File(500.5, "b").start(60).log("loss", span(60, 80))});
  BOOST_TEST(resumed.verdict() == "4 from 60");
  BOOST_TEST(resumed.of("loss").abandoned.size() == 80U);
  BOOST_TEST(steps_text(resumed.of("loss").repeats) == "0-79");
}

BOOST_AUTO_TEST_CASE(a_start_counts_only_where_it_is_meant) {
  const Reading purged({File(0).log("loss", span(0, 10)).log("valid", {4, 8}), File(100).start(6).log("loss", {6, 7})});
  BOOST_TEST(purged.verdict() == "2 from 6");
  BOOST_TEST(purged.line("valid") == "4");
  BOOST_TEST(Reading({File(0).log("loss", span(0, 10)), File(100).start(6)}).line() == "0-5");
  BOOST_TEST(Reading({File(0).log("loss", span(0, 10)).start(6)}).line() == "0-5");
  BOOST_TEST(Reading({File(0).log("seed", {0}).start(0).log("loss", span(1, 9))}).line("seed") == "0");
  const auto by_batch = File(0).log("loss", span(0, 350));
  BOOST_TEST(Reading({by_batch, File(1000).start(3).log("loss", span(350, 400))}).line() == "0-399");
  BOOST_TEST(
      Reading({by_batch, File(1000, "a").start(3), File(1000.5, "b").start(3).log("loss", span(300, 320))}).line() ==
      "0-319");
}

BOOST_AUTO_TEST_CASE(strays_abandon_nothing) {
  for (const Steps& steps :
       {Steps{10, 30, 20, 50, 40, 20, 60}, joined({span(0, 100), {0}, span(100, 200), {1}}),
        joined({span(10, 110, 10), {20, 30}, span(110, 150, 10)}), joined({{1000}, span(50, 1000, 50)}),
        joined({span(0, 100), span(0, 20), span(100, 200), span(20, 40), span(200, 300)})}) {
    const Reading reading({File(0).log("loss", steps)});
    BOOST_TEST(reading.verdict() == "1");
    BOOST_TEST(reading.of("loss").main_line.size() == std::set(steps.begin(), steps.end()).size());
    BOOST_TEST(!reading.of("loss").goes_by_order());
  }
}

BOOST_AUTO_TEST_CASE(steps_that_mostly_repeat_or_cycle_go_by_order) {
  for (const Steps& steps :
       {Steps(50, 0), joined({Steps(55, 1), Steps(55, 2)}), joined({span(0, 99), span(0, 99), span(0, 40)})}) {
    const Reading reading({File(0).log("loss", steps).log("epoch", span(0, 3))});
    BOOST_TEST(reading.verdict() == "1");
    BOOST_TEST(reading.of("loss").goes_by_order());
    BOOST_TEST(reading.line("epoch") == "0-2");
  }
  BOOST_TEST(!Reading({File(0).log("loss", {0, 0, 1, 1, 2, 2})}).of("loss").goes_by_order());
}

BOOST_AUTO_TEST_CASE(a_tag_is_served_from_the_latest_attempt_that_has_it) {
  const Reading reading({File(0).log("loss", span(0, 9)).log("old", {8}), File(100).log("loss", span(0, 4))});
  BOOST_TEST(reading.line() == "0-3");
  BOOST_TEST(reading.line("old") == "8");
  BOOST_TEST(reading.run->attempts.back().stored->series.size() == 1U);
  BOOST_TEST(reading.run->attempts.front().name == "run (attempt 1)");
  BOOST_TEST(reading.run->attempts.front().id != reading.run->id);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
