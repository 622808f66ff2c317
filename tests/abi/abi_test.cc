#include "runboard/text.h"
#include "tests/support/plugin_folder.h"

namespace runboard::testing {

BOOST_FIXTURE_TEST_SUITE(abi_test, PluginFolder)

BOOST_AUTO_TEST_CASE(a_plugin_on_the_released_header_uses_every_table) {
  write_module(folder / "frozen.so", read_file(build_path("tests/abi/frozen.so")));
  const TemporaryDirectory logs;
  write_file(logs / "run" / kEventFile, losses(0, 3) + "broken bytes, twenty" +
                                            record("summary { values { tag: 'note' metadata { plugin { name: 'text' } "
                                                   "} tensor { dtype: 7 string_val: 'logged' } } }"));
  Board board({.flags = {flag(), "--logdir=", "--logdir_spec=" + logs.path().string() + ",frozen://root",
                         "--frozen_word=given"}});
  board.wait_until_loaded();

  BOOST_TEST(board.get("/data/plugin/frozen/report").body ==
             "localhost 0\ngiven -1\nrun 1\ntape/old/run 1\ndamage 20\nloss 2\nlogged 1\nloss 0.5\nfrom the source "
             "1\nfolder 1\nell 5\n");
  BOOST_TEST(board.get("/data/plugin/frozen/act/now").body == R"({"error":"act/now"})");
  BOOST_TEST(board.get("/data/plugin/frozen/act/now?wait").status == 200 + RUNBOARD_TIMEOUT);
  BOOST_TEST(board.call({.target = "/data/plugin/frozen/act/now", .headers = {{"Origin", "null"}}}).status == 403);
  BOOST_TEST(board.get("/data/plugin/frozen/static/note.txt").body == "asset");
  BOOST_TEST(board.json("/data/plugins_listing")["frozen"]["enabled"].truth());

  BOOST_TEST(board.steps_of("run") == steps_from(0, 3), kEach);
  BOOST_TEST(board.get("/data/experiments").body == R"([{"id":7,"name":"old","startTime":1.5}])");
  BOOST_TEST(board.get("/data/plugin/scalars/scalars?run=tape/old/run&tag=loss").body == "[[4.0,3,0.5]]");
  BOOST_TEST(contains(board.get("/data/plugin/text/text?run=tape/old/run&tag=note").body, "from the source"));
  BOOST_TEST(contains(board.get("/data/changes").body, R"({"file":"tape","offset":1,"length":2,"reason":"torn"})"));

  BOOST_TEST(board.process().stop() == 0);
  BOOST_TEST(board.process().errors().find("frozen: stopped") < board.process().errors().find("frozen: destroyed"));
  BOOST_TEST(contains(board.process().errors(), "frozen: destroyed"));
}

BOOST_AUTO_TEST_CASE(each_module_exports_one_symbol) {
  const auto listed = read_file(build_path("lib/runboard/bundled-plugins.txt"));
  BOOST_TEST(contains(listed, "scalars.so"));
  for (const auto name : split(listed, '\n')) {
    const auto module = build_path("lib/runboard/plugins") / name;
    BOOST_TEST(run_command({"nm", "--dynamic", "--defined-only", "--format=just-symbols", module}).output ==
                   "runboard_plugin_entry\n",
               name);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
