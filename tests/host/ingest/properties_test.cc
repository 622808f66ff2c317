// Seeded properties of ingest as a whole. event_file_test has those of one file, and column_test that of buckets.
#include <filesystem>
#include <random>

#include "tests/support/board.h"
#include "tests/support/followed_file.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(properties_test)

namespace fs = std::filesystem;
using Random = std::mt19937_64;

// Long enough for the cache, with steps that go back, reruns, restarts and damage.
std::string stretch_of_log(Random& random) {
  const auto first = random() % 3 == 0 ? 0 : static_cast<std::int64_t>(random() % 3000);
  const auto offset = static_cast<double>(random() % 5000);
  auto bytes = (random() % 4 == 0 ? session_start(first) : "") + losses(first, first + 900, offset) +
               scalar("valid", first + 450, 1, kEpoch + offset + static_cast<double>(first) + 900);
  if (random() % 3 == 0) bytes[random() % bytes.size()] ^= 1;
  return bytes;
}

void change_at_random(const fs::path& logs, Random& random) {
  const auto file = logs / ("run" + std::to_string(random() % 2)) / (kEventFile + std::to_string(random() % 3));
  const auto bytes = stretch_of_log(random);
  const auto cut = random() % bytes.size();
  if (const auto action = random() % 8; action == 0) {
    fs::remove(file);
  } else if (action == 1) {
    write_file(logs / "draft", bytes);
    fs::create_directories(file.parent_path());
    fs::rename(logs / "draft", file);
  } else {
    append_file(file, bytes.substr(0, cut));
    if (action != 2) append_file(file, bytes.substr(cut));
  }
}

// All points with their attempts and roles, and each run's count of damage.
std::string all_that_is_served(const Board& board) {
  auto served = board.get("/data/plugin/scalars/export").body;
  for (const Parsed& run : board.json("/data/changes")["runs"].items()) {
    served += run["name"].text() + ' ' + std::to_string(run["damage_count"].integer()) + '\n';
  }
  return served;
}

BOOST_AUTO_TEST_CASE(live_equals_cold_equals_cached) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Random random(seed);
    const TemporaryDirectory folder;
    const Launch caching{.flags = {"--cache_dir", folder / "cache"}, .logdir = folder / "logs"};
    for (int round = 0; round < 3; ++round) {
      Board live(caching);
      for (int change = 0; change < 8; ++change) {
        change_at_random(folder / "logs", random);
        std::ignore = all_that_is_served(live);
      }
      const Board cold({.flags = {"--no_cache"}, .logdir = folder / "logs"});
      cold.wait_until_loaded();
      const auto wanted = all_that_is_served(cold);
      BOOST_TEST(wanted.size() > 10'000U);
      BOOST_CHECK_NO_THROW(wait_until("the live host, of seed " + std::to_string(seed),
                                      [&] { return all_that_is_served(live) == wanted; }));
      BOOST_TEST(live.process().stop() == 0);
      BOOST_TEST(!fs::is_empty(folder / "cache"));
      const Board cached(caching);
      cached.wait_until_loaded();
      BOOST_TEST((all_that_is_served(cached) == wanted), "seed " << seed << ", round " << round);
    }
  }
}

BOOST_AUTO_TEST_CASE(damage_loses_only_the_records_that_it_touches) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    FollowedFile file;
    Steps untouched;
    std::string bytes;
    for (std::int64_t step = 0; step < 50; ++step) {
      const auto whole = losses(step, step + 1);
      auto written = whole;
      std::string noise(1 + (random() % 60), '\0');
      if (random() % 2 == 0) std::ranges::generate(noise, [&] { return static_cast<char>(random()); });
      // Bytes are put in, left out or written over, or lie between two records.
      const auto at = 1 + (random() % (whole.size() - 1));
      const auto harm = random() % 12;
      if (harm == 0) written.insert(at, noise);
      if (harm == 1) written.erase(at, noise.size());
      if (harm == 2) written.replace(at, noise.size(), noise);
      if (harm == 3) bytes += noise;
      bytes += written;
      if (written.starts_with(whole)) untouched.push_back(step);
    }
    file.append(bytes);
    // Noise may happen to complete a record that was cut by a byte.
    BOOST_TEST(std::ranges::includes(file.read_steps(), untouched), "seed " << seed);
    BOOST_TEST(file.read_steps().size() <= untouched.size() + 1, "seed " << seed);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
