#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/support/board.h"

namespace runboard::testing {
namespace timeline_test {

const std::string kRoutes = "/data/plugin/profile/";
constexpr std::int64_t kMicro = 1000;

// Times are in microseconds.
std::string event(const std::string& phase, const std::string& name, int thread, std::int64_t time,
                  const std::string& rest = "") {
  return R"({"ph":")" + phase + R"(","name":")" + name + R"(","pid":1,"tid":)" + std::to_string(thread) + R"(,"ts":)" +
         std::to_string(time) + rest + "},";
}

std::string slice(const std::string& name, int thread, std::int64_t start, std::int64_t duration,
                  const std::string& category = "cpu_op") {
  return event("X", name, thread, start,
               R"(,"dur":)" + std::to_string(duration) + R"(,"cat":")" + category + R"(","args":{"size":7})");
}

std::string flow(int id, std::int64_t from, std::int64_t to) {
  const auto rest = R"(,"cat":"ac2g","id":)" + std::to_string(id);
  return event("s", "ac2g", 1, from, rest) + event("f", "ac2g", 2, to, rest);
}

std::string level(std::int64_t time, int value) {
  return event("C", "queue", 1, time, R"(,"args":{"value":)" + std::to_string(value) + '}');
}

// Lane 0 is a thread, 1 a stream, 2 the steps and 3 a counter. The trace begins at 1000 µs.
std::string one_step() {
  return slice("ProfilerStep#1", 1, 1000, 100, "user_annotation") + slice("mm", 1, 1010, 30) +
         slice("launch", 1, 1020, 5, "cuda_runtime") + slice("mm", 1, 1050, 10) + slice("mm", 2, 1030, 40, "kernel") +
         flow(1, 1020, 1030) + level(1000, 3) + level(1040, 9) + level(1080, 1);
}

// Events of 1 µs, every 2 µs, each with a flow and a counter's sample.
std::string dense(int count) {
  std::string events;
  for (int index = 0; index < count; ++index) {
    const std::int64_t start = std::int64_t{index} * 2;
    events += slice(index == 777 ? "rare" : "usual", 1, start, 1) + slice("work", 2, start, 1) +
              flow(index, start, start) + level(start, index == 777 ? 50 : index % 5);
  }
  return events;
}

struct Piece {
  std::int64_t start;
  std::int64_t end;
  std::int64_t event;
  std::int64_t count;
  std::string name;
  bool is_lit;
};

std::vector<Piece> pieces_in(const Parsed& window, std::size_t row = 0) {
  const auto numbers = window["lanes"].at(0)["rows"].at(row).integers();
  std::vector<Piece> pieces;
  for (std::size_t at = 0; at < numbers.size(); at += 6) {
    const auto start = (pieces.empty() ? 0 : pieces.back().end) + numbers[at];
    pieces.push_back({.start = start,
                      .end = start + numbers[at + 1],
                      .event = numbers[at + 2],
                      .count = numbers[at + 3],
                      .name = window["names"].at(static_cast<std::size_t>(numbers[at + 4])).text(),
                      .is_lit = numbers[at + 5] == 1});
  }
  return pieces;
}

// As "name start-end", in microseconds.
Strings row_in(const Parsed& window, std::size_t row = 0) {
  Strings texts;
  for (const Piece& piece : pieces_in(window, row)) {
    texts.push_back(piece.name + ' ' + std::to_string(piece.start / kMicro) + '-' + std::to_string(piece.end / kMicro));
  }
  return texts;
}

struct TimelineBoard : Board {
  void load(const std::string& events, const std::string& name = "h") {
    host = name;
    write_file(logdir() / "r" / (host + ".pt.trace.json"), R"({"traceEvents":[)" + events + "{}]}");
    wait_for(target("outline"), "processes");
  }

  [[nodiscard]] std::string target(const std::string& route, Headers parameters = {}) const {
    parameters.insert(parameters.end(), {{"run", "r"}, {"host", host}});
    return kRoutes + "timeline/" + route + '?' + form_of(parameters);
  }

  [[nodiscard]] Parsed ask(const std::string& route, const Headers& parameters = {}) const {
    return json(target(route, parameters));
  }

  // Times are in microseconds.
  [[nodiscard]] std::string window_target(const std::string& lanes, std::int64_t from, std::int64_t to,
                                          std::int64_t pixel = 1, Headers parameters = {}) const {
    parameters.insert(parameters.end(), {{"lanes", lanes},
                                         {"from", std::to_string(from * kMicro)},
                                         {"to", std::to_string(to * kMicro)},
                                         {"pixel", std::to_string(pixel * kMicro)}});
    return target("window", parameters);
  }

