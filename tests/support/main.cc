#define BOOST_TEST_MODULE runboard
#include <boost/test/unit_test.hpp>
