// What the dashboards answer about earlier attempts, and about the points that are off a main line.
#include <numeric>
#include <random>

#include "tests/support/summaries.h"
#include "tests/support/written_file.h"

namespace runboard::testing {
namespace attempt_routes_test {

using File = WrittenFile;

// Serves logs that are complete.
struct Served {
  explicit Served(const std::map<std::string, WrittenFiles>& runs) {
    for (const auto& [run, files] : runs) {
      for (const File& file : files) file.write_to(folder / run);
    }
    board = std::make_unique<Board>(Launch{.logdir = folder.path()});
    board->wait_until_loaded();
  }

  [[nodiscard]] Answer get(const std::string& route, const Headers& parameters = {}) const {
    return board->get("/data/plugin/" + route + '?' + form_of(parameters));
  }
  [[nodiscard]] Parsed ask(const std::string& route, const Headers& parameters = {}) const {
    return Parsed(get(route, parameters).body);
  }

  [[nodiscard]] Strings findings() const {
    Strings texts;
    for (const Parsed& each : ask("health/findings").items()) {
      texts.push_back(each["run"].text() + ' ' + std::to_string(each["attempt"].integer()) + ' ' + each["kind"].text());
    }
    return texts;
  }

  TemporaryDirectory folder;
  std::unique_ptr<Board> board;
};

}  // namespace attempt_routes_test

BOOST_AUTO_TEST_SUITE(attempt_routes_test)

BOOST_AUTO_TEST_CASE(the_download_of_a_line_has_every_point_of_its_attempt) {
  const Served served({{"r", {File(0).log("loss", span(0, 9)), File(100).log("loss", {0, 0, 1, 1, 1})}}});
  BOOST_TEST(served.ask("scalars/scalars", {{"run", "r"}, {"tag", "loss"}}).items().size() == 2);
  BOOST_TEST(served.ask("scalars/scalars", {{"run", "r"}, {"tag", "loss"}, {"points", "all"}}).items().size() == 5);
  const auto csv = served.get("scalars/scalars", {{"run", "r"}, {"tag", "loss"}, {"points", "all"}, {"format", "csv"}});
  BOOST_TEST(std::ranges::count(csv.body, '\n') == 1 + 5);
}

BOOST_AUTO_TEST_CASE(tensorboards_routes_know_runs_and_their_latest_attempts) {
  const Served served({{"r", {File(0).log("loss", span(0, 9)), File(100).log("loss", span(0, 3))}}});
  BOOST_TEST(served.board->get("/data/runs").body == R"(["r"])");
  BOOST_TEST(served.board->steps_of("r") == span(0, 3), kEach);
  BOOST_TEST(served.board->steps_of("r+(attempt+1)") == span(0, 9), kEach);
  BOOST_TEST(served.get("scalars/scalars", {{"run", "r (attempt 2)"}, {"tag", "loss"}}).status == 404);
}

BOOST_AUTO_TEST_CASE(a_folder_that_is_named_like_an_attempt_keeps_its_name) {
  const Served served({{"r", {File(0).log("loss", span(0, 9)), File(100).log("loss", span(0, 3))}}});
  File(0).log("loss", {7}).write_to(served.folder / "r (attempt 1)");
  served.board->wait_for_steps("r+(attempt+1)", {7});
  BOOST_TEST(served.board->steps_of("r+(attempt+1)'") == span(0, 9), kEach);
  BOOST_TEST(contains(served.board->get("/data/changes").body, R"x("name":"r (attempt 1)'")x"));
}

BOOST_AUTO_TEST_CASE(each_attempt_has_a_row_with_its_own_settings_and_results) {
  const Served served({{"r",
                        {File(0).hparams({{"lr", 1}}).log("loss", span(0, 5)).log("test", {5}),
                         File(100).hparams({{"lr", 2}, {"depth", 3}}).log("loss", span(0, 5)).hparams({{"depth", 4}}),
                         File(200).hparams({{"lr", 5}}).log("loss", span(5, 7))}}});
  BOOST_TEST(
      served.get("hparams/table", {{"metric", "last:loss"}, {"metric", "last:test"}}).body ==
      R"x([{"run":"r (attempt 1)","step":5,"status":"silent","attempt":1,"earlier_of":"r","hparams":{"lr":1.0},"metrics":[5.0,6.0]},)x"
      R"({"run":"r","step":6,"status":"silent","attempt":2,"hparams":{"depth":4.0,"lr":5.0},"metrics":[202.0,null]}])");
}

BOOST_AUTO_TEST_CASE(sub_runs_go_with_the_attempt_that_wrote_them) {
  const Served served({{"torch", {File(0).log("loss", span(0, 5)), File(100).log("loss", span(0, 5))}},
                       {"torch/1", {File(6).hparams({{"lr", 1}}).end_session().log("best", {0})}},
                       {"torch/2", {File(106).hparams({{"lr", 2}}).end_session().log("best", {0})}},
                       {"keras", {File(0).hparams({{"lr", 3}}), File(100).hparams({{"lr", 4}})}},
                       {"keras/train", {File(1).log("loss", span(0, 5)), File(101).log("loss", span(0, 5))}}});
  const auto rows_where = [&](const std::string& condition) {
    Strings names;
    for (const Parsed& row : served.ask("hparams/table", {{"where", condition}}).items())
      names.push_back(row["run"].text());
    return names;
  };
  BOOST_TEST(rows_where("lr = 1 and best = 7 and loss = 5") == Strings{"torch (attempt 1)"}, kEach);
  BOOST_TEST(rows_where("lr = 2 and best = 107") == Strings{"torch"}, kEach);
  BOOST_TEST(rows_where("lr = 3") == (Strings{"keras (attempt 1)", "keras/train (attempt 1)"}), kEach);
  BOOST_TEST(rows_where("lr = 3 and train/loss = 6") == Strings{"keras (attempt 1)"}, kEach);
}

BOOST_AUTO_TEST_CASE(groups_count_an_earlier_attempt_only_if_its_hyperparameters_differ) {
  WrittenFiles files;
  for (const double seed : {1, 2, 1, 3, 3}) {
    files.push_back(
        File(100 * static_cast<double>(files.size())).hparams({{"lr", 1}, {"seed", seed}}).log("loss", {0, 1}));
  }
  const auto group = Served({{"r", files}}).ask("hparams/groups", {{"by", "lr"}, {"metric", "last:loss"}}).at(0);
  BOOST_TEST(group["size"].integer() == 3);
  BOOST_TEST(group["results"].at(0)["mean"].number() == (102.0 + 202 + 402) / 3, boost::test_tools::tolerance(1e-9));
}

BOOST_AUTO_TEST_CASE(abandoned_points_do_not_feed_the_table) {
  const Served served(
      {{"r", {File(0).train("loss", span(0, 90), "valid", {25, 50, 75}), File(200).log("loss", span(50, 60))}}});
  const auto row = served.ask("hparams/table", {{"metric", "last:valid"}, {"metric", "max:valid"}}).at(0);
  BOOST_TEST(row["metrics"].at(0).number() == 53);
  BOOST_TEST(row["metrics"].at(1).number() == 53);
  BOOST_TEST(row["step"].integer() == 59);
}

BOOST_AUTO_TEST_CASE(health_tells_a_rerun_from_a_restart_and_checks_every_point) {
  const auto trained = File(0).log("loss", span(0, 50));
  const Served served(
      {{"again", {File(0).log("loss", {0}).log_value("loss", 1, NAN), File(100).log("loss", span(0, 50))}},
       {"back", {File(0).log("loss", span(0, 49)).log_value("loss", 49, NAN), File(100).log("loss", span(30, 50))}},
       {"on", {trained, File(100).log("loss", span(50, 60))}},
       {"ranks",
        {File(0, "a").log("loss", span(0, 49)).log_value("loss", 49, NAN), File(0.5, "b").log("loss", span(0, 50))}},
       {"tested", {trained, File(100).log("test_loss", {50})}}});
  auto found = served.findings();
  std::erase_if(found, [](const std::string& text) { return text.ends_with("stall") || text.ends_with("divergence"); });
  BOOST_TEST(found == (Strings{"again 1 nonfinite", "again 2 rerun", "back 1 nonfinite", "back 1 restart",
                               "ranks 1 nonfinite"}),
             kEach);
  auto all = served.ask("health/findings").items();
  std::erase_if(all, [](const Parsed& finding) { return finding["kind"].text() == "divergence"; });
  BOOST_TEST(all.at(0)["severity"].text() == "notice");
  BOOST_TEST(all.at(4)["severity"].text() == "serious");
  BOOST_TEST(all.at(2)["point"].text() == "abandoned");
  BOOST_TEST(all.at(3)["superseded"].integer() == 20);
  BOOST_TEST(all.at(4)["point"].text() == "repeated");
  BOOST_TEST(!all.at(4)["recovered"].truth());
}

BOOST_AUTO_TEST_CASE(every_entry_of_a_step_can_be_reached_and_found) {
  File file(0);
  for (const char* word : {"one", "two", "three", "four"})
    file.text("note", 5, word).image("sample", 5, std::string("GIF89a") + word);
  const Served served({{"r", {file}}});
  const auto at = [&](Headers parameters) {
    parameters.insert(parameters.end(), {{"runs", "0"}, {"tag", "note"}, {"raw", "1"}});
    return served.ask("text/at", parameters).at(0);
  };
  BOOST_TEST(at({})["value"]["raw"].text() == "four");
  BOOST_TEST(at({})["entries"].integer() == 4);
  BOOST_TEST(at({{"entry", "0:5:1"}})["value"]["raw"].text() == "two");
  BOOST_TEST(at({{"entry", "0:4:1"}})["entry"].integer() == 3);
  BOOST_TEST(served.get("text/at", {{"runs", "0"}, {"entry", "1"}}).status == 400);
  BOOST_TEST(served.get("text/search", {{"runs", "0"}, {"words", "T"}}).body ==
             R"([{"run":"r","tag":"note","step":"5","entry":2,"entries":4,"excerpt":"three"},)"
             R"({"run":"r","tag":"note","step":"5","entry":1,"entries":4,"excerpt":"two"}])");
  const auto picture = [&](const char* entry) {
    return served.get("images/individualImage", {{"run", "r"}, {"tag", "sample"}, {"step", "5"}, {"entry", entry}});
  };
  BOOST_TEST(picture("0").body == "GIF89aone");
  BOOST_TEST(picture("4").status == 404);
}

BOOST_AUTO_TEST_CASE(the_cursor_reaches_abandoned_steps_and_rests_on_the_newest_kept_one) {
  const Served served({{"r",
                        {File(0).text("note", 2, "kept").text("note", 8, "lost").log("loss", span(0, 10)),
                         File(100).log("loss", {5, 6})}}});
  BOOST_TEST(served.get("text/steps", {{"runs", "0"}}).body == R"([["2","1",1],["8","1",1,true]])");
  BOOST_TEST(served.ask("text/at", {{"runs", "0"}}).at(0)["step"].text() == "2");
  const auto abandoned = served.ask("text/at", {{"runs", "0"}, {"step", "9"}, {"raw", "1"}}).at(0);
  BOOST_TEST(abandoned["value"]["raw"].text() == "lost");
  BOOST_TEST(abandoned["abandoned"].truth());
}

BOOST_AUTO_TEST_CASE(each_graph_of_a_run_can_be_chosen) {
  const Served served({});
  const auto graph = [](double time, const std::string& name) {
    const auto node = wire::bytes_field(1, wire::bytes_field(1, name) + wire::bytes_field(2, "Const"));
    return wire::record(wire::double_field(1, kEpoch + time) + wire::bytes_field(4, node));
  };
  append_file(served.board->file_of("r"), graph(0, "first") + graph(1, "second"));
  append_file(served.board->file_of("r", "2"), graph(100, "third"));
  const auto entries = served.board->wait_for("/data/plugin/graphs/entries?run=r", R"("attempt":2)");
  BOOST_TEST(Parsed(entries.body).items().size() == 3U);
  BOOST_TEST(contains(served.get("graphs/graph", {{"run", "r"}}).body, "third"));
  BOOST_TEST(contains(served.get("graphs/view/levels", {{"run", "r"}, {"entry", "1"}, {"id", ""}}).body, "second"));
  BOOST_TEST(served.get("graphs/graph", {{"run", "r"}, {"entry", "3"}}).status == 404);
}

BOOST_AUTO_TEST_CASE(findings_follow_ranks_that_replace_each_others_last_points) {
  constexpr std::size_t kSteps = 2000;
  std::mt19937 random(1);
  WrittenFiles ranks;
  for (std::size_t rank = 0; rank < 3; ++rank) {
    ranks.emplace_back(0.1 * static_cast<double>(rank), "node" + std::to_string(rank));
    for (const auto step : span(0, kSteps)) {
      const bool is_spike = static_cast<std::size_t>(step) % 600 == 300 + (100 * rank);
      ranks.back().log_value("loss", step, is_spike ? 50 : std::normal_distribution<float>(2, 0.01F)(random));
    }
  }
  const Served live({});
  std::array<std::size_t, 3> written{};
  for (std::size_t turn = 0; std::ranges::min(written) <= kSteps; ++turn) {
    const auto rank = turn % 3;
    const auto end = std::min(written.at(rank) + 100 + (random() % 300), kSteps + 1);
    std::string bytes;
    for (auto& next = written.at(rank); next < end; ++next) bytes += wire::record(ranks[rank].events()[next]);
    append_file(live.folder / "r" / ranks[rank].name(), bytes);
    const auto rows = std::reduce(written.begin(), written.end()) - std::min<std::size_t>(turn + 1, 3);
    wait_until("the points",
               [&] { return std::cmp_equal(std::ranges::count(live.get("scalars/export").body, '\n'), 1 + rows); });
    const Board cold({.logdir = live.folder.path()});
    cold.wait_until_loaded();
    BOOST_TEST(live.get("health/findings").body == cold.get("/data/plugin/health/findings").body);
  }
  BOOST_TEST(live.findings() == Strings(3, "r 1 spike"), kEach);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
