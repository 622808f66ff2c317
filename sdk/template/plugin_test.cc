// Each case starts a real runboard that has loaded the module.
#include <runboard/testing.h>

namespace {

using runboard::testing::expect_contains;
using runboard::testing::expect_equal;
using runboard::testing::Server;

constexpr const char* kRows = "/data/plugin/my_plugin/rows";

void serves_the_last_value() {
  const Server server;
  expect_equal(server.get(kRows).body, "[]");

  runboard::EventWriter run(server.logdir() / "first");
  run.add_scalar({.tag = "loss"}, 1, 0.25);
  run.add_scalar({.tag = "loss"}, 2, 0.5);
  run.flush();
  const auto answer = server.wait_for(kRows, R"("step":2)");
  expect_contains(answer.body, R"("last":0.5)");
}

void the_flag_picks_the_tags() {
  const Server server({.flags = {"--my_plugin_filter=acc"}});
  runboard::EventWriter run(server.logdir() / "first");
  run.add_scalar({.tag = "loss"}, 1, 0.5);
  run.add_scalar({.tag = "accuracy"}, 1, 0.75);
  run.flush();
  expect_equal(server.wait_for(kRows, "accuracy").body.find("loss"), std::string::npos);
}

}  // namespace

int main() {
  return runboard::testing::run_cases({
      {"serves the last value", serves_the_last_value},
      {"the flag picks the tags", the_flag_picks_the_tags},
  });
}
