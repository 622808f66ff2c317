// What a loaded plugin gets from the host, seen through tests/fixtures/exerciser.cc.
#include "runboard/event_writer.h"
#include "tests/support/board.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(plugin_api_test)

BOOST_AUTO_TEST_CASE(routes_exist_only_where_the_module_is_loaded) {
  BOOST_TEST(Board().get(ExerciserBoard::route("flags")).status == 404);
  const ExerciserBoard board;
  BOOST_TEST(board.get(ExerciserBoard::route("flags")).body == R"({"count":3,"rate":null,"paths":[]})");
  BOOST_TEST(board.get(ExerciserBoard::route("static/note.txt")).body == "Embedded as it is.\n");
}

BOOST_AUTO_TEST_CASE(flags_arrive_typed) {
  const Board board({.flags = {with_exerciser(), "--exerciser_count", "+7", "--exerciser_rate=-1e-3",
                               "--exerciser_path=/a", "--exerciser_path=~/b"},
                     .environment = {"HOME=/home/me"}});
  BOOST_TEST(board.get(ExerciserBoard::route("flags")).body ==
             R"({"count":7,"rate":-0.001,"paths":["/a","/home/me/b"]})");
}

BOOST_AUTO_TEST_CASE(the_host_checks_a_flags_type_and_the_plugin_its_value) {
  const auto outcome = [](const char* flag) { return run_host({"--logdir=a", "--port=0", with_exerciser(), flag}); };
  BOOST_TEST(contains(outcome("--exerciser_count=1.5").errors, "expected a whole number"));
  BOOST_TEST(contains(outcome("--exerciser_cuont=1").errors, "did you mean --exerciser_count?"));
  const auto rejected = outcome("--exerciser_count=-1");
  BOOST_TEST(rejected.code == 1);
  BOOST_TEST(contains(rejected.errors, "--exerciser_count: must not be negative"));
}

BOOST_AUTO_TEST_CASE(a_plugin_that_declines_or_fails_leaves_the_rest_running) {
  for (const auto& [flag, reason] : std::map<std::string, std::string>{
           {"--exerciser_decline", "it was told to stay out"}, {"--exerciser_fail", "the database is away"}}) {
    const Board board({.flags = {with_exerciser(), flag}});
    BOOST_TEST(contains(board.get(ExerciserBoard::route("flags")).body, reason));
    BOOST_TEST(!board.json("/data/plugins_listing").has("exerciser"));
    BOOST_TEST(board.get("/data/plugin/scalars/tags").status == 200);
  }
}

BOOST_AUTO_TEST_CASE(no_callback_runs_after_the_constructor_has_thrown) {
  // Only running a callback frees it, so these two are leaked on purpose.
  Board board({.flags = {with_exerciser(), "--exerciser_fail"}, .environment = {"ASAN_OPTIONS=detect_leaks=0"}});
  BOOST_TEST(board.process().stop() == 0);
  BOOST_TEST(!contains(board.process().errors(), "called back"));
}

BOOST_FIXTURE_TEST_CASE(an_answer_in_parts_arrives_whole_or_visibly_broken, ExerciserBoard) {
  BOOST_TEST((get(route("send?lines=300000")).body == get(route("stream?lines=300000")).body));
  BOOST_TEST(get(route("send?lines=3&fail")).body == R"({"error":"the stream ran dry"})");
  BOOST_CHECK_THROW(std::ignore = get(route("send?lines=300000&fail")), std::runtime_error);
}

BOOST_FIXTURE_TEST_CASE(a_request_arrives_decoded, ExerciserBoard) {
  const auto answer = call({.target = "/experiment/e%201" + route("echo/a%20b/c?x=1"), .headers = {{"X-Test", "yes"}}});
  BOOST_TEST(answer.body == R"({"method":"GET","path":"echo/a b/c","x":["1"],"header":"yes","bytes":0})");
  BOOST_TEST(call({.method = "DELETE", .target = route("echo/a")}).header("allow") == "GET, POST, HEAD");
}

