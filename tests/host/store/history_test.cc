#include "host/store/history.h"

#include <map>
#include <random>

#include "host/ingest/track_builder.h"
#include "tests/support/checks.h"

namespace runboard::host {

BOOST_AUTO_TEST_SUITE(history_test)

using testing::kEach;
using testing::Steps;

struct Write {
  std::int64_t step;
  double time = 0;
  bool is_start = false;
};

using Writes = std::vector<Write>;

Writes stretch(std::int64_t first, std::int64_t last, double time, std::int64_t stride = 1) {
  Writes writes;
  for (auto step = first; step < last; step += stride) writes.push_back({.step = step, .time = time++});
  return writes;
}

Writes operator+(Writes left, const Writes& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

// Each entry's payload is its place among all writes, so the winner of a step can be told.
History replay_files(const std::vector<Writes>& files) {
  std::vector<TrackRef> tracks;
  std::uint64_t serial = 0;
  for (const Writes& file : files) {
    StartLog starts;
    TrackBuilder track(nullptr, nullptr);
    for (const Write& write : file) {
      if (write.is_start) starts.add(write.step, write.time);
      if (!write.is_start) track.append({.step = write.step, .wall_time = write.time, .payload = serial++}, starts);
    }
    tracks.push_back(track.snapshot(starts));
  }
  return replay(tracks);
}

// The rule as it is worded, with no thought for speed.
std::vector<std::uint64_t> plain_winners(const std::vector<Writes>& files) {
  std::map<std::int64_t, std::pair<std::size_t, std::uint64_t>> current;
  std::uint64_t serial = 0;
  double latest = kBeforeAllTime;
  for (std::size_t file = 0; file < files.size(); ++file) {
    const double latest_before = latest;
    bool is_first = true;
    for (const Write& write : files[file]) {
      const bool is_again = current.contains(write.step) && current[write.step].first == file;
      if (write.is_start || is_again || (is_first && write.time > latest_before)) {
        current.erase(current.lower_bound(write.step), current.end());
      }
      if (write.is_start) continue;
      current[write.step] = {file, serial++};
      latest = std::max(latest, write.time);
      is_first = false;
    }
  }
  std::vector<std::uint64_t> winners;
  winners.reserve(current.size());
  for (const auto& [step, origin] : current) winners.push_back(origin.second);
  return winners;
}

template <typename Field>
std::vector<Field> each(const Column& column, Field Entry::* field) {
  std::vector<Field> fields;
  for (std::uint64_t index = 0; index < column.size(); ++index) fields.push_back(column.at(index).*field);
  return fields;
}

BOOST_AUTO_TEST_CASE(a_later_file_restarts_the_series_and_the_rest_is_kept) {
  const History history = replay_files({stretch(0, 6, 0), stretch(3, 5, 100)});
  BOOST_TEST(each(history.current, &Entry::step) == (Steps{0, 1, 2, 3, 4}), kEach);
  BOOST_TEST(each(history.superseded, &Entry::step) == (Steps{3, 4, 5}), kEach);
  BOOST_TEST_REQUIRE(history.restarts.size() == 1U);
  BOOST_TEST(history.restarts[0].step == 3);
  BOOST_TEST(history.restarts[0].wall_time == 100);
  BOOST_TEST(history.restarts[0].count == 3U);
  BOOST_TEST(history.restarts[0].repeats == 0U);
}

BOOST_AUTO_TEST_CASE(workers_that_write_side_by_side_lose_nothing) {
  const History history = replay_files({stretch(0, 6, 0, 2), stretch(1, 6, 0.5, 2)});
  BOOST_TEST(each(history.current, &Entry::step) == (Steps{0, 1, 2, 3, 4, 5}), kEach);
  BOOST_TEST(history.restarts.empty());
}

BOOST_AUTO_TEST_CASE(a_start_and_the_points_after_it_are_one_restart) {
  const Writes start_at_0{{.step = 0, .is_start = true}};
  const Writes start_at_4{{.step = 4, .is_start = true}};
  const History history = replay_files({start_at_0 + stretch(0, 9, 0), start_at_4 + stretch(6, 8, 100)});
  BOOST_TEST(each(history.current, &Entry::step) == (Steps{0, 1, 2, 3, 6, 7}), kEach);
  BOOST_TEST_REQUIRE(history.restarts.size() == 1U);
  BOOST_TEST(history.restarts[0].step == 4);
}

BOOST_AUTO_TEST_CASE(a_job_that_goes_on_in_a_new_file_is_marked_but_a_file_for_each_point_is_not) {
  BOOST_TEST(replay_files({stretch(0, 5, 0), stretch(5, 9, 100)}).restarts.at(0).count == 0U);
  BOOST_TEST(replay_files({stretch(0, 1, 0), stretch(1, 2, 1), stretch(2, 3, 2)}).restarts.empty());
}

BOOST_AUTO_TEST_CASE(a_step_written_again_and_again_is_one_event) {
  const History history = replay_files({Writes(1000, {.step = 0}) + Writes(3, {.step = 1})});
  BOOST_TEST(each(history.current, &Entry::payload) == (std::vector<std::uint64_t>{999, 1002}), kEach);
  BOOST_TEST(history.superseded.size() == 1001U);
  BOOST_TEST_REQUIRE(history.restarts.size() == 2U);
  BOOST_TEST(history.restarts[0].repeats == 999U);
  BOOST_TEST(history.restarts[0].count == 999U);
  BOOST_TEST(history.restarts[1].first == 999U);
}

BOOST_AUTO_TEST_CASE(steps_that_only_descend_are_all_current) {
  Writes writes = stretch(0, 50'000, 0);
  std::ranges::reverse(writes);
  const History history = replay_files({writes});
  BOOST_TEST(history.current.size() == 50'000U);
  BOOST_TEST(history.current.at(123).step == 123);
}

BOOST_AUTO_TEST_CASE(any_writes_give_what_the_worded_rule_gives) {
  std::mt19937 random(1);
  const auto below = [&](int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); };
  for (int round = 0; round < 400; ++round) {
    const int scale = round % 2 == 0 ? 8 : 700;  // Both within one block and across several.
    std::vector<Writes> files(1 + below(7));
    for (Writes& file : files) {
      for (int part = below(6); part > 0; --part) {
        if (below(5) == 0) file.push_back({.step = below(2 * scale), .is_start = true});
        const int first = below(scale);
        file = file + stretch(first, first + below(scale), below(4 * scale), 1 + below(3));
      }
    }
    BOOST_TEST_INFO_SCOPE("round " << round);
    BOOST_TEST_REQUIRE((each(replay_files(files).current, &Entry::payload) == plain_winners(files)));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::host
