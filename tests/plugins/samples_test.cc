// Tables of samples, from each kind of log that has them.
#include "runboard/event_writer.h"
#include "tests/support/log_folder.h"

namespace runboard::testing {
namespace samples_test {

struct Samples : LogFolder {
  // Rows with ";" between them, and cells with "|".
  [[nodiscard]] std::string table(const std::string& tag, int step) const {
    const Board board({.logdir = logs});
    board.wait_until_loaded();
    BOOST_TEST(contains(board.get("/data/plugin/samples/index").body, '"' + tag + '"'));
    const auto target = "/data/plugin/samples/at?runs=0-9&tag=" + tag + "&step=" + std::to_string(step);
    std::string text;
    for (const Parsed& row : board.json(target).at(0)["value"].items()) {
      for (const std::string& cell : row.texts()) text += cell + '|';
      text.back() = ';';
    }
    return text;
  }

  void log_text(const std::string& tag, const std::string& text) const {
    const Tensor tensor{.dtype = RUNBOARD_STRING, .shape = {}, .bytes = {}, .strings = {text}};
    EventWriter(logs / "run", kEpoch).add_tensor("text", {.tag = tag}, 3, tensor, kEpoch);
  }
};

}  // namespace samples_test

BOOST_FIXTURE_TEST_SUITE(samples_test, Samples)

BOOST_AUTO_TEST_CASE(a_markdown_table) {
  log_text("t", "Some words.\n\n| prompt | reward |\n|:--|--:|\n| a \\| **b** | 1 |\n| c | |\n");
  BOOST_TEST(table("t", 3) == "prompt|reward;a | **b**|1;c|;");
}

BOOST_AUTO_TEST_CASE(json_keeps_its_indentation_and_is_no_table) {
  log_text("t", "{\n  \"a\": \"<b>\"\n}");
  const Board board({.logdir = logs});
  board.wait_until_loaded();
  const auto html = board.json("/data/plugin/text/at?runs=0&tag=t").at(0)["value"]["html"].text();
  BOOST_TEST((html.starts_with("<pre>") && contains(html, "{\n  ") && contains(html, "&lt;b&gt;")), html);
  BOOST_TEST(board.json("/data/plugin/samples/index")["tags"].items().empty());
}

BOOST_AUTO_TEST_CASE(rollouts_in_one_file) {
  put("run/rollouts.jsonl", R"({"step": 1, "prompt": "p", "completion": "one", "reward": 0}
{"step": 2, "prompt": "p", "completion": "two\nlines", "reward": 1}
{"step": 2, "prompt": "q", "answer": "x"}
)");
  BOOST_TEST(table("rollouts", 2) == "prompt|completion|reward|answer;p|two\nlines|1|;q|||x;");
}

BOOST_AUTO_TEST_CASE(rollouts_in_a_file_for_each_step) {
  put("run/metrics.csv", "step,reward\n1,2\n");
  put("run/rollouts/7.jsonl", "{\"input\": \"p\", \"output\": \"seven\"}\n");
  put("run/rollouts/12.jsonl", "{\"input\": \"p\", \"output\": \"twelve\"}\n");
  BOOST_TEST(table("rollouts", 11) == "input|output;p|seven;");
  BOOST_TEST(jobs().size() == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
