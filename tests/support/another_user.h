// Lets a test that runs as root open its connections as somebody else.
#pragma once

#include <unistd.h>

#include <boost/test/unit_test.hpp>

namespace runboard::testing {

inline constexpr uid_t kAnotherUser = 65534;

inline boost::test_tools::assertion_result runs_as_root(boost::unit_test::test_unit_id /*test*/) {
  return ::geteuid() == 0;
}

class AsAnotherUser {
 public:
  AsAnotherUser() { BOOST_TEST_REQUIRE(::seteuid(kAnotherUser) == 0); }
  AsAnotherUser(const AsAnotherUser&) = delete;
  AsAnotherUser& operator=(const AsAnotherUser&) = delete;
  ~AsAnotherUser() {
    if (::seteuid(0) != 0) std::abort();
  }
};

}  // namespace runboard::testing
