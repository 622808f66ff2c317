// What a stranger can do with only the installed tree, after it has been moved.
#include "tests/support/board.h"

namespace runboard::testing {
namespace install_test {

namespace fs = std::filesystem;

std::string must_run(Strings command) {
  const auto outcome = run_command(std::move(command));
  BOOST_TEST_REQUIRE(outcome.code == 0, outcome.output << outcome.errors);
  return outcome.output;
}

struct Installation {
  Installation() {
    must_run({"cmake", "--install", RUNBOARD_BUILD_DIR, "--prefix", scratch / "first"});
    fs::rename(scratch / "first", prefix);
  }

  // Returns the flag that loads it.
  [[nodiscard]] std::string build(const fs::path& project, const std::string& option = "-Wno-dev") const {
    must_run({"cmake", "-G", "Ninja", "-S", project, "-B", scratch / "build", "-DCMAKE_PREFIX_PATH=" + prefix.string(),
              option, std::string("-DRUNBOARD_SANITIZER=") + RUNBOARD_SANITIZER});
    must_run({"cmake", "--build", scratch / "build", "--parallel", "1"});
    return "--plugin_dir=" + (scratch / "build").string();
  }

  TemporaryDirectory scratch;
  fs::path prefix = scratch / "moved here";
  std::string program = prefix / "bin/runboard";
  fs::path examples = prefix / "share/doc/runboard/examples";
};

}  // namespace install_test

BOOST_FIXTURE_TEST_SUITE(install_test, Installation)

BOOST_AUTO_TEST_CASE(it_does_the_main_job_with_nothing_from_the_checkout) {
  Board board({.program = {program}});
  board.append("run", losses(0, 3));
  board.wait_for_steps("run", {0, 1, 2});
  BOOST_TEST(board.get("/static/shell.js").status == 200);
  BOOST_TEST(!contains(read_file("/proc/" + std::to_string(board.process().id()) + "/maps"), RUNBOARD_BUILD_DIR));
  BOOST_TEST(run_command({"grep", "--recursive", "--files-with-matches", "--fixed-strings", RUNBOARD_SOURCE_DIR,
                          prefix / "lib/cmake", prefix / "lib/pkgconfig"})
                 .output == "");
}

BOOST_AUTO_TEST_CASE(the_deb_does_the_main_job,
                     *boost::unit_test::precondition([](auto) { return RUNBOARD_USES_SYSTEM_LIBRARIES != 0; })) {
  const std::string deb(trim(must_run({source_path("scripts/deb.sh"), RUNBOARD_BUILD_DIR, scratch / "packages"})));
  BOOST_TEST(contains(must_run({"dpkg-deb", "--field", deb, "Depends"}), "libprotobuf"));
  must_run({"dpkg-deb", "--extract", deb, scratch.path()});
  Board board({.program = {scratch / "usr/bin/runboard"}});
  board.append("run", losses(0, 3));
  board.wait_for_steps("run", {0, 1, 2});
}

BOOST_AUTO_TEST_CASE(a_new_project_builds_passes_its_test_and_loads) {
  must_run({"env", "--chdir", scratch.path(), program, "plugins", "new", "loss_radar"});
  const auto flag = build(scratch / "loss_radar");
  BOOST_TEST(contains(must_run({"ctest", "--test-dir", scratch / "build", "--output-on-failure", "--no-tests=error"}),
                      "100% tests passed"));
  const Board board({.flags = {flag}, .program = {program}});
  BOOST_TEST(board.get("/data/plugin/loss_radar/static/index.js").status == 200);
  BOOST_TEST(must_run({"nm", "--dynamic", "--defined-only", "--format=just-symbols",
                       scratch / "build/loss_radar.so"}) == "runboard_plugin_entry\n");
}

BOOST_AUTO_TEST_CASE(the_examples_in_cpp_and_c_greet_alike) {
  for (const std::string name : {"hello", "hello_c"}) {
    fs::remove_all(scratch / "build");
    const Board board({.flags = {build(examples / name), "--" + name + R"(_greeting=Say "hi")"}, .program = {program}});
    board.append("run", losses(0, 1));
    board.wait_for_steps("run", {0});
    const auto answer = board.json("/data/plugin/" + name + "/greeting");
    BOOST_TEST(answer["greeting"].text() == R"(Say "hi")");
    BOOST_TEST(answer["runs"].integer() == 1);
  }
}

BOOST_AUTO_TEST_CASE(pkg_config_is_enough_to_build_a_plugin) {
  fs::rename(prefix, scratch / "plain");  // A shell would split the flags at the space.
  const std::string command =
      "${CC:-cc} -std=c99 -pedantic -Werror -shared plain/share/doc/runboard/examples/hello_c/*.c -o hello_c.so "
      "$(pkg-config --cflags --libs runboard)";
  must_run({"env", "--chdir", scratch.path(), "PKG_CONFIG_PATH=" + (scratch / "plain/lib/pkgconfig").string(), "sh",
            "-c", command});
  const Board board({.flags = {"--plugin_dir", scratch.path()}, .program = {scratch / "plain/bin/runboard"}});
  BOOST_TEST(board.json("/data/plugin/hello_c/greeting")["runs"].integer() == 0);
}

BOOST_AUTO_TEST_CASE(a_bundled_plugin_builds_alone) {
  fs::copy(source_path("plugins/scalars"), scratch / "scalars", fs::copy_options::recursive);
  fs::remove(prefix / "lib/runboard/plugins/scalars.so");
  const auto flag =
      build(scratch / "scalars", "-DRUNBOARD_ESBUILD=" + source_path("node_modules/.bin/esbuild").string());
  const Board board({.flags = {flag}, .program = {program}});
  board.append("run", losses(0, 3));
  board.wait_for_steps("run", {0, 1, 2});
  BOOST_TEST(contains(board.get("/data/plugin/scalars/static/index.js").body, "mount"));
}

BOOST_AUTO_TEST_CASE(a_plugin_can_use_our_schemas) {
  const auto flag = build(source_path("tests/package/uses_proto"));
  const Board board({.flags = {flag}, .program = {program}});
  BOOST_TEST(board.call({.method = "POST", .target = "/data/plugin/uses_proto/step", .body = event("step: 42")}).body ==
             "42");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
