#include "host/flags/log_roots.h"

#include "tests/support/checks.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(log_roots_test)

Strings shown(const std::vector<host::LogRoot>& roots) {
  Strings texts;
  for (const auto& root : roots) texts.push_back(root.own_name + ' ' + root.prefix + "* " + root.path);
  return texts;
}

BOOST_AUTO_TEST_CASE(one_logdir_adds_nothing_to_names_even_if_given_twice) {
  BOOST_TEST(shown(host::roots_of_logdirs(Strings{"/data/runs", "/data/./runs/"})) == Strings{". * /data/runs"}, kEach);
}

BOOST_AUTO_TEST_CASE(several_are_told_apart_by_as_little_as_will_do) {
  BOOST_TEST(
      shown(host::roots_of_logdirs(Strings{"/x/ann/logs", "/x/bob/logs/", "/x/base"})) ==
          (Strings{"ann/logs ann/logs/* /x/ann/logs", "bob/logs bob/logs/* /x/bob/logs/", "base base/* /x/base"}),
      kEach);
}

BOOST_AUTO_TEST_CASE(a_specification_names_runs_as_tensorboard_does) {
  BOOST_TEST(shown(host::roots_of_spec("old:/a,/b:c,s3://bucket/d,new:s3://e")) ==
                 (Strings{"old/. old/* /a", ". * /b:c", ". * s3://bucket/d", "new/. new/* s3://e"}),
             kEach);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
