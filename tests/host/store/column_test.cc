#include "host/store/column.h"

#include "host/store/bin_landmarks.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <random>
#include <set>

#include "tests/support/checks.h"

namespace runboard::host {

BOOST_AUTO_TEST_SUITE(column_test)

using testing::kEach;
using testing::Steps;

Entry entry_of(std::int64_t step, double value, double wall_time = 0) {
  return {.step = step, .wall_time = wall_time, .payload = std::bit_cast<std::uint64_t>(value)};
}

Column column_of(const std::vector<Entry>& entries) {
  ColumnBuilder builder;
  for (const Entry& entry : entries) builder.append(entry);
  return std::move(builder).finish();
}

// The definition, with no summaries.
Steps plain_landmarks(std::span<const Entry> entries, std::uint64_t width) {
  std::map<std::int64_t, std::array<std::vector<Entry>, 2>> bins;
  for (const Entry& entry : entries) {
    const auto bin = std::floor(static_cast<double>(entry.step) / static_cast<double>(width));
    bins[static_cast<std::int64_t>(bin)][std::isfinite(entry.value()) ? 0 : 1].push_back(entry);
  }
  std::set<std::int64_t> steps;
  for (const auto& [bin, kinds] : bins) {
    for (const auto& kind : kinds) {
      if (!kind.empty()) steps.insert({kind.front().step, kind.back().step});
    }
    if (kinds[0].empty()) continue;
    steps.insert(std::ranges::min_element(kinds[0], {}, &Entry::value)->step);
    steps.insert(std::ranges::max_element(kinds[0], {}, &Entry::value)->step);
  }
  return {steps.begin(), steps.end()};
}

Steps landmarks_of(const Column& column, std::uint64_t first, std::uint64_t last, std::uint64_t width) {
  Steps steps;
  host::for_each_landmark(column.slice(first, last), width, [&](const Entry& entry) {
    steps.push_back(entry.step);
    return true;
  });
  return steps;
}

BOOST_AUTO_TEST_CASE(any_bits_come_back_exactly) {
  std::mt19937_64 random(1);
  for (unsigned width = 0; width <= 64; ++width) {
    for (const unsigned shift : {0U, 7U, 29U, 63U}) {
      const auto base = random();
      const auto slope = random() >> (random() % 64);
      const auto word = [&](std::size_t index) {
        return (base + (slope * index) + (width == 0 ? 0 : random() >> (64 - width))) << shift;
      };
      std::vector<Entry> entries(1 + (random() % Block::kCapacity));
      for (std::size_t index = 0; index < entries.size(); ++index) {
        entries[index] = {.step = static_cast<std::int64_t>(word(index)),
                          .wall_time = std::bit_cast<double>(word(index)),
                          .payload = word(index)};
      }
      Block::Buffer buffer{};
      const auto byte_count = Block::encode(entries, buffer);
      const Block block(buffer.data());
      BOOST_TEST(block.makes_sense(byte_count));
      const auto bits = [](const Entry& entry) { return std::bit_cast<std::array<std::uint64_t, 3>>(entry); };
      std::size_t same = 0;
      while (same < entries.size() && bits(block.at(same)) == bits(entries[same])) ++same;
      BOOST_TEST(same == entries.size(), "width " << width << ", shift " << shift << ", entry " << same);
    }
  }
}

BOOST_AUTO_TEST_CASE(an_ordinary_point_takes_under_seven_bytes) {
  std::mt19937_64 random(2);
  std::uniform_real_distribution<float> unit;
  std::vector<Entry> entries;
  double now = 1.7e9;
  for (std::int64_t step = 0; entries.size() < Block::kCapacity; step += 10) {
    entries.push_back(entry_of(step, 2 + unit(random), now += 0.2 + (0.02 * unit(random))));
  }
  BOOST_TEST(host::ExtentBuilder::extent_of(entries)->summary().byte_count < 7 * Block::kCapacity);
}

BOOST_AUTO_TEST_CASE(a_column_does_not_change_whatever_goes_on_from_it_or_from_its_slices) {
  std::mt19937_64 random(4);
  std::vector<std::pair<Column, std::vector<Entry>>> all(1);
  for (int round = 0; round < 300; ++round) {
    const auto [start, known] = all[random() % 3 == 0 ? random() % all.size() : all.size() - 1];
    const auto last = random() % 4 == 0 ? random() % (known.size() + 1) : known.size();
    const auto first = random() % 8 == 0 ? random() % (last + 1) : 0;
    const auto kept = std::span(known).subspan(first, last - first);
    std::vector<Entry> entries(kept.begin(), kept.end());
    ColumnBuilder builder(start.slice(first, last));
    for (auto count = random() % 400; count > 0; --count) {
      builder.append(entries.emplace_back(entry_of(entries.empty() ? 0 : entries.back().step + 2, round)));
    }
    all.emplace_back(std::move(builder).finish(), std::move(entries));
  }
  for (const auto& [column, entries] : all) {
    BOOST_TEST_REQUIRE(column.size() == entries.size());
    for (std::size_t index = 0; index < entries.size(); index += 1 + (random() % 40)) {
      BOOST_TEST_REQUIRE((column.at(index) == entries[index]));
      BOOST_TEST_REQUIRE(column.count_before(entries[index].step) == index);
      BOOST_TEST_REQUIRE(column.slice(index / 2, index).count_up_to(entries[index].step) == index - (index / 2));
    }
  }
}

BOOST_AUTO_TEST_CASE(bins_keep_the_true_extremes) {
  std::mt19937_64 random(3);
  for (int round = 0; round < 60; ++round) {
    std::vector<Entry> entries;
    for (std::int64_t step = -2000; entries.size() < 3000; step += 1 + static_cast<std::int64_t>(random() % 3)) {
      const auto odd = random() % 2 == 0 ? std::nan("") : std::numeric_limits<double>::infinity();
      entries.push_back(entry_of(step, random() % 300 == 0 ? odd : static_cast<double>(random() % 100'000)));
    }
    const auto first = random() % 1000;
    const auto last = first + (random() % 2000);
    const auto width = 1 + (random() % (1U << (round % 13)));
    BOOST_TEST(landmarks_of(column_of(entries), first, last, width) ==
                   plain_landmarks(std::span(entries).subspan(first, last - first), width),
               kEach);
  }
}

BOOST_AUTO_TEST_CASE(bins_reach_both_ends_of_the_steps) {
  constexpr auto kLowest = std::numeric_limits<std::int64_t>::min();
  constexpr auto kHighest = std::numeric_limits<std::int64_t>::max();
  const Column column = column_of(
      {entry_of(kLowest, 1), entry_of(-5, 1), entry_of(-1, 1), entry_of(0, 1), entry_of(7, 1), entry_of(kHighest, 1)});
  BOOST_TEST(landmarks_of(column, 0, 6, std::uint64_t{1} << 63U) == (Steps{kLowest, -1, 0, kHighest}), kEach);
  BOOST_TEST(landmarks_of(column, 0, 6, 3) == (Steps{kLowest, -5, -1, 0, 7, kHighest}), kEach);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::host
