#include <cmath>
#include <limits>

#include "tests/support/board.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(tensorboard_routes_test)

constexpr const char* kLoss = "/data/plugin/scalars/scalars?run=run&tag=loss";

Answer multirun(const Board& board, const std::string& form) {
  return board.call({.method = "POST",
                     .target = "/data/plugin/scalars/scalars_multirun",
                     .headers = {{"Content-Type", "application/x-www-form-urlencoded"}},
                     .body = form});
}

BOOST_FIXTURE_TEST_CASE(every_point_is_served, Board) {
  append("run", losses(0, 30'000));
  wait_for(kLoss, ",29999,");
  BOOST_TEST((steps_of("run") == steps_from(0, 30'000)));
  BOOST_TEST(split(get(std::string(kLoss) + "&format=csv").body, '\n').size() == 30'001U);
}

BOOST_FIXTURE_TEST_CASE(odd_numbers_are_spelt_as_tensorboard_spells_them, Board) {
  constexpr auto kLast = std::numeric_limits<std::int64_t>::max();
  append("run", scalar("loss", -1, -NAN, 1.5) + scalar("loss", 0, -INFINITY, 2) + scalar("loss", kLast, 0.1F, 3));
  BOOST_TEST(wait_for(kLoss, "3.0").body ==
             R"([[1.5,-1,"NaN"],[2.0,0,"-Infinity"],[3.0,9223372036854775807,0.10000000149011612]])");
  BOOST_TEST(get(std::string(kLoss) + "&format=csv").body ==
             "Wall time,Step,Value\r\n1.5,-1,nan\r\n2.0,0,-inf\r\n3.0,9223372036854775807,0.10000000149011612\r\n");
}

BOOST_FIXTURE_TEST_CASE(multirun_leaves_out_unknown_runs, Board) {
  append("a b", losses(0, 1));
  wait_for_steps("a+b", {0});
  BOOST_TEST(multirun(*this, "tag=loss&runs=a+b&runs=a+b&runs=none").body == R"({"a b":[[1.7e+09,0,0.0]]})");
  BOOST_TEST(multirun(*this, "runs=a+b").status == 400);
  BOOST_TEST(get("/data/plugin/scalars/scalars_multirun").status == 405);
}

BOOST_FIXTURE_TEST_CASE(a_missing_parameter_or_series_is_named, Board) {
  BOOST_TEST(json("/data/plugin/scalars/scalars?tag=loss")["error"].text() == "the parameter \"run\" is required");
  BOOST_TEST(get(kLoss).status == 404);
  BOOST_TEST(json(kLoss)["error"].text() == "the run \"run\" has no scalars with the tag \"loss\"");
}

BOOST_AUTO_TEST_CASE(samples_per_plugin_thins_these_routes_and_not_the_pages) {
  const TemporaryDirectory logs;
  write_file(logs / "run" / kEventFile, losses(0, 10));
  for (const auto& [limits, steps] : std::map<std::string, Steps>{{"scalars=4", {0, 3, 6, 9}},
                                                                  {"scalars=1", {9}},
                                                                  {"scalars=0", steps_from(0, 10)},
                                                                  {"images=2", steps_from(0, 10)}}) {
    const Board board({.flags = {"--samples_per_plugin", limits}, .logdir = logs.path()});
    board.wait_for_steps("run", steps);
    BOOST_TEST(Parsed(multirun(board, "tag=loss&runs=run").body)["run"].items().size() == steps.size());
    BOOST_TEST(contains(board.get("/data/plugin/scalars/chart?tag=loss&runs=0&width=100").body, R"("rows":10)"));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