BOOST_FIXTURE_TEST_CASE(a_handler_that_throws_or_forgets_gives_500, ExerciserBoard) {
  const auto thrown = get(route("throw"));
  BOOST_TEST(thrown.status == 500);
  BOOST_TEST(thrown.body == R"({"error":"the oven is cold"})");
  BOOST_TEST(contains(get(route("drop")).body, "without answering"));
  BOOST_TEST(get(route("poll?ms=soon")).status == 400);
}

BOOST_FIXTURE_TEST_CASE(slow_work_is_reported_with_202, ExerciserBoard) {
  const auto answer = get(route("slow"));
  BOOST_TEST(answer.status == 202);
  BOOST_TEST(answer.body == R"({"work":"Baking","progress":0.25})");
}

BOOST_FIXTURE_TEST_CASE(a_long_poll_times_out, ExerciserBoard) {
  BOOST_TEST(get(route("poll?ms=20")).body == "not changed");
}

BOOST_FIXTURE_TEST_CASE(folds_keep_apart_the_series_that_share_a_tag, ExerciserBoard) {
  append("run",
         losses(0, 3) + record("step: 7 summary { values { tag: 'loss' histogram { right_edges: 1 counts: 2 } } }"));
  wait_for_steps("run", {0, 1, 2});
  BOOST_TEST(get(route("folded")).body == "[7,3]");
}

BOOST_FIXTURE_TEST_CASE(the_epoch_stands_while_points_are_only_appended, ExerciserBoard) {
  const auto after = [&](const std::string& bytes, const std::string& written) {
    append("run", bytes);
    return Parsed(wait_for(route("series?tag=loss"), R"("written":)" + written).body).at(0);
  };
  const auto first = after(losses(0, 2), "[0,1]");
  const auto appended = after(losses(2, 3), "[0,1,2]");
  BOOST_TEST(appended["epoch"].integer() == first["epoch"].integer());
  BOOST_TEST(appended["version"].integer() > first["version"].integer());

  const auto restarted = after(losses(0, 2), "[0,1,2,0,1]");
  BOOST_TEST(restarted["epoch"].integer() > appended["version"].integer());
  BOOST_TEST(restarted["current"].integers() == (Steps{0, 1}), kEach);
  BOOST_TEST(restarted["superseded"].integers() == (Steps{0, 1, 2}), kEach);

  append("run", scalar("other", 0, 1, kEpoch));
  const auto news = wait_for(route("series?since=" + std::to_string(restarted["version"].integer())), "other");
  BOOST_TEST(Parsed(news.body).items().size() == 1U);
}

BOOST_FIXTURE_TEST_CASE(a_plugin_reads_its_own_kind_of_summary_at_any_step, ExerciserBoard) {
  {
    EventWriter writer(logdir() / "run");
    for (char step = 0; step < 50; ++step) {
      writer.add_tensor("exercises", {.tag = "grid", .plugin_content = "v1"}, step,
                        {.dtype = RUNBOARD_INT8, .shape = {1, 2}, .bytes = {step, -1}, .strings = {}});
    }
  }
  BOOST_TEST(contains(wait_for(route("series?plugin=exercises"), ",49]").body, R"("content":"v1")"));
  BOOST_TEST(get(route("tensor?run=run&tag=grid&step=37")).body == R"({"shape":[1,2],"numbers":[37.0,-1.0]})");
  BOOST_TEST(json("/data/plugins_listing")["exerciser"]["enabled"].truth());
}

BOOST_FIXTURE_TEST_CASE(a_plugin_can_read_the_damage, ExerciserBoard) {
  append("run", "noise" + losses(0, 1));
  wait_for_steps("run", {0});
  BOOST_TEST(get(route("damage?run=run")).body == "[0]");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
