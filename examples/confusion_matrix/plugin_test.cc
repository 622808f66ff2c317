// Each case starts a real runboard that has loaded the module, logs to it, and asks what the tab would.
#include <runboard/testing.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace {

using runboard::testing::expect_contains;
using runboard::testing::expect_equal;
using runboard::testing::Server;

runboard::Tensor counts(std::vector<std::int64_t> shape, const std::vector<double>& numbers) {
  std::string bytes;
  for (const double number : numbers) bytes += runboard::wire::raw(number);
  return {.dtype = RUNBOARD_FLOAT64, .shape = std::move(shape), .bytes = bytes, .strings = {}};
}

std::string route(const std::string& name) { return "/data/plugin/confusion_matrix/" + name + "?run=a&tag=val"; }

// A run that logs to a live host.
class Board {
 public:
  explicit Board(std::vector<std::string> flags = {}) : server_({.flags = std::move(flags)}) {}

  // Returns once the host has read it.
  void log(std::int64_t step, const runboard::Tensor& tensor, const std::string& classes = "cat\ndog") {
    writer_.add_tensor("confusion_matrix", {.tag = "val", .plugin_content = classes}, step, tensor);
    writer_.flush();
    server_.wait_for(route("steps"), std::to_string(step) + ']');
  }

  [[nodiscard]] runboard::testing::Answer steps() const { return server_.get(route("steps")); }
  [[nodiscard]] runboard::testing::Answer matrix(int step) const {
    return server_.get(route("matrix") + "&step=" + std::to_string(step));
  }

 private:
  Server server_;
  runboard::EventWriter writer_{server_.logdir() / "a"};
};

void serves_each_step_as_it_is_logged() {
  Board board;
  expect_equal(board.steps().status, 404);
  board.log(10, counts({2, 2}, {3, 1, 2, 2}));
  board.log(20, counts({2, 2}, {4, 0, 0, 4}));
  expect_equal(board.steps().body, "[10,20]");
  expect_equal(board.matrix(10).body,
               R"({"accuracy":0.625,"class_count":2,"rows":[{"name":"cat","total":4.0,"counts":[3.0,1.0]},)"
               R"({"name":"dog","total":4.0,"counts":[2.0,2.0]}]})");
  expect_contains(board.matrix(20).body, R"("accuracy":1.0)");
  expect_equal(board.matrix(15).status, 404);
}

void a_faulty_matrix_costs_only_its_own_step() {
  Board board;
  board.log(1, counts({1, 3}, {1, 2, 3}));
  board.log(2, counts({2, 2}, {1, -1, 0, 1}));
  board.log(3, counts({2, 2}, {1, 0, 0, 1}));
  expect_equal(board.matrix(1).status, 422);
  expect_contains(board.matrix(1).body, "its shape is [1, 3]");
  expect_contains(board.matrix(2).body, "a count is negative");
  expect_equal(board.matrix(3).status, 200);
}

void shows_the_most_confused_of_too_many_classes() {
  Board board({"--confusion_matrix_max_classes=2"});
  board.log(1, counts({3, 3}, {4, 1, 5, 0, 10, 0, 4, 0, 6}), "cat\nfish\nlynx");
  expect_contains(board.matrix(1).body, R"("class_count":3,"rows":[{"name":"cat","total":10.0,"counts":[4.0,5.0]},)"
                                        R"({"name":"lynx","total":10.0,"counts":[4.0,6.0]}])");
}

void numbers_the_classes_if_their_names_do_not_fit() {
  Board board;
  board.log(1, counts({2, 2}, {1, 0, 0, 1}), "cat");
  expect_contains(board.matrix(1).body, R"({"name":"0")");
}

}  // namespace

int main() {
  return runboard::testing::run_cases({
      {"serves each step as it is logged", serves_each_step_as_it_is_logged},
      {"a faulty matrix costs only its own step", a_faulty_matrix_costs_only_its_own_step},
      {"shows the most confused of too many classes", shows_the_most_confused_of_too_many_classes},
      {"numbers the classes if their names do not fit", numbers_the_classes_if_their_names_do_not_fit},
  });
}
