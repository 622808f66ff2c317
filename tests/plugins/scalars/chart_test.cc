// The page's route, decoded as docs/http-api.md describes it.
#include <algorithm>
#include <cmath>

#include "runboard/detail/crc32c.h"
#include "tests/support/board.h"

namespace runboard::testing {
namespace chart_test {

struct Line {
  [[nodiscard]] double value_at(std::int64_t step) const {
    return values.at(static_cast<std::size_t>(std::ranges::find(steps, step) - steps.begin()));
  }

  Steps steps;
  std::vector<double> times;
  std::vector<double> values;
  std::vector<double> smoothed;
};

class Chart {
 public:
  explicit Chart(const std::string& body)
      : header_(body.substr(4, load_unaligned<std::uint32_t>(body.data()))),
        rest_(body.substr(4 + load_unaligned<std::uint32_t>(body.data()))) {}

  [[nodiscard]] Parsed series() const { return header_["series"]; }

  // Lines must be taken in their order.
  Line take_line(const Parsed& described, bool with_smoothed = false) {
    const auto rows = static_cast<std::size_t>(described["rows"].integer());
    if (described["wide"].truth()) {
      return {.steps = take<std::int64_t, std::int64_t>(rows),
              .times = take<double>(rows),
              .values = take<double>(rows),
              .smoothed = take<double>(with_smoothed ? rows : 0)};
    }
    Line line{.steps = take_differences(rows), .times = {}, .values = {}, .smoothed = {}};
    for (const auto microseconds : take_differences(rows))
      line.times.push_back(static_cast<double>(microseconds) / 1e6);
    line.values = take<float>(rows);
    line.smoothed = take<float>(with_smoothed ? rows : 0);
    return line;
  }

  std::vector<double> take_doubles(std::size_t count) { return take<double>(count); }

 private:
  template <typename Stored, typename Result = double>
  std::vector<Result> take(std::size_t count) {
    std::vector<Result> numbers;
    for (; numbers.size() < count; at_ += sizeof(Stored)) numbers.push_back(load_unaligned<Stored>(&rest_.at(at_)));
    return numbers;
  }

  Steps take_differences(std::size_t count) {
    Steps numbers;
    for (std::int64_t sum = 0; numbers.size() < count; numbers.push_back(sum)) {
      std::uint64_t zigzag = 0;
      for (unsigned shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
        byte = static_cast<unsigned char>(rest_.at(at_++));
        zigzag |= std::uint64_t{byte & 0x7FU} << shift;
      }
      sum += static_cast<std::int64_t>(zigzag >> 1U) ^ -static_cast<std::int64_t>(zigzag & 1U);
    }
    return numbers;
  }

  Parsed header_;
  std::string rest_;
  std::size_t at_ = 0;
};

struct ChartBoard : Board {
  static std::string route(const std::string& query) { return "/data/plugin/scalars/chart?tag=loss&runs=0&" + query; }

  void log(const std::string& bytes, std::int64_t count) const {
    append("run", bytes);
    wait_for(route("width=1"), "\"count\":" + std::to_string(count) + ',');
  }