  std::string host;
};

}  // namespace timeline_test

BOOST_FIXTURE_TEST_SUITE(timeline_test, TimelineBoard)

BOOST_AUTO_TEST_CASE(the_outline_lists_threads_steps_and_counters) {
  load(one_step());
  const auto outline = ask("outline");
  BOOST_TEST(outline["origin"].text() == "1000000");
  BOOST_TEST(outline["duration"].integer() == 100 * kMicro);
  BOOST_TEST(outline["lanes"].at(0)["type"].text() == "steps");
  Strings lanes;
  for (const Parsed& process : outline["processes"].items()) {
    for (const Parsed& lane : process["lanes"].items()) {
      lanes.push_back(lane["name"].text() + ' ' + std::to_string(lane["rows"].integer()));
    }
  }
  BOOST_TEST(lanes == (Strings{"Thread 2 1", "queue 1", "Thread 1 3"}), kEach);
}

BOOST_AUTO_TEST_CASE(a_stray_event_does_not_squeeze_the_rest) {
  load(slice("stray", 1, -1'000'000'000'000, 1) + one_step());
  const auto busy = ask("outline")["busy"].integers();
  BOOST_TEST(busy[1] - busy[0] == 100 * kMicro);
}

BOOST_AUTO_TEST_CASE(devices_come_first_and_a_lone_mark_neither_leads_nor_widens_the_view) {
  load(R"({"ph":"i","name":"end","pid":0,"tid":0,"ts":900},)" + slice("op", 1, 0, 10) + slice("op", 1, 20, 10) +
       R"({"ph":"X","cat":"kernel","name":"k","pid":2,"tid":7,"ts":5,"dur":35},)" +
       event("i", "[memory]", 1, 5, R"(,"args":{"Total Allocated":64,"Device Type":0})"));
  const auto outline = ask("outline");
  Strings names;
  for (const Parsed& process : outline["processes"].items()) names.push_back(process["name"].text());
  BOOST_TEST(names == (Strings{"Process 2", "Memory", "Process 1", "Process 0"}), kEach);
  BOOST_TEST(outline["busy"].integers() == (Steps{0, 40 * kMicro}), kEach);
}

BOOST_AUTO_TEST_CASE(a_trace_without_events_has_no_lanes) {
  load("");
  BOOST_TEST(ask("outline")["processes"].items().empty());
  BOOST_TEST(ask("search", {{"search", "a"}, {"at", "0"}})["count"].integer() == 0);
}

BOOST_AUTO_TEST_CASE(a_window_has_the_events_that_touch_it_by_depth) {
  load(one_step());
  const auto all = json(window_target("0:0:3", 0, 100));
  BOOST_TEST(row_in(all, 0) == Strings{"ProfilerStep#1 0-100"}, kEach);
  BOOST_TEST(row_in(all, 1) == (Strings{"mm 10-40", "mm 50-60"}), kEach);
  BOOST_TEST(row_in(all, 2) == Strings{"launch 20-25"}, kEach);
  BOOST_TEST(row_in(json(window_target("0:1:1", 30, 45))) == Strings{"mm 10-40"}, kEach);
  BOOST_TEST(row_in(json(window_target("2:0:1", 30, 45))) == Strings{"ProfilerStep#1 0-100"}, kEach);
}

BOOST_AUTO_TEST_CASE(events_that_overlap_without_nesting_hide_nothing_and_make_no_staircase) {
  load(slice("a", 1, 0, 15) + slice("b", 1, 10, 15) + slice("c", 1, 20, 15) + slice("d", 1, 30, 15));
  const auto window = json(window_target("0:0:3", 0, 50));
  BOOST_TEST(row_in(window, 0) == (Strings{"a 0-15", "c 20-35"}), kEach);
  BOOST_TEST(row_in(window, 1) == (Strings{"b 10-25", "d 30-45"}), kEach);
  BOOST_TEST(row_in(window, 2).empty());
}

BOOST_AUTO_TEST_CASE(an_annotation_lies_above_the_calls_that_open_and_close_it) {
  load(slice("enter", 1, 0, 10) + slice("hook", 1, 2, 6) + slice("one", 1, 5, 100) + slice("work", 1, 20, 50) +
       slice("switch", 1, 100, 20) + slice("two", 1, 110, 100) + slice("exit", 1, 205, 10));
  const auto window = json(window_target("0:0:3", 0, 300));
  BOOST_TEST(row_in(window, 0) == (Strings{"one 5-105", "two 110-210"}), kEach);
  BOOST_TEST(row_in(window, 1) == (Strings{"enter 0-10", "work 20-70", "switch 100-120", "exit 205-215"}), kEach);
  BOOST_TEST(row_in(window, 2) == Strings{"hook 2-8"}, kEach);
}

BOOST_AUTO_TEST_CASE(however_events_overlap_each_is_drawn_once_and_covers_no_other) {
  std::string events;
  for (std::int64_t index = 0; index < 2000; ++index) {
    events += slice("any", 1, index * 7919 % 5003, 1 + (index * index % (index % 9 == 0 ? 401 : 23)));
  }
  load(events);
  const auto window = json(window_target("0:0:100", 0, 6000));
  std::size_t count = 0;
  for (std::size_t row = 0; row < 100; ++row) {
    const auto pieces = pieces_in(window, row);
    const auto overlap = [](const Piece& one, const Piece& next) { return next.start < one.end; };
    BOOST_TEST((std::ranges::adjacent_find(pieces, overlap) == pieces.end()));
    count += pieces.size();
  }
  BOOST_TEST(count == 2000U);
}

BOOST_AUTO_TEST_CASE(an_answer_follows_the_pixels_and_not_the_events) {
  for (const std::int64_t count : {2000, 20'000}) {
    load(dense(static_cast<int>(count)), std::to_string(count));
    const auto whole = [&](const std::string& lanes) { return window_target(lanes, 0, count * 2, count / 50); };
    BOOST_TEST(get(whole("0:0:1,1:0:1,3:0:1")).body.size() < 2500U);
    const auto window = json(whole("0:0:1"));
    BOOST_TEST(window["too_many_flows"].truth());
    std::int64_t covered = 0;
    for (const Piece& piece : pieces_in(window)) covered += piece.count;
    BOOST_TEST(covered == count);
  }
}

BOOST_AUTO_TEST_CASE(one_match_and_one_spike_among_thousands_are_kept) {
  load(dense(2000));
  auto lit = pieces_in(json(window_target("0:0:1", 0, 4000, 40, {{"search", "RAR"}})));
  std::erase_if(lit, [](const Piece& piece) { return !piece.is_lit; });
  BOOST_TEST_REQUIRE(lit.size() == 1U);
  BOOST_TEST(lit[0].event == 777);
  BOOST_TEST(lit[0].end - lit[0].start <= 40 * kMicro);

  const auto samples = json(window_target("3:0:1", 0, 4000, 40))["lanes"].at(0)["rows"].at(0).numbers();
  BOOST_TEST(std::ranges::count(samples, 50) == 1);
}

BOOST_AUTO_TEST_CASE(a_counter_begins_with_the_value_that_still_holds) {
  load(one_step());
  const auto samples = json(window_target("3:0:1", 50, 90))["lanes"].at(0)["rows"].at(0).numbers();
  BOOST_TEST(samples == (Numbers{40 * kMicro, 9, 9, 9, 40 * kMicro, 1, 1, 1}), kEach);
}

BOOST_AUTO_TEST_CASE(a_flow_is_sent_once_if_either_end_is_in_the_window) {
  load(one_step());
  for (const auto& [from, to] : {std::pair{0, 25}, {25, 50}, {0, 50}}) {
    const auto flows = json(window_target("0:0:1", from, to))["flows"].items();
    BOOST_TEST_REQUIRE(flows.size() == 1U);
    BOOST_TEST(flows[0].at(0).integers() == (Steps{20 * kMicro, 0, 2}), kEach);
    BOOST_TEST(flows[0].at(1).integers() == (Steps{30 * kMicro, 1, 0}), kEach);
  }
  BOOST_TEST(json(window_target("0:0:1", 50, 90))["flows"].items().empty());
}

BOOST_AUTO_TEST_CASE(a_search_walks_its_matches_in_the_order_of_time) {
  load(one_step());
  const auto at_kernel = ask("search", {{"search", "^m+$"}, {"at", "30000"}, {"event", "4"}});
  BOOST_TEST(at_kernel["count"].integer() == 3);
  BOOST_TEST(at_kernel["before"].integer() == 1);
  BOOST_TEST(at_kernel["previous"]["start"].integer() == 10 * kMicro);
  BOOST_TEST(at_kernel["next"]["start"].integer() == 50 * kMicro);
}

BOOST_AUTO_TEST_CASE(a_row_of_a_table_finds_only_its_own_events) {
  load(one_step());
  const auto count = [&](Headers query) {
    query.emplace_back("at", "0");
    return ask("search", query)["count"].integer();
  };
  BOOST_TEST(count({{"op", "mm"}, {"op_category", "cpu_op"}}) == 2);
  BOOST_TEST(count({{"op", "mm"}, {"op_category", "cuda_runtime"}}) == 0);
  BOOST_TEST(count({{"op", "ProfilerStep*"}}) == 1);
  BOOST_TEST(count({{"kernel", "mm"}}) == 1);
}

BOOST_AUTO_TEST_CASE(an_event_tells_its_arguments_neighbours_and_flows) {
  load(one_step());
  const auto op = ask("event", {{"id", "1"}});
  BOOST_TEST(op["self"].integer() == 25 * kMicro);
  BOOST_TEST(op["args"]["size"].integer() == 7);
  BOOST_TEST(op["parent"]["name"].text() == "ProfilerStep#1");
  BOOST_TEST(op["child"]["name"].text() == "launch");
  BOOST_TEST(op["next"]["start"].integer() == 50 * kMicro);
  BOOST_TEST(!op.has("previous"));
  BOOST_TEST(ask("event", {{"id", "2"}})["flows_out"]["ends"].at(0)["id"].integer() == 4);
  BOOST_TEST(ask("event", {{"id", "4"}})["flows_in"]["ends"].at(0)["name"].text() == "launch");
}

BOOST_AUTO_TEST_CASE(a_flow_belongs_to_the_deepest_event_and_those_not_listed_are_counted) {
  std::string events = slice("outer", 1, 0, 1000) + slice("middle", 1, 10, 20) + slice("inner", 1, 15, 5) +
                       slice("later", 1, 500, 10) + slice("kernel", 2, 0, 2000);
  for (int time = 0; time <= 1000; ++time) events += flow(time, time, time);
  load(events);
  const auto flows_of = [this](const std::string& id) { return ask("event", {{"id", id}})["flows_out"]; };
  BOOST_TEST(flows_of("0")["count"].integer() == 971);
  BOOST_TEST(flows_of("0")["ends"].items().size() == 100U);
  BOOST_TEST(flows_of("1")["count"].integer() == 15);
  BOOST_TEST(flows_of("2")["count"].integer() == 5);
}

BOOST_AUTO_TEST_CASE(an_event_is_compared_with_those_of_its_name_and_place) {
  load(one_step());
  const auto same_name = ask("event", {{"id", "3"}})["same_name"];
  BOOST_TEST(same_name["count"].integer() == 2);
  BOOST_TEST(same_name["total"].number() == 40 * kMicro);
  BOOST_TEST(same_name["longest"]["id"].integer() == 1);
}

BOOST_AUTO_TEST_CASE(an_xla_op_names_its_instruction) {
  std::filesystem::create_directories(logdir() / "plugins/profile");
  std::filesystem::copy(source_path("tests/fixtures/profile/jax_mlp/plugins/profile/2026_12_25_02_44_39"),
                        logdir() / "plugins/profile/r");
  host = "node-a";
  wait_for(target("outline"), "processes");
  const auto first = ask("search", {{"search", "^dot"}, {"at", "0"}})["first"];
  const auto hlo = ask("event", {{"id", std::to_string(first["id"].integer())}})["hlo"];
  BOOST_TEST(hlo["instruction"].text() == first["name"].text());
  BOOST_TEST(contains(hlo["module"].text(), "jit_"));
}

BOOST_AUTO_TEST_CASE(totals_count_only_the_time_inside_the_area) {
  load(one_step());
  const auto totals_of = [&](const std::string& lanes) {
    Strings rows;
    for (const Parsed& row : ask("totals", {{"lanes", lanes}, {"from", "15000"}, {"to", "55000"}})["rows"].items()) {
      rows.push_back(row["name"].text());
      for (const auto* key : {"count", "total", "self"})
        rows.back() += ' ' + std::to_string(std::lround(row[key].number()));
    }
    return rows;
  };
  BOOST_TEST(totals_of("0") == (Strings{"mm 2 30000 25000", "ProfilerStep#1 1 40000 10000", "launch 1 5000 5000"}),
             kEach);
  BOOST_TEST(totals_of("0-1").at(0) == "mm 3 55000 50000");
  BOOST_TEST(totals_of("").empty());
}

BOOST_AUTO_TEST_CASE(faulty_questions_are_refused_in_plain_words) {
  load(one_step());
  const auto expect = [&](const std::string& question, int status, const std::string& words) {
    const auto answer = get(question);
    BOOST_TEST(answer.status == status, question);
    BOOST_TEST(contains(answer.body, words));
  };
  expect(window_target("0:0:1", 50, 10), 400, "must not be after");
  expect(window_target("0:0:1", 0, 10, 0), 400, "pixel");
  expect(target("window", {{"lanes", "0:0:1"}, {"from", "0"}, {"to", "100000"}, {"pixel", "1"}}), 400, "16384");
  expect(window_target("0:0:300,1:0:300", 0, 10), 400, "512 rows");
  expect(window_target("0:x", 0, 10), 400, "ID:FIRST_ROW:ROW_COUNT");
  expect(window_target("9:0:1", 0, 10), 404, "no lane");
  expect(target("search", {{"search", "("}, {"at", "0"}}), 400, "pattern");
  expect(target("event", {{"id", "99"}}), 404, "no event 99");
  expect(target("nothing"), 404, "no route");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
