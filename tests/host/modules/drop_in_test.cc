// Where modules are found, and what happens when they come and go under a running host.
#include "tests/support/plugin_folder.h"

namespace runboard::testing {

BOOST_FIXTURE_TEST_SUITE(drop_in_test, PluginFolder)

namespace fs = std::filesystem;

BOOST_AUTO_TEST_CASE(the_first_of_a_name_wins_with_a_note) {
  const TemporaryDirectory listed_in_variable;
  const TemporaryDirectory data_home;
  const auto in_home = data_home / "runboard/plugins/any_name.so";
  const Strings environment{"RUNBOARD_PLUGIN_PATH=/no/such/folder:" + listed_in_variable.path().string(),
                            "XDG_DATA_HOME=" + data_home.path().string()};
  const auto word = [&] { return Board({.flags = {flag()}, .environment = environment}).get(kWordRoute).body; };

  write_module(in_home, bytes_of("sound"));
  BOOST_TEST(word() == "v1");
  write_module(listed_in_variable / "faulty.so", bytes_of("second_version"));
  BOOST_TEST(word() == "v2");
  drop("sound");
  Board board({.flags = {flag()}, .environment = environment});
  BOOST_TEST(board.get(kWordRoute).body == "v1");
  BOOST_TEST(contains(board.process().errors(), in_home.string() + " is not used: the name \"faulty\" is taken by " +
                                                    (folder / "faulty.so").string()));
}

BOOST_AUTO_TEST_CASE(a_drop_in_can_take_the_place_of_a_bundled_plugin) {
  write_module(folder / "mine.so", read_file(build_path("lib/runboard/plugins/scalars.so")));
  const Board board({.flags = {flag()}});
  BOOST_TEST(listed(board, "mine.so")["state"].text() == "no data");
  BOOST_TEST(contains(board.get("/data/modules").body, R"("state":"shadowed")"));
}

BOOST_AUTO_TEST_CASE(the_logdir_and_the_working_directory_are_never_searched) {
  drop("sound");
  write_module(folder / "plugins/faulty.so", bytes_of("sound"));
  Board board({.logdir = folder.path(),
               .environment = {"RUNBOARD_PLUGIN_PATH=:.:plugins", "XDG_DATA_HOME=.", "HOME=/no/such/home"},
               .program = {"env", "--chdir", folder.path(), host_program()}});
  BOOST_TEST(board.get(kWordRoute).status == 404);
  BOOST_TEST(contains(board.process().errors(), "plugins in RUNBOARD_PLUGIN_PATH is ignored"));
}

BOOST_AUTO_TEST_CASE(a_module_copied_in_is_loaded_and_open_pages_hear_of_it) {
  const Board board({.flags = {flag()}});
  board.wait_until_loaded();
  const auto before = board.json("/data/changes");
  Client page(board.port());
  page.send({.target = "/data/changes?instance=" + before["instance"].text() +
                       "&since=" + std::to_string(before["version"].integer())});
  drop("sound");
  BOOST_TEST(Parsed(page.receive().body)["plugins"].text() != before["plugins"].text());
  BOOST_TEST(board.get(kWordRoute).body == "v1");
}

BOOST_AUTO_TEST_CASE(a_refused_module_is_tried_again_when_it_changes_and_forgotten_when_it_goes) {
  const Board board({.flags = {flag()}});
  const auto whole = bytes_of("sound");
  write_module(folder / "faulty.so", whole.substr(0, 5000));
  drop("crashes", "bad.so");
  board.wait_for("/data/modules", "half copied");
  board.wait_for("/data/modules", "crashed while loading");
  append_file(folder / "faulty.so", whole.substr(5000));
  fs::remove(folder / "bad.so");
  board.wait_for(kWordRoute, "v1");
  BOOST_TEST(contains(board.wait_for("/data/changes", R"("problems":[])").body, "problems"));
}

BOOST_AUTO_TEST_CASE(copying_over_a_loaded_module_does_no_harm) {
  drop("sound");
  Board board({.flags = {flag()}});
  write_module(folder / "faulty.so", "");
  BOOST_TEST(board.get(kWordRoute).body == "v1");
  drop("second_version");
  wait_until("the note",
             [&] { return bool(contains(board.process().errors(), "restart runboard to use the new version")); });
  BOOST_TEST(board.get(kWordRoute).body == "v1");
  BOOST_TEST(board.process().stop() == 0);
}

BOOST_AUTO_TEST_CASE(a_module_may_keep_its_library_beside_it) {
  drop("needs_library");
  drop("libcompanion", "libcompanion.so");
  Board board({.flags = {flag()}});
  BOOST_TEST(board.get(kWordRoute).body == "v1");
  BOOST_TEST(contains(board.process().errors(), "it is loaded in place"));
}

BOOST_AUTO_TEST_CASE(the_flags_files_are_read_again_for_a_latecomer) {
  write_file(folder / "flags", "");
  const Board board({.flags = {flag(), "--flagfile", folder / "flags"}});
  write_file(folder / "flags", "\nfaulty_word = \"unclosed");
  drop("sound");
  board.wait_for("/data/modules", "flags:2: the quote");
  write_file(folder / "flags", "faulty_word = added later");
  drop("sound");
  BOOST_TEST(board.wait_for(kWordRoute, "added").body == "added later");
}

BOOST_AUTO_TEST_CASE(a_piped_flags_file_still_counts_for_a_latecomer) {
  const Board board(
      {.flags = {flag()},
       .program = {"bash", "-c", R"(exec "$0" "$@" --flagfile <(echo --window_title=Piped))", host_program()}});
  drop("sound");
  BOOST_TEST(board.wait_for(kWordRoute, "v1").status == 200);
  BOOST_TEST(contains(board.get("/data/environment").body, "Piped"));
}

BOOST_AUTO_TEST_CASE(disabling_a_name_that_no_plugin_has_gets_the_nearest) {
  BOOST_TEST(contains(run_host({"plugins", "list", "--disable_plugin=scalar"}).errors, "did you mean scalars?"));
}

BOOST_AUTO_TEST_CASE(a_copy_that_clashes_with_a_plugin_of_its_name_is_only_shadowed) {
  drop("sound", "a.so");
  drop("clashes_in_protobuf");
  BOOST_TEST(listed(Board({.flags = {flag()}}))["state"].text() == "shadowed");
}

BOOST_AUTO_TEST_CASE(a_disabled_plugin_is_not_run_and_its_flags_only_warn) {
  drop("crashes", "libcrashes.so");
  drop("sound", "any_name.so");
  Board board({.flags = {flag(), "--disable_plugin=scalars", "--disable_plugin=crashes", "--disable_plugin=faulty",
                         "--faulty_word=x", "--crashes_how=hard"}});
  BOOST_TEST(board.get("/data/plugins_listing").body.find(R"("scalars")") == std::string::npos);
  BOOST_TEST(contains(board.get(kWordRoute).body, "--disable_plugin"));
  BOOST_TEST(listed(board, "libcrashes.so")["state"].text() == "disabled");
  BOOST_TEST(contains(board.process().errors(),
                      "--faulty_word is ignored: it belongs to the plugin faulty, which is disabled"));
  BOOST_TEST(contains(board.process().errors(), "--crashes_how is ignored"));
}

BOOST_AUTO_TEST_CASE(a_flag_of_a_refused_plugin_only_warns_but_a_slip_is_still_an_error) {
  drop("newer_major");
  write_file(folder / "flags", "--faulty_word=x\n--unguessable=1");
  Board board({.flags = {flag(), "--flagfile", folder / "flags"}});
  BOOST_TEST(contains(board.process().errors(),
                      "flags:1: --faulty_word is ignored: it belongs to the plugin faulty, which is refused"));
  BOOST_TEST(contains(board.process().errors(), "flags:2: --unguessable is ignored: it may belong to"));
  BOOST_TEST(run_host({flag(), "--lodgir=x"}).code == 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
