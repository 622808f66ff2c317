#include "tests/plugins/profile/profile_board.h"
#include "tests/plugins/profile/xspace_parts.h"

namespace runboard::testing {

BOOST_FIXTURE_TEST_SUITE(profile_damage_test, ProfileBoard)

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int index = 0; index < count; ++index) all += text;
  return all;
}

BOOST_AUTO_TEST_CASE(a_cut_off_trace_fails_with_file_and_offset_and_leaves_the_rest_readable) {
  const std::string readable = R"({"traceEvents": [)" + op("first", 0, 1) + ',';
  add("cut", readable + op("second", 2, 1).substr(0, 40));
  add("whole", trace_of(op("first", 0, 1)));
  const auto answer = ask("op_stats", "cut");
  BOOST_TEST(answer.status == 422);
  BOOST_TEST(contains(answer.body, "cut.trace.json cannot be read at offset " + std::to_string(readable.size())));
  BOOST_TEST(about("cut")["event_count"].integer() == 1);
  BOOST_TEST(names_in(data("op_stats", "whole")) == Strings{"first"}, kEach);
}

BOOST_AUTO_TEST_CASE(garbage_costs_only_the_event_that_it_touches) {
  add("a", trace_of(op("first", 0, 1) + ',' + op("second", 2, 1).replace(1, 20, std::string(20, '\0')) + ',' +
                    op("third", 4, 1)));
  BOOST_TEST(about("a")["event_count"].integer() == 2);
  BOOST_TEST(contains(about("a")["damage"].text(), "an event is garbled"));
}

BOOST_AUTO_TEST_CASE(every_cut_of_a_binary_or_gzipped_profile_is_reported) {
  const std::vector<std::pair<std::string, std::string>> sources{
      {"tf_keras/train/plugins/profile/2026_12_25_02_44_48/node-a.xplane.pb", ".xplane.pb"},
      {"torch_ddp/rank0.1798167111657089646.pt.trace.json.gz", ".pt.trace.json.gz"}};
  for (int number = 0; const auto& [fixture, ending] : sources) {
    const auto bytes = read_file(source_path("tests/fixtures/profile/" + fixture));
    for (const auto size : {std::size_t{3}, bytes.size() / 3, bytes.size() / 2, bytes.size() - 1}) {
      const auto host = "cut" + std::to_string(++number);
      write_file(logdir() / "plugins/profile/s" / (host + ending), bytes.substr(0, size));
      const auto answer = ask("steps", host, "s");
      BOOST_TEST(answer.status == 422);
      BOOST_TEST(contains(answer.body, host + ending + " cannot be read at offset "));
    }
  }
}

BOOST_AUTO_TEST_CASE(deep_nesting_and_gzip_bombs_are_refused) {
  add("deep", trace_of(R"({"ph":"X","args":)" + std::string(100'000, '[')));
  BOOST_TEST(contains(ask("steps", "deep").body, "nested more than 100 deep"));

  const auto bomb = (logdir() / "bomb.trace.json.gz").string();
  const std::string spaces =
      R"((printf '['; head -c 100000000 /dev/zero | tr '\0' ' ') | gzip >"$0~" && mv "$0~" "$0")";
  BOOST_TEST_REQUIRE(run_command({"sh", "-c", spaces, bomb}).code == 0);
  BOOST_TEST(contains(ask("steps", "bomb").body, "inflates more than 250 times"));
}

BOOST_AUTO_TEST_CASE(a_hole_or_a_splice_is_not_taken_for_an_odd_name) {
  const auto whole =
      trace_of(op("first", 0, 1) + ',' + op("second", 2, 1) + ',' + op("third", 4, 1) + ',' + op("fourth", 6, 1));
  const auto start = whole.find("cond");
  const auto hole = whole.find("ird") - start;
  add("hole", std::string(whole).replace(start, hole, hole, '\0'));
  add("splice", std::string(whole).erase(start, whole.find('{', start) - start));
  BOOST_TEST(ask("op_stats", "hole").status == 422);
  BOOST_TEST(about("hole")["event_count"].integer() == 2);
  BOOST_TEST(ask("op_stats", "splice").status == 422);
  BOOST_TEST(about("splice")["event_count"].integer() == 3);
}

BOOST_AUTO_TEST_CASE(garbled_metadata_costs_no_events) {
  add("a", R"({"version": 2.1.0, "note": , "traceEvents": [)" + op("first", 0, 1) + "]}");
  BOOST_TEST(about("a")["event_count"].integer() == 1);
  BOOST_TEST(contains(about("a")["damage"].text(), "at offset 15"));
}

BOOST_AUTO_TEST_CASE(says_where_it_gave_up_after_earlier_damage) {
  add("a", trace_of(repeated("?," + op("work", 0, 1) + ',', 1100)));
  BOOST_TEST(contains(about("a")["damage"].text(), "damaged in too many places"));
}

BOOST_AUTO_TEST_CASE(repairs_an_event_with_very_many_names) {
  add("a", trace_of(R"({"ph":"i","ts":1,"a":N/A,)" + repeated(R"("name":"x",)", 90'000) + R"("z":1})"));
  BOOST_TEST(about("a")["event_count"].integer() == 1);
}

BOOST_AUTO_TEST_CASE(an_hlo_module_may_have_any_name) {
  using namespace xspace;
  write_file(logdir() / "plugins/profile/s/a.xplane.pb",
             plane("/host:metadata",
                   event_name(1, "f(", part(5, number(1, 1) + part(6, "proto"))) + stat_name(1, "Hlo Proto")));
  BOOST_TEST_REQUIRE(ask("steps", "a", "s").status == 200);
  BOOST_TEST(about("a", "s")["hlo_modules"].at(0).text() == "f(");
}

BOOST_AUTO_TEST_CASE(a_small_file_that_stands_for_much_is_held_to_the_budget) {
  using namespace xspace;
  const std::string name(100'000, 'n');
  std::string series;
  for (int index = 0; index < 1000; ++index) series += "\"s" + std::to_string(index) + "\":1,";
  const ProfileBoard board({.flags = {"--profile_memory_bytes=2000000"}});
  const auto session = board.logdir() / "plugins/profile/s";
  write_file(session / "counters.trace.json",
             trace_of(R"({"ph":"C","ts":1,"name":")" + name + R"(","args":{)" + series + R"("last":1}})"));
  write_file(session / "steps.xplane.pb",
             plane("/device:TPU:0", line("Steps", repeated(event(1), 1000)) + event_name(1, name)));
  write_file(session / "planes.xplane.pb", repeated(plane("p"), 50'000));
  for (const std::string host : {"counters", "steps", "planes"}) {
    BOOST_TEST(contains(board.ask("memory", host, "s").body, "--profile_memory_bytes"), host);
  }
}

BOOST_AUTO_TEST_CASE(the_arguments_of_one_event_cannot_grow_without_bound) {
  using namespace xspace;
  const auto reference = part(4, number(1, 1) + number(7, 2));
  write_file(logdir() / "plugins/profile/s/a.xplane.pb",
             plane("/host:CPU", line("main", event(1, repeated(reference, 300))) + stat_name(1, "text") +
                                    stat_name(2, std::string(1'000'000, 'n'))));
  BOOST_TEST(contains(ask("steps", "a", "s").body, "more than 256 MiB"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
