// Groups, other x axes, and the export.
#include <cmath>

#include "tests/support/summaries.h"

namespace runboard::testing {
namespace analysis_routes_test {

using Logged = std::vector<std::pair<std::int64_t, double>>;

struct ScalarBoard : PluginBoard {
  ScalarBoard() : PluginBoard("scalars") {}

  void points(const std::string& run, const std::string& tag, const Logged& all) {
    log(run, [&](EventWriter& writer) {
      for (const auto& [step, value] : all) writer.add_scalar({.tag = tag}, step, value, kEpoch);
    });
  }

  // Each row is x, the count of runs, the centre, and the band's edges.
  [[nodiscard]] Parsed group(Headers parameters = {}) const {
    parameters.insert(parameters.end(), {{"tag", "loss"}, {"group", "0-9"}, {"width", "100"}});
    return ask("groups", parameters).at(0);
  }

  // The last column of the one line.
  [[nodiscard]] Numbers xs(Headers parameters) const {
    parameters.insert(parameters.end(), {{"tag", "loss"}, {"runs", "0"}, {"width", "100"}});
    const auto body = fetch("chart", parameters).body;
    const Parsed header(body.substr(4, load_unaligned<std::uint32_t>(body.data())));
    return unpacked<double>(
        body.substr(body.size() - (8 * static_cast<std::size_t>(header["series"].at(0)["rows"].integer()))));
  }
};

}  // namespace analysis_routes_test

BOOST_FIXTURE_TEST_SUITE(analysis_routes_test, ScalarBoard)

BOOST_AUTO_TEST_CASE(a_group_is_right_when_runs_log_at_other_steps_or_stop_early) {
  points("a", "loss", {{0, 0}, {10, 10}, {20, 20}});
  points("b", "loss", {{5, 7}, {15, 17}});
  const auto rows = group({{"band", "range"}})["rows"];
  const std::vector<Numbers> wanted{
      {0, 1, 0, 0, 0}, {5, 2, 6, 5, 7}, {10, 2, 11, 10, 12}, {15, 2, 16, 15, 17}, {20, 1, 20, 20, 20}};
  BOOST_TEST_REQUIRE(rows.items().size() == wanted.size());
  for (std::size_t row = 0; row < wanted.size(); ++row) BOOST_TEST(rows.at(row).numbers() == wanted[row], kEach);
}

BOOST_AUTO_TEST_CASE(each_centre_and_band_has_its_textbook_value) {
  for (const int value : {1, 1, 1, 9}) points("r" + std::to_string(files), "loss", {{0, value}});
  BOOST_TEST(group()["rows"].at(0).numbers() == (Numbers{0, 4, 3, -1, 7}), kEach);
  BOOST_TEST(group({{"band", "error"}})["rows"].at(0).numbers() == (Numbers{0, 4, 3, 1, 5}), kEach);
  BOOST_TEST(group({{"center", "median"}, {"band", "range"}})["rows"].at(0).numbers() == (Numbers{0, 4, 1, 1, 9}),
             kEach);
}

BOOST_AUTO_TEST_CASE(a_nan_is_flagged_and_leaves_its_group_whole) {
  points("a", "loss", {{0, 1}, {1, 1}, {2, 1}});
  points("b", "loss", {{0, 3}, {2, NAN}});
  const auto answer = group();
  BOOST_TEST(answer["rows"].at(1).numbers() == (Numbers{1, 1, 1, 1, 1}), kEach);
  BOOST_TEST(answer["rows"].at(2).numbers() == (Numbers{2, 1, 1, 1, 1}), kEach);
  BOOST_TEST(answer["nonfinite"].at(0)["run"].text() == "b");
}

BOOST_AUTO_TEST_CASE(a_loss_of_0_that_stands_for_nan_stays_out_of_its_group) {
  points("learns", "loss", {{0, 2}, {1, 1}, {2, 1}, {3, 1}});
  points("overflows", "loss", {{0, 4}, {1, 3}, {2, 0}, {3, 0}});
  const auto answer = group();
  BOOST_TEST(answer["rows"].at(3).numbers() == (Numbers{3, 1, 1, 1, 1}), kEach);
  BOOST_TEST(answer["last"].number() == 1);
  BOOST_TEST(answer["nonfinite"].at(0)["step"].text() == "2");
}

BOOST_AUTO_TEST_CASE(a_loss_that_has_learnt_its_way_to_0_counts_in_its_group) {
  points("a", "loss", {{0, 2}, {1, 1}, {2, 1}, {3, 1}});
  points("b", "loss", {{0, 2}, {1, 0.01}, {2, 0.001}, {3, 0}});
  BOOST_TEST(group()["last"].number() == 0.5);
}

BOOST_AUTO_TEST_CASE(the_index_says_what_tags_mean_and_which_are_a_family) {
  const Strings tags{"Metrics/AverageReturn", "eval/loss", "eval/runtime",
                     "losses/value_loss",     "train/lr",  "val_mAP50"};
  log("a", [&](EventWriter& writer) {
    for (const auto& tag : tags) add_curve(writer, tag, 1, [](auto /*step*/) { return 1; });
    for (const char* number : {"1", "2", "3", "10"}) {
      for (const std::string stem : {"w/conv2d_", "x/recall@", "x/lr_0."})
        add_curve(writer, stem + number, 1, [](auto /*step*/) { return 1; });
    }
  });
  Strings found;
  for (const Parsed& entry : ask("index")["tags"].items()) {
    std::string facts = entry.has("role") ? entry["role"].text() : "";
    if (entry.has("family")) facts += entry["family"].text();
    for (const char* flag : {"is_held_out", "is_aside", "is_less_better"}) {
      if (entry.has(flag)) facts += ' ' + std::string(flag);
    }
    found.push_back(facts);
  }
  Strings wanted{"reward",
                 "loss is_held_out is_less_better",
                 "minor is_held_out",
                 "loss is_aside is_less_better",
                 "",
                 "accuracy is_held_out"};
  wanted.insert(wanted.end(), 4, "w/conv2d_*");
  wanted.insert(wanted.end(), 8, "");
  BOOST_TEST(found == wanted, kEach);
}

BOOST_AUTO_TEST_CASE(one_runs_spike_survives_in_a_long_groups_band) {
  for (const char* run : {"a", "b"}) {
    log(run, [&](EventWriter& writer) {
      add_curve(writer, "loss", 5000, [&](auto step) { return step == 777 && *run == 'a' ? 9 : 1; });
    });
  }
  const auto rows = group({{"band", "range"}})["rows"].items();
  BOOST_TEST(rows.size() < 200U);
  BOOST_TEST(std::ranges::count(rows, Numbers{777, 2, 5, 1, 9}, &Parsed::numbers) == 1);
}

BOOST_AUTO_TEST_CASE(another_scalar_is_read_between_its_steps_and_never_beyond_them) {
  points("r", "loss", {{0, 1}, {10, 1}, {15, 1}, {20, 1}, {21, 1}});
  points("r", "tokens", {{10, 1000}, {20, 3000}});
  BOOST_TEST(xs({{"axis", "tag"}, {"x_tag", "tokens"}}) == (Numbers{-1000, 1000, 2000, 3000, 3200}), kEach);
  BOOST_TEST(xs({{"axis", "tag"}, {"x_tag", "absent"}}).empty());
  BOOST_TEST(group({{"axis", "tag"}, {"x_tag", "tokens"}})["rows"].at(2).at(0).number() == 2000);
}

BOOST_AUTO_TEST_CASE(points_without_steps_are_all_there_by_order_of_writing) {
  points("r", "loss", {{0, 5}, {0, 4}, {0, 3}});
  BOOST_TEST(xs({{"axis", "order"}}) == (Numbers{0, 1, 2}), kEach);
}

BOOST_AUTO_TEST_CASE(an_export_has_every_point_and_keeps_names_as_text) {
  points("=1+1", "@a,\"b\"", {{-1, NAN}, {2, 0.5}});
  points("other", "loss", {{0, 1}});
  BOOST_TEST(
      fetch("export", {{"run", "^="}, {"points", "main"}}).body ==
      "run,tag,step,wall_time,value\n'=1+1,\"'@a,\"\"b\"\"\",-1,1.7e+09,nan\n'=1+1,\"'@a,\"\"b\"\"\",2,1.7e+09,0.5\n");
  BOOST_TEST(fetch("export", {{"tag", "loss"}, {"format", "jsonl"}}).body ==
             R"({"run":"other","tag":"loss","step":0,"wall_time":1.7e+09,"value":1.0,"attempt":1,"main":true})"
             "\n");
  BOOST_TEST(fetch("export", {{"tag", "("}}).status == 400);
}

BOOST_AUTO_TEST_CASE(the_command_prints_what_the_route_answers) {
  log(std::string(200, 'r'),
      [](EventWriter& writer) { add_curve(writer, "loss", 50'000, [](auto step) { return step; }); });
  points("other", "loss", {{0, 1}});
  const auto printed = run_host({"export", "--logdir", logdir(), "--run", "rr"});
  BOOST_TEST(printed.code == 0);
  BOOST_TEST(std::ranges::count(printed.output, '\n') == 50'001);
  BOOST_TEST((printed.output == fetch("export", {{"run", "rr"}}).body));
  BOOST_TEST(contains(run_host({"--help"}).output, "export"));
}

BOOST_AUTO_TEST_CASE(the_command_prints_nothing_when_it_cannot_print_all) {
  points("r", "loss", {{0, 1}});
  for (const auto& [flag, complaint] :
       Headers{{"--format=xml", "csv, jsonl or parquet"}, {"--logdir=/no/such/folder", "/no/such/folder"}}) {
    const auto outcome = run_host({"export", "--logdir", logdir(), flag});
    BOOST_TEST(outcome.code != 0);
    BOOST_TEST(outcome.output.empty());
    BOOST_TEST(contains(outcome.errors, complaint));
  }
  BOOST_TEST(run_host({"--logdir", logdir(), "--format=csv"}).code == 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
