#include "host/ingest/discovery.h"

#include <sys/stat.h>

#include "runboard/folder_walk.h"
#include "tests/support/checks.h"
#include "tests/support/events.h"

namespace runboard::testing {
namespace discovery_test {

namespace fs = std::filesystem;

struct Tree {
  void add_run(const fs::path& folder) const { write_file(root / folder / kEventFile, ""); }

  Strings runs(const std::vector<host::LogRoot>& roots) {
    Strings names;
    const host::RemoteFiles remote;
    problems = host::discover(roots, remote, {},
                              {.on_folder = [](const std::string&) {},
                               .on_run = [&](const host::FoundRun& run) { names.push_back(run.name); }})
                   .problems;
    return names;
  }
  Strings runs() { return runs({{.path = root}}); }

  TemporaryDirectory scratch;
  fs::path root = scratch / "logs";
  std::vector<host::Problem> problems;
};

}  // namespace discovery_test

BOOST_FIXTURE_TEST_SUITE(discovery_test, Tree)

BOOST_AUTO_TEST_CASE(a_run_is_any_folder_with_an_event_file) {
  for (const char* folder : {"", ".hidden", "a", "a/deep/er", "caf\xe9"}) add_run(folder);
  write_file(root / "notes/todo.md", "");
  write_file(root / "tfevents_backup/list.txt", "");
  fs::create_directory(root / "pipe");
  BOOST_TEST_REQUIRE(::mkfifo((root / "pipe" / kEventFile).c_str(), 0600) == 0);
  BOOST_TEST(runs() == (Strings{".", ".hidden", "a", "a/deep/er", "caf\\xE9"}), kEach);
  BOOST_TEST(problems.empty());
}

BOOST_AUTO_TEST_CASE(a_glob_excludes_by_name_or_with_a_slash_by_path) {
  for (const char* folder : {"a", "a/old", "b/old/deep", "b/x", "c/b/x", "tmp1"}) add_run(folder);
  const auto without = [&](const Strings& globs) { return runs({{.path = root, .excluded = globs}}); };
  BOOST_TEST(without({"old", "tmp*/"}) == (Strings{"a", "b/x", "c/b/x"}), kEach);
  BOOST_TEST(without({"b/*", "./a"}) == (Strings{"c/b/x", "tmp1"}), kEach);
  BOOST_TEST(without({"*.test"}).empty());
  BOOST_TEST(without({"logs"}).size() == 6U);
}

BOOST_AUTO_TEST_CASE(runs_beside_checkpoints_are_found_before_those_are_searched) {
  for (const char* folder : {"a/checkpoints/eval", "b"}) add_run(folder);
  BOOST_TEST(runs() == (Strings{"b", "a/checkpoints/eval"}), kEach);
}

BOOST_AUTO_TEST_CASE(copies_left_by_rsync_and_macos_are_no_event_files) {
  BOOST_TEST(!host::is_event_file_name(".events.out.tfevents.2.host.Ab3xYz"));
  BOOST_TEST(!host::is_event_file_name("._events.out.tfevents.2.host"));
  for (const char* name : {"events.out.tfevents.2.myhost", ".tfevents", "model.tfevents.v2"})
    BOOST_TEST(host::is_event_file_name(name), name);
}

BOOST_AUTO_TEST_CASE(links_are_followed_unless_they_lead_to_an_ancestor) {
  add_run("real");
  write_file(scratch / "outside" / kEventFile, "");
  fs::create_directory_symlink("real", root / "latest");
  fs::create_directory_symlink("../outside", root / "linked");
  fs::create_directory_symlink("..", root / "real/loop");
  fs::create_directory_symlink("..", root / "above");
  fs::create_symlink("self", root / "self");
  fs::create_symlink("nowhere", root / "dead");
  BOOST_TEST(runs() == (Strings{"real", "latest", "linked"}), kEach);
  BOOST_TEST(problems.empty());
}

BOOST_AUTO_TEST_CASE(runs_of_one_name_in_two_roots_are_both_kept) {
  add_run("x/train");
  add_run("y/train");
  BOOST_TEST(runs({{.path = root / "x"}, {.path = root / "y"}}) == (Strings{"train", "train (2)"}), kEach);
}

BOOST_AUTO_TEST_CASE(a_root_that_is_missing_or_a_file_is_named) {
  BOOST_TEST(runs().empty());
  BOOST_TEST((problems.at(0).cause == host::Problem::Cause::kWaiting));
  write_file(root, "");
  BOOST_TEST(runs().empty());
  BOOST_TEST(contains(problems.at(0).message, root.string() + " is a file"));
}

BOOST_AUTO_TEST_CASE(depth_has_a_limit) {
  fs::path deepest;
  for (std::size_t level = 0; level < FolderWalk::kMaxDepth; ++level) deepest /= "d";
  add_run(deepest);
  add_run(deepest / "d");
  BOOST_TEST(runs() == Strings{deepest.string()}, kEach);
  BOOST_TEST(contains(problems.at(0).message, "more than 128 deep"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
