// Seeded properties of attempts and histories, for any mix of files, steps and clocks.
#include <map>

#include "tests/support/growing_run.h"
#include "tests/support/random_logs.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(history_test)

using host::Entry;
using Entries = std::vector<Entry>;

// Within one block, and across several.
int scale_of(std::uint64_t seed) { return seed % 20 == 0 ? 700 : 12; }

struct Described {
  bool operator==(const Described&) const = default;

  std::string name;
  std::array<Entries, 3> points;
  Steps restarts;
  bool goes_by_order;
};

std::vector<Described> everything_in(const host::StoredRun& run) {
  std::vector<Described> all;
  const auto add = [&](const std::string& owner, const host::SeriesList& list) {
    for (const auto& series : list) {
      const host::History& history = series->history();
      all.push_back({owner + ' ' + series->metadata().tag + ' ' + std::to_string(series.attempts().size()),
                     {entries_of(history.main_line), entries_of(history.repeats), entries_of(history.abandoned)},
                     {},
                     history.goes_by_order()});
      for (const auto& restart : history.restarts)
        all.back().restarts.insert(all.back().restarts.end(), {restart.step, static_cast<std::int64_t>(restart.first)});
    }
  };
  for (const auto& attempt : run.attempts) add(attempt.name, attempt.stored->series);
  add("", run.series());
  return all;
}

// Given which entries are abandoned, the rest follows with no thought for speed.
void check_roles(const host::StoredSeries& series) {
  const host::History& history = series.history();
  Entries written;
  std::map<std::int32_t, Entries> by_role;
  std::map<std::int64_t, Entries> kept;
  const auto note = [&](const Entry& entry, std::int32_t role) {
    written.push_back(entry);
    by_role[role].push_back(entry);
    if (role != RUNBOARD_SUPERSEDED) kept[entry.step].push_back(entry);
    return true;
  };
  for (std::uint64_t first = 0; first < history.size(); first += 7)
    series.written_order().for_each(first, first + 7, note);
  Entries in_tracks;
  for (const auto& each : series.input().tracks)
    std::ranges::copy(entries_of(each.track->entries), std::back_inserter(in_tracks));
  Entries line;
  Entries repeats;
  for (const auto& [step, entries] : kept) {
    line.push_back(entries.back());
    repeats.insert(repeats.end(), entries.begin(), entries.end() - 1);
  }
  BOOST_TEST_REQUIRE((written == in_tracks));
  BOOST_TEST_REQUIRE((entries_of(history.main_line) == line));
  BOOST_TEST_REQUIRE((entries_of(history.repeats) == repeats));
  BOOST_TEST_REQUIRE(by_role[RUNBOARD_CURRENT].size() == line.size());
  BOOST_TEST_REQUIRE(by_role[RUNBOARD_SUPERSEDED].size() == history.abandoned.size());
  for (const auto& restart : history.restarts) {
    const auto abandoned = entries_of(history.abandoned.slice(restart.first, restart.first + restart.count));
    BOOST_TEST_REQUIRE(std::ranges::is_sorted(abandoned, {}, &Entry::step));
    BOOST_TEST_REQUIRE(abandoned.at(0).step >= restart.step);
  }
}

BOOST_AUTO_TEST_CASE(every_entry_has_one_role_and_the_last_kept_one_of_a_step_is_on_the_main_line) {
  std::array<int, 3> seen{};  // Reruns, repeats and restarts.
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    std::mt19937_64 random(seed);
    const auto files = random_files(random, scale_of(seed));
    const auto run = GrowingRun(files).run;
    std::size_t written = 0;
    for (const auto& attempt : run->attempts) {
      for (const auto& file : attempt.stored->files) written += 1 + file->starts.size();
      for (const auto& series : attempt.stored->series) {
        check_roles(*series);
        written += series->history().size();
        seen[1] += series->history().repeats.empty() ? 0 : 1;
        seen[2] += series->history().restarts.empty() ? 0 : 1;
      }
    }
    seen[0] += run->attempts.size() > 1 ? 1 : 0;
    for (const WrittenFile& file : files) written -= file.events().size();
    BOOST_TEST_REQUIRE(written == 0U);
  }
  BOOST_TEST(std::ranges::min(seen) > 30);
}

// Where the epoch stands still, the old main line must be the beginning of the new one. Returns how many grew that way.
int check_epochs(const host::StoredRun& now, const host::StoredRun& before) {
  int appends = 0;
  for (const auto& series : now.series()) {
    for (const auto& old : host::series_of(before.series(), series->metadata().plugin, series->metadata().tag)) {
      BOOST_TEST_REQUIRE((old.latest == series.latest || old->version() != series->version()));
      if (old->epoch() != series->epoch() || old.latest == series.latest) continue;
      const host::History fresh = host::replay(series->input());
      const host::History known = host::replay(old->input());
      BOOST_TEST_REQUIRE((entries_of(fresh.main_line.slice(0, known.main_line.size())) == entries_of(known.main_line)));
      ++appends;
    }
  }
  return appends;
}

