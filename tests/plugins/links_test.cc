// Where a link in the log directory may lead, whichever plugin follows it.
#include "runboard/detail/confinement.h"
#include "tests/plugins/profile/profile_board.h"

namespace runboard::testing {
namespace links_test {

namespace fs = std::filesystem;

struct LinkedBoard : ProfileBoard {
  LinkedBoard() : ProfileBoard({.flags = {with_exerciser()}}) {
    write_file(outside / "secret.json", R"({"token": "private"})");
  }

  void link(const std::string& name, const std::string& target) const {
    fs::create_directories((logdir() / name).parent_path());
    fs::create_symlink(outside / target, logdir() / name);
  }

  [[nodiscard]] Answer file(const std::string& path) const { return get("/data/plugin/exerciser/file?path=" + path); }

  TemporaryDirectory outside;
};

}  // namespace links_test

BOOST_FIXTURE_TEST_SUITE(links_test, LinkedBoard)

BOOST_AUTO_TEST_CASE(any_plugin_reads_only_what_is_in_the_log_directory_or_a_linked_run) {
  write_file(logdir() / "own/notes.txt", "inside");
  fs::create_symlink("own/notes.txt", logdir() / "alias");
  write_file(outside / "run" / kEventFile, losses(0, 1));
  write_file(outside / "run/deep/notes.txt", "of a run");
  fs::create_symlink("../secret.json", outside / "run/onward");
  link("run", "run");
  link("all", "");
  link("file", "secret.json");
  link("past_the_run", "run/deep/notes.txt");

  BOOST_TEST(file("alias").body == "inside");
  BOOST_TEST(file("run/deep/notes.txt").body == "of a run");
  BOOST_TEST(file("all/run/deep/notes.txt").body == "of a run");
  for (const auto* path : {"file", "all/secret.json", "run/onward", "run/../secret.json", "past_the_run"}) {
    BOOST_TEST(file(path).status == 403, path);
  }
  BOOST_TEST(contains(file("file").body, "leads out of the log directory"));
}

BOOST_AUTO_TEST_CASE(a_script_about_event_files_makes_no_run) {
  write_file(outside / "read_tfevents.py", "");
  link("code", "");
  BOOST_TEST(file("code/secret.json").status == 403);
}

BOOST_AUTO_TEST_CASE(a_link_that_is_swapped_brings_no_other_folder_under_a_config) {
  fs::create_directories(outside / "mine");
  link("run", "mine");
  const std::string root = logdir();
  const runboard_pair roots{.name = str(""), .value = str(root)};
  runboard_host host{};
  host.roots = &roots;
  host.root_count = 1;
  const auto confinement = Confinement(host, root).with_only_run(root + "/run");
  fs::remove(logdir() / "run");
  link("run", "");
  BOOST_TEST(confinement.allows(root + "/run/labels.tsv", fs::canonical(outside / "mine") / "labels.tsv"));
  BOOST_TEST(!confinement.allows(root + "/run/secret.json", fs::canonical(outside / "secret.json")));
}

BOOST_AUTO_TEST_CASE(an_event_file_makes_no_run_of_a_folder_that_is_everyones) {
  write_file(outside / kEventFile, losses(0, 1));
  link("shared", "");
  BOOST_TEST(file("shared/secret.json").status == 200);
  fs::permissions(outside.path(), fs::perms::sticky_bit, fs::perm_options::add);
  BOOST_TEST(file("shared/secret.json").status == 403);
}

BOOST_AUTO_TEST_CASE(a_linked_file_must_prove_to_be_a_profile) {
  write_file(outside / "real", trace_of(op("mm", 0, 1)));
  write_file(outside / "plugins/profile/old/h.op_profile.json", "[1]");
  for (const auto* name : {"a.pt.trace.json", "b.xplane.pb", "c.trace", "d.json", "h.overview_page.json"}) {
    link(std::string("plugins/profile/s/") + name, "secret.json");
  }
  link("plugins/profile/old", "plugins/profile/old");
  link("plugins/profile/s/z.json", "real");

  BOOST_TEST(names_in(data("op_stats", "z", "s")) == Strings{"mm"}, kEach);
  BOOST_TEST(ask("op_profile", "h.", "old").body == "[1]");
  BOOST_TEST(ask("overview_page", "h.", "s").status == 403);
  for (const std::string host : {"a", "b", "c."}) {
    BOOST_TEST(get(data_route("trace_viewer", host, "s") + "&download=1").status == 403, host);
    BOOST_TEST(!contains(get(route("about?run=s&host=" + host)).body, "private"));
  }
  BOOST_TEST(get(data_route("trace_viewer", "d", "s")).status == 404);
}

BOOST_AUTO_TEST_CASE(a_config_reaches_into_its_own_linked_run_and_no_other) {
  const auto config = [](const std::string& path) {
    return "embeddings { tensor_name: 'e' metadata_path: '" + path + "' }";
  };
  write_file(outside / kEventFile, losses(0, 1));
  write_file(outside / "labels.tsv", "a\n");
  write_file(outside / "projector_config.pbtxt", config("labels.tsv"));
  write_file(logdir() / "projector_config.pbtxt", config("run/secret.json"));
  link("run", "");
  wait_for("/data/plugin/projector/metadata?run=run&name=e", "a\n");
  BOOST_TEST(get("/data/plugin/projector/metadata?run=.&name=e").status == 403);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