  [[nodiscard]] Line line(const std::string& query) const {
    Chart chart(get(route(query)).body);
    return chart.take_line(chart.series().at(0), bool(contains(query, "smoothing")));
  }
};

float wave(int step) { return std::sin(static_cast<float>(step)); }

}  // namespace chart_test

BOOST_FIXTURE_TEST_SUITE(chart_test, ChartBoard)

BOOST_AUTO_TEST_CASE(a_spike_a_dip_and_the_first_nan_survive_any_width_axis_and_smoothing) {
  const std::map<int, float> planted{{3333, 50.F}, {7001, -50.F}, {8123, NAN}, {8124, NAN}, {8125, INFINITY}};
  std::string bytes;
  for (int step = 0; step < 10'000; ++step)
    bytes += scalar("loss", step, planted.contains(step) ? planted.at(step) : wave(step), kEpoch + step);
  log(bytes, 10'000);
  for (const std::string variant : {"", "&smoothing=0.9", "&axis=relative", "&axis=wall&smoothing=0.5"}) {
    for (const unsigned width : {1U, 30U, 400U}) {
      BOOST_TEST_INFO_SCOPE(width << variant);
      const Line shown = line("width=" + std::to_string(width) + variant);
      BOOST_TEST(shown.steps.size() <= 8 * (width + 1));
      BOOST_TEST(std::ranges::is_sorted(shown.steps));
      BOOST_TEST(shown.value_at(3333) == 50);
      BOOST_TEST(shown.value_at(7001) == -50);
      BOOST_TEST(std::isnan(shown.value_at(8123)));
      BOOST_TEST(shown.steps.back() == 9999);
      BOOST_TEST(shown.times.back() == kEpoch + 9999);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_range_gives_its_detail_and_one_neighbour_at_each_end) {
  log(losses(0, 5000), 5000);
  for (const char* range : {"from=1999.5&to=2003", "from=2000&to=2003.9&smoothing=0.5",
                            "axis=relative&from=2000&to=2003", "axis=wall&from=1700002000&to=1700002003"}) {
    BOOST_TEST(line(std::string("width=100&") + range).steps == steps_from(1999, 2005), kEach);
  }
  BOOST_TEST(line("width=100&from=1e30&to=1e31").steps == Steps{4999}, kEach);
  BOOST_TEST(line("width=1&from=-1e308&to=1e308&smoothing=0.5").steps.back() == 4999);
}

BOOST_AUTO_TEST_CASE(smoothing_is_debiased_skips_nan_and_runs_on_all_points) {
  log(scalar("loss", 0, 4, 0) + scalar("loss", 1, NAN, 1) + scalar("loss", 2, 1, 2) + losses(3, 3000), 3000);
  const Line start = line("width=100&smoothing=0.5&from=0&to=2");
  BOOST_TEST(start.smoothed.at(0) == 4);
  BOOST_TEST(std::isnan(start.smoothed.at(1)));
  BOOST_TEST(start.smoothed.at(2) == 2);
  // On a ramp, the average lags by weight / (1 - weight) steps.
  BOOST_TEST(line("width=2&smoothing=0.75").smoothed.back() == 2999 - 3);
  BOOST_TEST(line("width=9&smoothing=0.75&from=2001&to=2002").smoothed.front() == 2000 - 3);
}

BOOST_AUTO_TEST_CASE(a_refresh_sends_only_what_is_new) {
  log(losses(0, 3000), 3000);
  const auto refresh = [&](const Parsed& held) {
    return Chart(get(route("width=100&cursors=0:" + held["cursor"].text())).body);
  };
  Chart first(get(route("width=100")).body);
  const auto held = first.series().at(0);
  BOOST_TEST(refresh(held).series().at(0)["unchanged"].truth());

  log(losses(3000, 3100), 3100);
  Chart second = refresh(held);
  Steps joined = first.take_line(held).steps;
  joined.resize(static_cast<std::size_t>(second.series().at(0)["keep"].integer()));
  const Steps news = second.take_line(second.series().at(0)).steps;
  joined.insert(joined.end(), news.begin(), news.end());
  BOOST_TEST(news.size() < 20U);
  BOOST_TEST(joined == line("width=100").steps, kEach);

  log(losses(100, 3101, 5000), 3101);
  BOOST_TEST(refresh(second.series().at(0)).series().at(0)["keep"].integer() == 0);
}

BOOST_AUTO_TEST_CASE(a_restart_is_listed_and_its_superseded_points_come_on_request) {
  log(losses(0, 10) + losses(6, 8, 100), 8);
  BOOST_TEST(Chart(get(route("width=99")).body).series().at(0)["restarts"].at(0)["rows"].integer() == 0);
  Chart chart(get(route("width=99&superseded=1")).body);
  const auto restart = chart.series().at(0)["restarts"].at(0);
  BOOST_TEST(restart["step"].text() == "6");
  BOOST_TEST(chart.take_line(chart.series().at(0)).value_at(6) == 106);
  BOOST_TEST(chart.take_line(restart).values == (std::vector<double>{6, 7, 8, 9}), kEach);
}

BOOST_AUTO_TEST_CASE(what_a_restart_abandoned_is_smoothed_as_it_was_before) {
  log(losses(0, 10), 10);
  const auto before = line("width=99&smoothing=0.5").smoothed;
  log(losses(6, 8, 100), 8);
  Chart chart(get(route("width=99&superseded=1&smoothing=0.5")).body);
  chart.take_line(chart.series().at(0), true);
  chart.take_line(chart.series().at(0)["restarts"].at(0));
  const auto smoothed = chart.take_doubles(4);
  for (std::size_t row = 0; row < 4; ++row) BOOST_TEST(static_cast<float>(smoothed.at(row)) == before.at(6 + row));
}

BOOST_AUTO_TEST_CASE(a_series_with_nothing_current_is_still_answered) {
  log(scalar("dense", 0, 1, kEpoch) + scalar("dense", 1, 1, kEpoch) + scalar("dense", 9, 1, kEpoch) + losses(5, 7) +
          session_start(1),
      0);
  Chart chart(get(route("width=9&superseded=1&axis=relative")).body);
  BOOST_TEST(chart.take_line(chart.series().at(0)).steps.empty());
  BOOST_TEST(chart.take_line(chart.series().at(0)["restarts"].at(0)).steps == (Steps{5, 6}), kEach);
}

BOOST_AUTO_TEST_CASE(repeats_come_as_a_spread_with_their_extremes) {
  std::string bytes;
  for (int step = 0; step < 1000; ++step) {
    const float repeat = step == 333 ? 99 : step == 700 ? NAN : 1;
    bytes += scalar("loss", step, repeat, kEpoch + step) + scalar("loss", step, 2, kEpoch + step);
  }
  log(bytes, 1000);
  for (const std::string query : {"width=8", "width=8&axis=wall", "width=8&from=300&to=800"}) {
    Chart chart(get(route(query)).body);
    const auto series = chart.series().at(0);
    BOOST_TEST(series["restart_count"].integer() == 0);
    BOOST_TEST(series["spread"]["count"].integer() == 1000);
    BOOST_TEST(std::ranges::max(chart.take_line(series).values) == 2);
    const Line spread = chart.take_line(series["spread"]);
    BOOST_TEST(spread.steps.size() < 50U);
    BOOST_TEST(spread.value_at(333) == 99);
    BOOST_TEST(std::isnan(spread.value_at(700)));
  }
}

BOOST_AUTO_TEST_CASE(the_points_of_restarts_too_many_to_list_join_the_spread) {
  std::string bytes = losses(0, 5) + scalar("loss", 5, 1e6, kEpoch + 5);
  for (int restart = 1; restart <= 250; ++restart) bytes += losses(1 + restart, 7 + restart, 10.0 * restart);
  log(bytes, 257);
  Chart chart(get(route("width=8&superseded=1")).body);
  const auto series = chart.series().at(0);
  BOOST_TEST(series["restart_count"].integer() == 250);
  chart.take_line(series);
  for (const Parsed& restart : series["restarts"].items()) chart.take_line(restart);
  BOOST_TEST(std::ranges::max(chart.take_line(series["spread"]).values) == 1e6);
}

BOOST_AUTO_TEST_CASE(huge_steps_and_doubles_keep_their_precision) {
  log(record(
          "step: 9223372036854775807 wall_time: nan summary { values { tag: 'loss' tensor { dtype: 2 double_val: 0.1 } "
          "metadata { plugin { name: 'scalars' } } } }"),
      1);
  for (const char* query : {"width=9", "width=9&axis=relative", "width=9&smoothing=0.5"}) {
    BOOST_TEST(line(query).value_at(9223372036854775807) == 0.1);
  }
}

BOOST_AUTO_TEST_CASE(the_index_lists_each_tag_with_its_runs) {
  for (const char* run : {"a", "b", "c"}) {
    append(run, losses(0, 1) + (*run == 'b' ? "" : scalar("acc", 0, 1, kEpoch)));
    wait_for_steps(run, {0});
  }
  BOOST_TEST(get("/data/plugin/scalars/index").body ==
             R"({"tags":[{"tag":"acc","runs":"0,2","role":"accuracy"},)"
             R"({"tag":"loss","runs":"0-2","role":"loss","is_less_better":true}]})");
  BOOST_TEST(Chart(get("/data/plugin/scalars/chart?tag=acc&runs=1-9&width=9").body).series().items().size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_bad_question_is_refused_with_the_reason) {
  for (const auto& [query, reason] : std::map<std::string, std::string>{{"", "must be from 1 to 8192"},
                                                                        {"width=99999", "must be from 1 to 8192"},
                                                                        {"width=9&smoothing=1", "smoothing must be"},
                                                                        {"width=9&from=nan&to=1", "finite number"},
                                                                        {"width=9&from=2&to=1", "in that order"},
                                                                        {"width=9&axis=up", "axis must be"},
                                                                        {"width=9&cursors=x", "RUN:CURSOR"}}) {
    BOOST_TEST(get(route(query)).status == 400);
    BOOST_TEST(contains(get(route(query)).body, reason));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