void check_unchanged(const host::StoredRun& now, const host::StoredRun& before) {
  for (const auto& series : now.series()) {
    for (const auto& old : host::series_of(before.series(), series->metadata().plugin, series->metadata().tag)) {
      const auto count = series->unchanged_since(old->version());
      const auto claimed = entries_of(series->history().main_line.slice(0, count));
      BOOST_TEST_REQUIRE(claimed.size() == count);
      BOOST_TEST_REQUIRE((claimed == entries_of(host::replay(old->input()).main_line.slice(0, count))));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_run_that_was_followed_equals_one_that_is_read_at_once) {
  int appends = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    std::mt19937_64 random(seed);
    const auto files = random_files(random, scale_of(seed));
    std::vector<std::size_t> counts(files.size());
    GrowingRun live;
    std::vector<decltype(live.run)> looked_at;
    for (std::size_t turn = 0, next = 0; next < files.size(); ++turn) {
      // Mostly one file after another, as jobs write them.
      const auto index = random() % 4 == 0 ? random() % files.size() : next;
      counts[index] = std::min(files[index].events().size(), counts[index] + 1 + (random() % (scale_of(seed) / 3)));
      if (counts[next] == files[next].events().size()) ++next;
      live.read(files[index], counts[index]);
      const auto before = live.run;
      live.publish();
      if (before) appends += check_epochs(*live.run, *before);
      if (turn % 3 == 1) continue;  // Not every state is looked at.
      looked_at.push_back(live.run);
      check_unchanged(*live.run, *looked_at[looked_at.size() - 1 - (random() % std::min(looked_at.size(), 4UL))]);
      GrowingRun cold;
      for (std::size_t each = 0; each < files.size(); ++each) {
        if (counts[each] > 0) cold.read(files[each], counts[each]);
      }
      BOOST_TEST_REQUIRE((everything_in(*live.run) == everything_in(cold.publish())), "turn " << turn);
    }
  }
  BOOST_TEST(appends > 200);
}

// With the number of entries in each.
std::map<const host::Extent*, std::size_t> extents_of(const host::History& history) {
  std::map<const host::Extent*, std::size_t> extents;
  for (const host::Column* column : {&history.main_line, &history.repeats}) {
    column->for_each_part([&](const host::ExtentRef& extent, auto... /*part*/) {
      return extents.emplace(extent.get(), extent->size()).second;
    });
  }
  return extents;
}

BOOST_AUTO_TEST_CASE(an_append_by_either_of_two_ranks_leaves_the_other_extents_alone) {
  const WrittenFiles ranks{WrittenFile(0, "a").log("loss", span(0, 60'000)),
                           WrittenFile(0.5, "b").log("loss", span(0, 60'000))};
  GrowingRun live;
  std::array<std::size_t, 2> counts{50'000, 52'000};
  for (const std::size_t rank : {0U, 1U}) live.read(ranks[rank], counts.at(rank));
  live.publish();
  for (std::size_t turn = 0; turn < 10; ++turn) {
    const auto before = live.run;
    const auto known = extents_of(before->series().front()->history());
    live.read(ranks[turn % 2], counts.at(turn % 2) += 20);
    const auto now = extents_of(live.publish().series().front()->history());
    std::size_t new_entries = 0;
    for (const auto& [extent, size] : now) new_entries += known.contains(extent) ? 0 : size;
    BOOST_TEST(new_entries < 12'000U);
    BOOST_TEST(live.run->series().front()->unchanged_since(before->series().front()->version()) > 49'990U);
  }
}

BOOST_AUTO_TEST_CASE(an_append_renews_only_its_own_series) {
  WrittenFiles files;
  for (int index = 0; index < 20; ++index) {
    files.emplace_back(100 * index);
    for (int tag = 0; tag < 30; ++tag) files.back().log("tag" + std::to_string(tag), {index});
  }
  GrowingRun live(files);
  const auto before = live.run;
  files.back().log("tag7", {20});
  live.read(files.back(), files.back().events().size());
  for (std::size_t index = 0; const auto& series : live.publish().series()) {
    const auto& old = before->series().at(index++);
    BOOST_TEST((series.latest == old.latest) == (series->metadata().tag != "tag7"));
    BOOST_TEST(series->epoch() == old->epoch());
  }
}

BOOST_AUTO_TEST_CASE(steps_that_only_descend_are_all_on_the_main_line) {
  auto steps = span(0, 20'000);
  std::ranges::reverse(steps);
  const GrowingRun read({WrittenFile(0).log("loss", steps)});
  const host::Column& line = read.run->series().front()->history().main_line;
  BOOST_TEST(line.size() == 20'000U);
  BOOST_TEST(line.at(123).step == 123);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
