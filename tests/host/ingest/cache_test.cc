// Hosts that start one after the other on the same logs and cache.

#include <cmath>

#include "tests/support/board.h"

namespace runboard::testing {
namespace cache_test {

namespace fs = std::filesystem;

constexpr int kSteps = 20'000;

constexpr int kStepsOfSegments = 300'000;
constexpr const char* kExport = "/data/plugin/scalars/export";

// They compress no better than real ones.
std::string noisy_losses(int last, int first = 0) {
  std::string bytes;
  for (int step = first; step < last; ++step) {
    const double noise = std::fmod(step * 0.6180339887, 1);
    bytes += scalar("loss", step, static_cast<float>(2 + noise), kEpoch + step + (noise / 2));
  }
  return bytes;
}

std::string flipped_in_the_middle(std::string bytes) {
  bytes[bytes.size() / 2] ^= 1;
  return bytes;
}

// In place, and without cutting it short.
void overwrite(const fs::path& file, const std::string& bytes) {
  std::fstream(file, std::ios::in | std::ios::out | std::ios::binary) << bytes;
}

struct Visit {
  std::string points;
  std::uint64_t bytes_read;
  std::string errors;
};

std::uint64_t bytes_read_by(const Process& process) {
  return std::stoull(read_file("/proc/" + std::to_string(process.id()) + "/io").substr(std::strlen("rchar: ")));
}

struct CachedLogs {
  CachedLogs() { write_file(log, losses(0, kSteps)); }

  [[nodiscard]] Launch launch(Strings flags = {}) const {
    return {.flags = std::move(flags),
            .logdir = scratch / "logs",
            .environment = {"XDG_CACHE_HOME=" + (scratch / "xdg").string()}};
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard): it is also called just to fill the cache.
  Visit visit(Strings flags = {}) const {
    Board board(launch(std::move(flags)));
    board.wait_until_loaded();
    const auto bytes_read = bytes_read_by(board.process());
    auto points = board.get("/data/plugin/scalars/scalars?run=run&tag=loss").body;
    BOOST_TEST(board.process().stop() == 0);
    return {.points = std::move(points), .bytes_read = bytes_read, .errors = board.process().errors()};
  }

  // Whether a start gives what one without a cache does, and if so, whether it read the log to get there.
  [[nodiscard]] std::string reopening() const {
    const Visit plain = visit({"--no_cache"});
    const Visit cached = visit();
    if (cached.points != plain.points) return "wrong";
    return cached.bytes_read + (fs::file_size(log) / 2) < plain.bytes_read ? "from the cache" : "from the log";
  }

  [[nodiscard]] std::vector<fs::path> entries() const {
    std::error_code missing;
    return {fs::directory_iterator(folder, missing), fs::directory_iterator()};
  }

