// Hours of a job's life, which a test of the running host cannot wait for.
#include "plugins/hparams/status/writer_clock.h"

#include "tests/support/checks.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(writer_clock_test)

// Each observation is our time, and then the latest in the log.
double lag_after(const std::vector<std::pair<double, double>>& observations) {
  hparams::WriterClock clock;
  for (const auto& [now, logged] : observations) clock.observe(now, logged);
  return clock.lag();
}

BOOST_AUTO_TEST_CASE(a_log_that_grows_as_time_passes_shows_its_lag) {
  BOOST_TEST(lag_after({{10'000, 2800}}) == 0);
  BOOST_TEST(lag_after({{10'000, 2800}, {10'001, 2801}, {10'002, 2802}}) == 7200);
  BOOST_TEST(lag_after({{10'000, 2790}, {10'110, 2910}}) == 7200);
}

BOOST_AUTO_TEST_CASE(a_copy_or_a_resume_shows_none) {
  BOOST_TEST(lag_after({{90'000, 1000}, {90'003, 5000}, {90'006, 9000}}) == 0);
  BOOST_TEST(lag_after({{90'000, 1000}, {90'010, 1001}}) == 0);
  // It had been dead for three hours, was resumed, and finished an hour before anyone looked again.
  BOOST_TEST(lag_after({{20'800, 10'000}, {93'600, 90'000}}) == 0);
}

BOOST_AUTO_TEST_CASE(a_clock_that_is_set_right_loses_its_lag) {
  BOOST_TEST(lag_after({{10'000, 2800}, {10'060, 2860}, {10'120, 10'120}}) == 0);
}

BOOST_AUTO_TEST_CASE(a_time_in_the_future_counts_as_the_moment_of_the_last_change) {
  BOOST_TEST(lag_after({{1000, 8200}}) == -7200);
  BOOST_TEST(lag_after({{1000, 8200}, {5000, 8200}}) == -3200);
  BOOST_TEST(lag_after({{1000, 8200}, {9000, 8990}}) == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
