#include "tests/support/board.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(core_routes_test)

std::string poll_after(const Parsed& changes) {
  return "/data/changes?instance=" + changes["instance"].text() +
         "&since=" + std::to_string(changes["version"].integer());
}

BOOST_FIXTURE_TEST_CASE(runs_are_listed_by_start_time_then_name, Board) {
  append("late", losses(9, 10));
  append("b", losses(1, 2));
  append("a", losses(1, 2));
  append("empty", "");
  const std::string expected = R"(["a","b","late","empty"])";
  wait_for("/data/runs", expected);
  BOOST_TEST(get("/experiment/123/data/runs").body == expected);
}

BOOST_AUTO_TEST_CASE(the_environment_names_the_logs_and_the_title) {
  const Board board({.flags = {"--window_title", "<b>Mine</b>"}});
  BOOST_TEST(board.json("/data/environment")["window_title"].text() == "<b>Mine</b>");
  BOOST_TEST(board.json("/data/environment")["data_location"].text() == board.logdir().string());
  BOOST_TEST(board.json("/data/logdir")["logdir"].text() == board.logdir().string());
}

BOOST_AUTO_TEST_CASE(several_logdirs_are_served_together) {
  const TemporaryDirectory other;
  write_file(other / "more/run" / kEventFile, losses(5, 6));
  const Board board({.flags = {"--logdir", other / "more"}});
  board.append("run", losses(0, 1));
  board.wait_for_steps("logs/run", {0});
  board.wait_for_steps("more/run", {5});
}

BOOST_FIXTURE_TEST_CASE(a_plugin_is_enabled_once_it_has_data, Board) {
  BOOST_TEST(!json("/data/plugins_listing")["scalars"]["enabled"].truth());
  append("run", losses(0, 1));
  const auto scalars = Parsed(wait_for("/data/plugins_listing", R"("enabled":true)").body)["scalars"];
  BOOST_TEST(scalars["tab_name"].text() == "Scalars");
  BOOST_TEST(contains(get('/' + scalars["runboard"]["module"].text()).header("content-type"), "text/javascript"));
}

BOOST_AUTO_TEST_CASE(a_prefix_moves_every_route) {
  const Board board({.flags = {"--path_prefix=/lab/tb"}});
  BOOST_TEST(board.get("/lab/tb/data/runs").body == "[]");
  BOOST_TEST(board.get("/lab/tb/experiment/7/data/plugin/scalars/tags").body == "{}");
  BOOST_TEST(board.get("/lab/tb/experiment/7/static/shell.js").status == 200);
  for (const char* outside : {"/", "/data/runs", "/lab/tbx/"}) BOOST_TEST(board.get(outside).status == 404, outside);
  const auto bare = board.get("/lab/tb?a=1");
  BOOST_TEST(bare.status == 301);
  BOOST_TEST(bare.header("location") == "./tb/?a=1");
}

BOOST_FIXTURE_TEST_CASE(failures_are_json_with_the_cause, Board) {
  BOOST_TEST(json("/data/nothing")["error"].text() == "there is nothing at /data/nothing");
  BOOST_TEST(json("/data/plugin/nothing/tags")["error"].text() == "no plugin named \"nothing\" is loaded");
  BOOST_TEST(get("/static/../../etc/passwd").status == 404);
  const auto put = call({.method = "PUT", .target = "/data/runs"});
  BOOST_TEST(put.status == 405);
  BOOST_TEST(put.header("allow") == "GET, POST, HEAD");
}

BOOST_FIXTURE_TEST_CASE(addresses_are_read_as_leniently_as_tensorboard_reads_them, Board) {
  for (const char* target :
       {"//data/runs", "/data/runs/", "http://localhost/data/runs", "/data/plugin/scalars/tags/"}) {
    BOOST_TEST(get(target).status == 200, target);
    BOOST_TEST(call({.method = "POST", .target = target}).status == 200, target);
  }
}

BOOST_FIXTURE_TEST_CASE(the_page_has_a_strict_policy_and_may_be_framed, Board) {
  const auto page = get("/");
  const auto policy = page.header("content-security-policy");
  BOOST_TEST(contains(page.body, "nonce=\"" + policy.substr(policy.find("'nonce-") + 7, 32) + '"'));
  BOOST_TEST(policy != get("/").header("content-security-policy"));
  BOOST_TEST(!contains(policy, "unsafe"));
  BOOST_TEST(!contains(policy, "frame-ancestors"));
  BOOST_TEST(page.header("x-frame-options").empty());
}

BOOST_FIXTURE_TEST_CASE(the_long_poll_tells_only_what_has_changed, Board) {
  append("still", losses(0, 1));
  wait_for_steps("still", {0});
  append("moving", losses(0, 1));
  wait_for_steps("moving", {0});
  const auto before = json("/data/changes");
  BOOST_TEST(before["runs"].items().size() == 2U);

  Client client(port());
  client.send({.target = poll_after(before)});
  append("moving", losses(1, 2));
  const Parsed after(client.receive().body);
  BOOST_TEST_REQUIRE(after["runs"].items().size() == 1U);
  BOOST_TEST(after["runs"].at(0)["name"].text() == "moving");
  BOOST_TEST(after["runs"].at(0)["last_time"].number() == kEpoch + 1);
  BOOST_TEST(after["run_ids"].text() == "0-1");
  BOOST_TEST(after["catalog"].integer() == before["catalog"].integer());

  append("moving", scalar("new tag", 0, 1, kEpoch));
  BOOST_TEST(json(poll_after(after))["catalog"].integer() > after["catalog"].integer());
  BOOST_TEST(json("/data/changes?instance=another&since=999999")["runs"].items().size() == 2U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
