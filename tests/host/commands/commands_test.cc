// What the program does other than serve.
#include <regex>

#include "tests/support/plugin_folder.h"

namespace runboard::testing {

BOOST_FIXTURE_TEST_SUITE(commands_test, PluginFolder)

namespace fs = std::filesystem;

std::string without_comments(const std::string& flags) { return std::regex_replace(flags, std::regex(" +# .*"), ""); }

BOOST_AUTO_TEST_CASE(plugins_list_gives_each_module_with_its_state_and_the_reason) {
  drop("sound");
  drop("newer_major", "future.so");
  write_file(folder / "logs" / kEventFile, losses(0, 1));
  const auto listing =
      run_host({"plugins", "list", flag(), with_exerciser(), "--exerciser_decline", "--logdir", folder / "logs"});
  BOOST_TEST(listing.code == 0);
  BOOST_TEST(contains(
      listing.output,
      "faulty: no data\n  reason   no run has summaries for faulty\n  version  1\n  ABI      1.1\n  path     " +
          (folder / "faulty.so").string() +
          "\n  flags    --faulty_word\n  routes   GET /data/plugin/faulty/second\n           GET "
          "/data/plugin/faulty/word\n"));
  BOOST_TEST(contains(listing.output, "future: refused\n  reason   it was built for plugin ABI 2.3"));
  BOOST_TEST(contains(listing.output, "exerciser: declined\n  reason   it was told to stay out"));
  BOOST_TEST(contains(listing.output, "scalars: active"));
  BOOST_TEST(contains(run_host({"plugins", "list"}).output, "scalars: no data"));
}

BOOST_AUTO_TEST_CASE(plugins_new_refuses_a_bad_name_and_overwrites_nothing) {
  const auto make = [&](const char* name) {
    return run_command({"env", "--chdir", folder.path(), host_program(), "plugins", "new", name});
  };
  write_file(folder / "taken/notes", "mine");
  BOOST_TEST(contains(make("taken").errors, "exists already"));
  BOOST_TEST(contains(make("../up").errors, "cannot name a plugin"));
  BOOST_TEST(contains(make("test").errors, "try my_test"));
  BOOST_TEST(std::distance(fs::recursive_directory_iterator(folder.path()), {}) == 2);
}

BOOST_AUTO_TEST_CASE(print_flags_tells_where_each_value_came_from_and_reads_back) {
  write_file(folder / "runboard/flags", "window_title = \"A # \\\"B\\\"\"\nport = 7\nexerciser_path = mine");
  write_file(folder / "team", "--port 8\n--exerciser_count 5");
  const auto printed =
      run_host({"--print_flags", with_exerciser(), "--logdir=relative", "--bind_all", "--flagfile", folder / "team"},
               {"XDG_CONFIG_HOME=" + folder.path().string()});
  const auto text = std::regex_replace(printed.output, std::regex(" +"), " ");
  BOOST_TEST(printed.code == 0);
  BOOST_TEST(contains(text, "--port=8 # " + (folder / "team").string() + ":1\n"));
  BOOST_TEST(contains(text, R"(--window_title="A # \"B\"" # )" + (folder / "runboard/flags").string() + ":1\n"));
  BOOST_TEST(contains(text, "--logdir=" + (fs::current_path() / "relative").string() + " # command line\n"));
  BOOST_TEST(contains(text, "--reload_interval=5 # default\n"));
  BOOST_TEST(contains(text, "--exerciser_path=" + (folder / "runboard/mine").string()));

  write_file(folder / "elsewhere/saved", printed.output);
  BOOST_TEST(without_comments(run_host({"--print_flags", "--flagfile", folder / "elsewhere/saved"}).output) ==
             without_comments(printed.output));
}

BOOST_AUTO_TEST_CASE(an_unknown_flag_in_a_file_is_given_with_line_and_nearest_name) {
  write_file(folder / "flags", "# mine\r\nexerciser_cont = 2\r\n");
  const auto outcome = run_host({with_exerciser(), "--flagfile", folder / "flags"});
  BOOST_TEST(outcome.code == 2);
  BOOST_TEST(contains(outcome.errors, (folder / "flags").string() +
                                          ":2: unknown flag --exerciser_cont; did you mean --exerciser_count?"));
}

BOOST_AUTO_TEST_CASE(the_example_flags_file_is_valid) {
  const auto outcome = run_host({"--print_flags", "--flagfile", source_path("examples/runboard.flags")});
  BOOST_TEST(outcome.errors == "");
  BOOST_TEST(contains(outcome.output, "--window_title=\"Language models\""));
}

BOOST_AUTO_TEST_CASE(bash_completes_commands_and_the_flags_of_plugins) {
  write_file(folder / "script", run_host({"completion", "bash", with_exerciser()}).output);
  const auto completed = [&](const std::string& line) {
    const auto script = "source \"$0\"; COMP_WORDS=(runboard " + line +
                        "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _runboard; printf %s \"${COMPREPLY[*]}\"";
    return run_command({"bash", "-c", script, folder / "script"}).output;
  };
  BOOST_TEST(completed("ex") == "export");
  BOOST_TEST(completed("plugins ''") == "list new");
  BOOST_TEST(completed("--logd") == "--logdir --logdir_spec");
  BOOST_TEST(completed("--exerciser_cou") == "--exerciser_count");
  BOOST_TEST(completed("runs --wh") == "--where");
  BOOST_TEST(completed("export --wh") == "");
  BOOST_TEST(completed("runs --logdir ''") == "");
  BOOST_TEST(contains(run_host({"completion", "csh"}).errors, "bash, zsh or fish"));
}

BOOST_AUTO_TEST_CASE(open_gives_the_browser_the_address_and_keeps_a_token_out_of_its_arguments) {
  write_file(folder / "browser", "#!/bin/sh\nprintf %s \"$1\" >\"$0.part\" && mv \"$0.part\" \"$0.asked\"\n");
  fs::permissions(folder / "browser", fs::perms::owner_all);
  const Strings environment{"BROWSER=" + (folder / "browser").string()};
  const auto asked = [&] {
    wait_until("the browser", [&] { return fs::exists(folder / "browser.asked"); });
    auto address = read_file(folder / "browser.asked");
    fs::remove(folder / "browser.asked");
    return address;
  };
  const Board open({.flags = {"--open", "--path_prefix=/board"}, .environment = environment});
  BOOST_TEST(asked().ends_with(':' + std::to_string(open.port()) + "/board/"));

  write_file(folder / "token", "a\"secret");
  const Board guarded({.flags = {"--open", "--auth_token_file", folder / "token"}, .environment = environment});
  const fs::path page = asked().substr(std::string_view("file://").size());
  BOOST_TEST(contains(read_file(page), std::to_string(guarded.port()) + "/?token=a%22secret\">"));
  BOOST_TEST((fs::status(page).permissions() == (fs::perms::owner_read | fs::perms::owner_write)));

  Board without({.flags = {"--open"}, .environment = {"BROWSER=/nowhere"}});
  wait_until("a warning",
             [&] { return contains(without.process().errors(), "was not opened: cannot start /nowhere"); });
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