  TemporaryDirectory scratch;
  fs::path log = scratch / "logs/run" / kEventFile;
  fs::path folder = scratch / "xdg/runboard";
};

}  // namespace cache_test

BOOST_FIXTURE_TEST_SUITE(cache_test, CachedLogs)

BOOST_AUTO_TEST_CASE(reopening_reads_a_file_only_once_after_it_has_changed) {
  BOOST_TEST(reopening() == "from the log");
  BOOST_TEST(reopening() == "from the cache");
  append_file(log, session_start(kSteps - 10) + losses(kSteps - 10, kSteps + 10, 0.5));
  BOOST_TEST(reopening() == "from the log");
  BOOST_TEST(reopening() == "from the cache");
}

BOOST_AUTO_TEST_CASE(an_edit_in_the_middle_of_a_file_that_has_also_grown_is_noticed) {
  const auto edit = [this](double offset, int steps) {
    std::fstream(log, std::ios::in | std::ios::out | std::ios::binary)
        << losses(0, 9000) + losses(9000, 9001, offset) + losses(9001, steps);
  };
  visit();
  edit(1, kSteps + 1);
  BOOST_TEST(reopening() == "from the log");

  // A host that follows the file goes by samples, and leaves the check to the next.
  Board following(launch());
  following.wait_until_loaded();
  edit(2, kSteps + 2);
  wait_until("the new step", [&] { return std::cmp_equal(following.steps_of("run").size(), kSteps + 2); });
  BOOST_TEST(following.process().stop() == 0);
  BOOST_TEST(reopening() == "from the log");
  BOOST_TEST(reopening() == "from the cache");
}

BOOST_AUTO_TEST_CASE(it_is_written_while_the_host_runs_and_only_for_its_user) {
  const Board board(launch());
  wait_until("an entry", [&] { return entries().size() == 1 && entries()[0].extension() == ".runboard-index"; });
  BOOST_TEST((fs::status(folder).permissions() == fs::perms::owner_all));
  BOOST_TEST((fs::status(entries()[0]).permissions() == (fs::perms::owner_read | fs::perms::owner_write)));
  BOOST_TEST(reopening() == "from the cache");
}

BOOST_AUTO_TEST_CASE(a_file_of_the_same_size_and_time_is_not_taken_for_the_old_one) {
  const auto modified = fs::last_write_time(log);
  const auto with_other_middle = [](double offset) {
    return losses(0, 9000) + losses(9000, 9001, offset) + losses(9001, kSteps);
  };
  visit();
  write_file(log, with_other_middle(1));
  fs::last_write_time(log, modified);
  BOOST_TEST(reopening() == "from the log");

  write_file(scratch / "other", with_other_middle(2));
  fs::last_write_time(scratch / "other", modified);
  fs::rename(scratch / "other", log);
  BOOST_TEST(reopening() == "from the log");
}

BOOST_AUTO_TEST_CASE(a_file_that_was_rewritten_longer_or_cut_is_read_again) {
  visit();
  write_file(log, losses(0, kSteps + 100, 3));
  BOOST_TEST(reopening() == "from the log");
  fs::resize_file(log, fs::file_size(log) - 1000);
  BOOST_TEST(reopening() == "from the log");
}

BOOST_AUTO_TEST_CASE(a_damaged_entry_is_rebuilt) {
  visit();
  const auto entry = entries().at(0);
  auto flipped = read_file(entry);
  flipped[flipped.size() - 20] ^= 1;
  for (const auto& bytes : {flipped, flipped.substr(0, 100), std::string(), losses(0, 10)}) {
    write_file(entry, bytes);
    BOOST_TEST(reopening() == "from the log");
  }
  BOOST_TEST(reopening() == "from the cache");
}

BOOST_AUTO_TEST_CASE(no_mishap_to_the_cache_under_a_running_host_changes_a_point) {
  const std::map<std::string, std::function<void(const fs::path&)>> mishaps{
      {"deleted", [](const fs::path& file) { fs::remove(file); }},
      {"cut short", [](const fs::path& file) { fs::resize_file(file, 5000); }},
      {"emptied", [](const fs::path& file) { fs::resize_file(file, 0); }},
      {"a bit flipped", [](const fs::path& file) { overwrite(file, flipped_in_the_middle(read_file(file))); }},
      {"shifted", [](const fs::path& file) { overwrite(file, read_file(file).substr(1000)); }}};
  write_file(log, noisy_losses(kStepsOfSegments));
  const auto sound = run_host({"export", "--no_cache", "--logdir", scratch / "logs"}).output;
  for (const auto& [name, befall] : mishaps) {
    fs::remove_all(folder);  // The last mishap may have left files that no entry names.
    visit();
    BOOST_TEST(entries().size() > 1U);
    Board board(launch());
    board.wait_until_loaded();
    BOOST_TEST((board.get(kExport).body == sound));
    for (const auto& file : entries()) befall(file);
    BOOST_TEST((board.get(kExport).body == sound), name);
    BOOST_TEST(board.process().stop() == 0);
    const bool was_read_again = contains(board.process().errors(), "was read again");
    BOOST_TEST(was_read_again == (name != "deleted"), name);
  }
}

BOOST_AUTO_TEST_CASE(a_damaged_block_is_rebuilt_on_first_use_and_saved_again) {
  visit();
  overwrite(entries().at(0), flipped_in_the_middle(read_file(entries().at(0))));
  Board board(launch({"--reload_interval=0.05"}));
  board.wait_until_loaded();
  BOOST_TEST((board.get("/data/plugin/scalars/scalars?run=run&tag=loss").body == visit({"--no_cache"}).points));
  BOOST_TEST(contains(board.process().errors(), "was read again"));
  wait_until("a new index", [&] { return entries().size() == 1 && entries()[0].extension() == ".runboard-index"; });
  BOOST_TEST(reopening() == "from the cache");
}

BOOST_AUTO_TEST_CASE(points_that_the_cache_and_the_log_have_both_lost_are_an_error) {
  visit();
  const Board board(launch({"--reload_interval=0"}));
  board.wait_until_loaded();
  write_file(log, losses(0, kSteps, 7));
  fs::resize_file(entries().at(0), 0);
  const auto answer = board.get("/data/plugin/scalars/chart?tag=loss&runs=0&width=100");
  BOOST_TEST(answer.status == 503);
  BOOST_TEST(contains(answer.body, "the cache has lost some points"));
}

BOOST_AUTO_TEST_CASE(the_error_for_lost_points_names_both_the_cache_and_their_deleted_log) {
  fs::remove(log);
  const auto table = log.parent_path() / "metrics.csv";
  std::string rows = "step,loss\n";
  for (int step = 0; step < kSteps; ++step) rows += std::to_string(step) + "," + std::to_string(step % 997) + "\n";
  write_file(table, rows);
  visit();
  const Board board(launch({"--reload_interval=0"}));
  board.wait_until_loaded();
  fs::remove(table);
  fs::resize_file(entries().at(0), 0);
  const auto answer = board.get("/data/plugin/scalars/chart?tag=loss&runs=0&width=100");
  BOOST_TEST(answer.status == 503);
  BOOST_TEST(contains(answer.body, "the cache has lost some points"), answer.body);
  BOOST_TEST(contains(answer.body, "metrics.csv: No such file"), answer.body);
}

BOOST_AUTO_TEST_CASE(a_log_that_is_replaced_needs_nothing_of_what_the_cache_has_lost) {
  const auto resumed_at = [](int step) { return noisy_losses(kSteps) + losses(step, kSteps, 1); };
  write_file(log, resumed_at(15'000));
  visit();
  const Board board(launch());
  board.wait_for_steps("run", steps_from(0, kSteps));
  write_file(scratch / "other", losses(0, 9000, 2) + losses(4000, 10'000, 3));
  fs::resize_file(entries().at(0), 0);
  fs::rename(scratch / "other", log);
  board.wait_for_steps("run", steps_from(0, 10'000));
}

BOOST_AUTO_TEST_CASE(little_memory_or_a_full_disk_changes_no_point) {
  for (const char* rank : {".a", ".b"}) write_file(log.string() + rank, noisy_losses(kSteps));
  const Strings command{host_program(), "export", "--logdir", scratch / "logs", "--cache_dir", folder};
  const auto export_after = [&](const std::string& limit, const std::string& flag) {
    Strings words{"sh", "-c", limit + R"(; "$@" | cksum)", "sh"};
    words.insert(words.end(), command.begin(), command.end());
    words.push_back(flag);
    return run_command(words);
  };
  const auto sound = export_after(":", "--no_cache").output;
  const auto with_full_disk = export_after("ulimit -f 8", "--memory_bytes=1");
  BOOST_TEST(with_full_disk.output == sound);
  BOOST_TEST(contains(with_full_disk.errors, "the cache cannot be written"));
  BOOST_TEST(export_after(":", "--memory_bytes=1").output == sound);
  BOOST_TEST(export_after(":", "--memory_bytes=1").output == sound);
}

BOOST_AUTO_TEST_CASE(findings_outlast_the_host_but_not_their_points) {
  const auto with_spike_at = [](int step) {
    return noisy_losses(step) + scalar("loss", step, 500, kEpoch + step) + noisy_losses(kSteps, step + 1);
  };
  const auto spike_found = [&](bool is_damaged) {
    Board board(launch());
    board.wait_until_loaded();
    const auto step = board.json("/data/plugin/health/findings").at(0)["step"].integer();
    BOOST_TEST(board.process().stop() == 0);
    if (is_damaged) BOOST_TEST(!contains(board.process().errors(), "was read again"));
    return step;
  };
  write_file(log, with_spike_at(300));
  BOOST_TEST(spike_found(false) == 300);
  // Health would come upon this if it read the points.
  const auto index = std::ranges::max(entries(), {}, [](const fs::path& file) { return fs::file_size(file); });
  overwrite(index, flipped_in_the_middle(read_file(index)));
  BOOST_TEST(spike_found(true) == 300);
  write_file(log, with_spike_at(400));
  BOOST_TEST(spike_found(false) == 400);
}

BOOST_AUTO_TEST_CASE(an_entry_that_others_may_write_is_not_trusted) {
  visit();
  fs::permissions(entries().at(0), fs::perms::others_write, fs::perm_options::add);
  BOOST_TEST(reopening() == "from the log");
}

BOOST_AUTO_TEST_CASE(the_entry_of_another_file_is_not_served) {
  const CachedLogs other;
  write_file(other.log, losses(0, kSteps, 7));
  other.visit();
  visit();
  write_file(entries().at(0), read_file(other.entries().at(0)));
  BOOST_TEST(reopening() == "from the log");
}

BOOST_AUTO_TEST_CASE(an_unwritable_folder_costs_only_a_warning) {
  write_file(scratch / "file", "");
  const Visit without = visit({"--cache_dir", scratch / "file/cache"});
  BOOST_TEST((without.points == visit({"--no_cache"}).points));
  BOOST_TEST(contains(without.errors, "the cache cannot be written"));
  BOOST_TEST(entries().empty());
}

BOOST_AUTO_TEST_CASE(it_stays_within_its_size_and_removes_only_its_own_files) {
  visit();
  const auto size = fs::file_size(entries().at(0));
  write_file(folder / "notes.txt", std::string(4 * size, 'x'));
  for (const char* run : {"a", "b", "c"}) write_file(scratch / "logs" / run / kEventFile, losses(0, kSteps));
  visit({"--cache_max_bytes", std::to_string(size * 5 / 2)});
  BOOST_TEST(entries().size() == 3U);
  BOOST_TEST(fs::exists(folder / "notes.txt"));
}

BOOST_AUTO_TEST_CASE(tensors_are_found_again_when_other_files_have_come) {
  const auto note = [](int step) {
    return record("step: " + std::to_string(step) +
                  " summary { values { tag: 'note' metadata { plugin { name: 'text' } } " +
                  "tensor { dtype: 7 string_val: 'word" + std::to_string(step) + "' } } }");
  };
  append_file(log, note(2));
  visit();
  write_file(log.parent_path() / "events.out.tfevents.1", note(1));
  const Board board(launch());
  board.wait_until_loaded();
  const auto texts = board.get("/data/plugin/text/text?run=run&tag=note").body;
  BOOST_TEST(contains(texts, "word1"));
  BOOST_TEST(contains(texts, "word2"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
