// Derived metrics.
#include <cmath>

#include "tests/support/log_folder.h"

namespace runboard::testing {
namespace derive_test {

struct Formulas : LogFolder {
  Formulas() {
    put("a/metrics.jsonl", R"({"step": 1, "timestamp": 1700000000, "x": 1, "tokens": 100}
{"step": 2, "timestamp": 1700000002, "x": 2, "tokens": 300}
{"step": 4, "timestamp": 1700000006, "x": 4, "tokens": 500, "y": 10}
)");
    put("a/config.json", R"({"batch_size": 8})");
    put("b/metrics.csv", "step,x\n1,3\n2,3\n4,3\n");
  }

  // The lines of `points()` for the derived tag.
  [[nodiscard]] std::string derived(const std::string& formula) {
    flags = {"--derive=d=" + formula};
    std::string lines;
    const auto all = points();
    for (const auto line : split(all, '\n')) {
      if (line.substr(1).starts_with(" d ")) lines += (lines.empty() ? "" : "; ") + std::string(line);
    }
    return lines;
  }
};

}  // namespace derive_test

BOOST_FIXTURE_TEST_SUITE(derive_test, Formulas)

BOOST_AUTO_TEST_CASE(formulas_give_what_they_say) {
  BOOST_TEST(derived("-{x}^2 + 2 * (1 + 1)") == "a d 1=3 2=0 4=-12; b d 1=-5 2=-5 4=-5");
  BOOST_TEST(derived("rate({tokens})") == "a d 2=100 4=50");
  BOOST_TEST(derived("{y} - {x}") == "a d 4=6");
  BOOST_TEST(derived("{x} * batch_size") == "a d 1=8 2=16 4=32");
  BOOST_TEST(derived("{x} - baseline({x}, 'b')") == "a d 1=-2 2=-1 4=1; b d 1=0 2=0 4=0");
  BOOST_TEST(derived("cumsum({tokens}) / step") == "a d 1=100 2=200 4=225");
  BOOST_TEST(derived("sqrt({y} - 11)") == "a d 4=NaN");
}

BOOST_AUTO_TEST_CASE(a_faulty_formula_is_explained) {
  for (const auto& [formula, cause] : std::map<std::string, std::string>{
           {"d=ex({x})", "exp"}, {"d=({x}", "expected \")\""}, {"d={d}", "itself"}, {"{x}", "NAME=FORMULA"}}) {
    flags = {"--derive=" + formula};
    const Outcome outcome = command({"export"});
    BOOST_TEST(outcome.code != 0);
    BOOST_TEST(contains(outcome.errors, cause), outcome.errors);
  }
  const Board board({.logdir = logs});
  board.wait_until_loaded();
  BOOST_TEST(contains(board.get("/data/plugin/derive/check?name=d&formula=%7Btoken%7D").body, R"(mean \"tokens\")"));
  BOOST_TEST(board.json("/data/plugin/derive/check?name=d&formula=rate(%7Bx%7D)")["jobs"].integer() == 1);
  BOOST_TEST(contains(board.get("/data/plugin/derive/check?name=x&formula=%7By%7D").body, "is a logged tag"));
}

BOOST_AUTO_TEST_CASE(the_table_takes_one_as_a_tag) {
  flags = {"--derive=d={x} * 10"};
  const Parsed rows(command({"runs", "--format=json", "--where=d > 35", "--metric=max(d)"}).output);
  BOOST_TEST_REQUIRE(rows.items().size() == 1U);
  BOOST_TEST(rows.at(0)["metrics"]["max(d)"].number() == 40);
}

BOOST_AUTO_TEST_CASE(it_follows_a_job_that_grows_and_goes_back) {
  const Board board({.flags = {"--derive=d=cumsum({loss} * 0 + 1)"}});
  board.append("r", losses(0, 3));
  board.wait_for_steps("r", steps_from(0, 3), "d");
  board.append("r", losses(3, 9));
  board.wait_for_steps("r", steps_from(0, 9), "d");
  append_file(board.file_of("r", "2"), session_start(5) + losses(5, 7, 100));
  board.wait_for_steps("r", steps_from(0, 7), "d");
  const auto points = board.json("/data/plugin/scalars/scalars?run=r&tag=d").items();
  BOOST_TEST(points.back().at(2).number() == static_cast<double>(points.size()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
