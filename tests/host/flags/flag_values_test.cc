#include "host/base/environment.h"
#include "host/flags/options.h"
#include "runboard/detail/nearest_name.h"
#include "tests/support/checks.h"

namespace runboard::testing {

BOOST_FIXTURE_TEST_SUITE(flag_values_test, TemporaryDirectory)

using namespace std::chrono_literals;

host::Options options_of(const Strings& arguments) {
  return host::Options(host::read_host_flags(host::gather_settings(host::parse_command_line(arguments), std::nullopt)));
}

std::string fault_in(const Strings& arguments) {
  return thrown_by([&] { options_of(arguments); });
}

BOOST_AUTO_TEST_CASE(defaults_are_tensorboards) {
  const auto options = options_of({"--logdir", "a,b:c"});
  BOOST_TEST(options.roots.at(0).path == "a,b:c");
  BOOST_TEST(options.listen.host.value_or("") == "localhost");
  BOOST_TEST(!options.listen.port.has_value());
  BOOST_TEST((options.reload_interval == 5s));
  BOOST_TEST(options.sample_limits.empty());
}

BOOST_AUTO_TEST_CASE(values_follow_a_space_or_an_equals_sign) {
  const auto options = options_of({"--port=0", "--bind_all", "--path_prefix", "/a/b/", "--reload_interval", "0.25",
                                   "--samples_per_plugin", "scalars=5, images=0", "--logdir=~/runs"});
  BOOST_TEST(options.listen.port.value_or(1) == 0);
  BOOST_TEST(!options.listen.host.has_value());
  BOOST_TEST(options.path_prefix == "/a/b");
  BOOST_TEST((options.reload_interval == 250ms));
  BOOST_TEST(options.sample_limits.at("scalars") == 5U);
  BOOST_TEST(options.roots.at(0).path.starts_with('/'));
  BOOST_TEST(options.roots.at(0).path == host::expand_home("~") + "/runs");
}

BOOST_AUTO_TEST_CASE(a_switch_can_be_turned_off) {
  for (const char* off : {"--nobind_all", "--bind_all=False", "--bind_all=0"}) {
    BOOST_TEST(options_of({"--bind_all", off}).listen.host.has_value(), off);
  }
}

BOOST_AUTO_TEST_CASE(a_switch_leaves_the_command_alone) {
  BOOST_TEST(host::parse_command_line(Strings{"--bind_all", "serve", "--logdir", "plugins"}).words == Strings{"serve"},
             kEach);
}

BOOST_AUTO_TEST_CASE(a_wrong_value_names_the_flag_and_what_it_takes) {
  BOOST_TEST(fault_in({"--port", "70000"}) ==
             "--port cannot be \"70000\": expected a number from 0 to 65535, or default");
  BOOST_TEST(contains(fault_in({"--reload_interval", "-1"}), "not negative"));
  BOOST_TEST(contains(fault_in({"--reload_interval", "1,5"}), "expected a number"));
  BOOST_TEST(contains(fault_in({"--samples_per_plugin", "images"}), "PLUGIN=COUNT"));
  BOOST_TEST(contains(fault_in({"--bind_all", "maybe"}), "true or false"));
  BOOST_TEST(fault_in({"--logdir", "--port", "1"}) == "--logdir needs a value");
}

BOOST_AUTO_TEST_CASE(the_command_line_wins_wherever_the_file_is_named) {
  write_file(path() / "flags", "--port=1\n--logdir=a\n--logdir=b\n--host=example\n--window_title=Filed");
  const auto options = options_of({"--port=2", "--logdir=c", "--bind_all", "--flagfile", path() / "flags"});
  BOOST_TEST(options.listen.port.value_or(0) == 2);
  BOOST_TEST(options.data_location == "c");
  BOOST_TEST(!options.listen.host.has_value());
  BOOST_TEST(options.window_title == "Filed");
}

BOOST_AUTO_TEST_CASE(paths_count_from_the_file_that_has_them) {
  write_file(path() / "outer", "flagfile = team/inner\nlogdir = mine");
  write_file(path() / "team/inner", "logdir = theirs\nlogdir = /fixed");
  BOOST_TEST(options_of({"--flagfile", path() / "outer"}).flags.list("logdir") ==
                 (Strings{path() / "team/theirs", "/fixed", path() / "mine"}),
             kEach);
  write_file(path() / "spec", "logdir_spec = a:runs,b:/fixed");
  BOOST_TEST(options_of({"--flagfile", path() / "spec"}).data_location ==
             "a:" + (path() / "runs").string() + ",b:/fixed");
}

BOOST_AUTO_TEST_CASE(a_bad_flags_file_is_refused_with_its_place) {
  const std::string first = path() / "first";
  const std::string second = path() / "second";
  write_file(first, "--flagfile=second");
  BOOST_TEST(contains(fault_in({"--flagfile", first}), first + ":1: cannot read the flags file " + second));
  write_file(second, "\n--flagfile=./first");
  BOOST_TEST(contains(fault_in({"--flagfile", first}), second + ":2: flags files include each other in a cycle"));
  write_file(second, "\n\n--port=eighty");
  BOOST_TEST(contains(fault_in({"--flagfile", first}), second + ":3: --port cannot be \"eighty\""));
  BOOST_TEST(contains(fault_in({"--flagfile", path()}), "Is a directory"));
  BOOST_TEST(contains(fault_in({"--flagfile", "/dev/zero"}), "over the limit of 1 MiB"));
}

BOOST_AUTO_TEST_CASE(a_slip_finds_its_flag_and_nonsense_finds_none) {
  const Strings names{"logdir", "logdir_spec", "host", "port", "bind_all", "window_title"};
  for (const auto& [typed, meant] : std::map<std::string, std::string>{{"log_dir", "logdir"},
                                                                       {"lodgir", "logdir"},
                                                                       {"bind-all", "bind_all"},
                                                                       {"prot", "port"},
                                                                       {"PORT", "port"},
                                                                       {"title", "window_title"}}) {
    BOOST_TEST(nearest_name(typed, names).value_or("") == meant);
  }
  BOOST_TEST(!nearest_name("frobnicate", names).has_value());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
