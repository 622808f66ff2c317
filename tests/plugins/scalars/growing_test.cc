// What is kept from one request to the next must equal what a fresh host works out.
#include <cmath>
#include <numeric>
#include <random>

#include "tests/support/board.h"

namespace runboard::testing {
namespace growing_test {

struct GrowingLogs {
  // Each run has steps of its own, and now and then a spike or a NaN.
  void grow(int run, int count) {
    std::string bytes;
    for (auto& points = logged[run]; count > 0; --count) {
      const auto step = (points.empty() ? 0 : points.rbegin()->first) + 1 + static_cast<std::int64_t>(random() % 20);
      float value = std::uniform_real_distribution<float>(1, 2)(random);
      if (random() % 3000 == 0) value = random() % 2 == 0 ? 100 : NAN;
      points[step] = value;
      bytes += scalar("loss", step, value, kEpoch + static_cast<double>(step));
    }
    const auto name = "run" + std::to_string(run);
    board.append(name, bytes);
    wait_until("its points", [&] { return board.steps_of(name).size() == logged[run].size(); });
  }

  // Over the runs that are under way.
  [[nodiscard]] double center_at(std::int64_t step, const std::string& center) const {
    std::vector<double> values;
    for (const auto& [run, points] : logged) {
      const auto after = points.lower_bound(step);
      if (after == points.end() || (after == points.begin() && after->first != step)) continue;
      double value = after->second;
      if (after->first != step) {
        const auto [from, level] = *std::prev(after);
        value = level + ((value - level) * static_cast<double>(step - from) / static_cast<double>(after->first - from));
      }
      if (std::isfinite(value)) values.push_back(value);
    }
    std::ranges::sort(values);
    if (center == "median") return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  }

  std::mt19937 random{1};
  std::map<int, std::map<std::int64_t, double>> logged;
  TemporaryDirectory folder;
  Board board{{.logdir = folder.path()}};
};

std::string rows_in(const std::string& chart) { return chart.substr(4 + load_unaligned<std::uint32_t>(chart.data())); }

}  // namespace growing_test

BOOST_FIXTURE_TEST_SUITE(growing_test, GrowingLogs)

BOOST_AUTO_TEST_CASE(a_smoothed_line_that_has_grown_is_that_of_all_its_points) {
  for (const int count : {20'000, 1, 700, 2000, 30'000, 5}) {
    grow(0, count);
    const Board fresh({.logdir = folder.path()});
    fresh.wait_until_loaded();
    for (const char* view :
         {"smoothing=0.9", "log_x=1", "axis=relative&smoothing=0.6", "smoothing=0.99&from=9&to=1e6"}) {
      const auto target = "/data/plugin/scalars/chart?tag=loss&runs=0&width=50&" + std::string(view);
      BOOST_TEST((rows_in(board.get(target).body) == rows_in(fresh.get(target).body)), view << " after " << count);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_group_that_has_grown_is_that_of_all_its_points) {
  for (int run = 0; run < 8; ++run) grow(run, 2500);
  for (const int count : {0, 1, 300, 40, 9000, 2}) {
    if (count > 0) grow(count % 8, count);
    const Board fresh({.logdir = folder.path()});
    fresh.wait_until_loaded();
    for (const char* view : {"band=range", "smoothing=0.9", "center=median&from=5000&to=26000"}) {
      const auto target = "/data/plugin/scalars/groups?tag=loss&group=0-7&width=50&" + std::string(view);
      BOOST_TEST((board.get(target).body == fresh.get(target).body), view << " after " << count);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_group_is_smoothed_across_long_stretches_of_nan) {
  const auto last_row = [&](const std::string& zoom) {
    const auto rows = board.json("/data/plugin/scalars/groups?tag=loss&group=0-1&width=50&smoothing=0.6" + zoom);
    return rows.at(0)["rows"].items().back().numbers();
  };
  for (const char* run : {"a", "b"}) {
    std::string bytes;
    for (int step = 0; step <= 1000; ++step)
      bytes += scalar("loss", step, step % 200 == 0 ? static_cast<float>(step) : NAN, kEpoch);
    board.append(run, bytes);
    board.wait_for_steps(run, steps_from(0, 1001));
  }
  BOOST_TEST(last_row("&from=990&to=1000") == last_row(""), kEach);
}

BOOST_AUTO_TEST_CASE(a_group_with_unaligned_steps_keeps_each_bins_extremes) {
  constexpr std::int64_t kBinSteps = 1024;
  for (int run = 0; run < 12; ++run) grow(run, 1500);
  using Extremes = std::map<std::int64_t, std::pair<double, double>>;
  const auto include = [](Extremes& extremes, std::int64_t step, double value) {
    auto& [lowest, highest] = extremes.try_emplace(step / kBinSteps, value, value).first->second;
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  };
  for (const std::string center : {"mean", "median"}) {
    Extremes wanted;
    for (const auto& [run, points] : logged) {
      for (const auto& [step, value] : points) include(wanted, step, center_at(step, center));
    }
    Extremes drawn;
    for (const Parsed& row :
         board.json("/data/plugin/scalars/groups?tag=loss&group=0-11&width=20&center=" + center).at(0)["rows"].items())
      include(drawn, static_cast<std::int64_t>(row.at(0).number()), row.at(2).number());
    BOOST_TEST_REQUIRE(drawn.size() == wanted.size());
    for (const auto& [bin, extremes] : wanted) {
      BOOST_TEST(drawn[bin].first == extremes.first, boost::test_tools::tolerance(1e-6));
      BOOST_TEST(drawn[bin].second == extremes.second, boost::test_tools::tolerance(1e-6));
    }
  }
}

BOOST_AUTO_TEST_CASE(among_many_jobs_a_refresh_gets_only_what_has_changed) {
  for (int run = 0; run < 300; ++run) board.append("job" + std::to_string(run), losses(0, 3));
  wait_until("all jobs", [&] { return board.json("/data/plugin/hparams/table").items().size() == 300; });
  board.wait_until_loaded();
  const auto revision = board.json("/data/annotations")["revision"].text();
  const auto version = std::to_string(board.json("/data/changes")["version"].integer());
  board.append("job200", losses(3, 4));
  board.wait_for_steps("job200", steps_from(0, 4));

  const auto rows = board.json("/data/plugin/hparams/table?changed_since=" + version).items();
  BOOST_TEST_REQUIRE(rows.size() == 1U);
  BOOST_TEST(rows[0]["run"].text() == "job200");
  BOOST_TEST(rows[0]["step"].integer() == 3);
  BOOST_TEST(!board.json("/data/annotations?known=" + revision).has("annotations"));
  board.append("job7", scalar("loss", 3, NAN, kEpoch + 3));
  board.wait_for("/data/annotations?known=" + revision, "has been NaN since step 3");
}

BOOST_AUTO_TEST_CASE(a_long_export_keeps_its_rows_in_order) {
  constexpr int kSteps = 150'000;
  for (const char* run : {"a", "b"}) write_file(folder / run / kEventFile, losses(0, kSteps));
  const auto output = run_host({"export", "--no_cache", "--logdir", folder.path()}).output;
  const auto lines = split(output, '\n');
  BOOST_TEST_REQUIRE(lines.size() == (2U * kSteps) + 1);
  std::size_t in_order = 0;
  for (std::size_t row = 0; row + 1 < lines.size(); ++row) {
    const auto start = (row < kSteps ? "a,loss," : "b,loss,") + std::to_string(row % kSteps) + ',';
    if (lines[row + 1].starts_with(start)) ++in_order;
  }
  BOOST_TEST(in_order == 2U * kSteps);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
