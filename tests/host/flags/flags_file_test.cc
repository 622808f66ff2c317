#include "host/flags/flags_file.h"

#include "tests/support/checks.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(flags_file_test)

Strings read(std::string_view text) {
  Strings settings;
  for (const auto& setting : host::parse_flags_file(text, {.layer = host::Layer::kNamedFile, .file = "my.flags"})) {
    settings.push_back(setting.name + (setting.value ? '<' + *setting.value + '>' : ""));
  }
  return settings;
}

std::string fault_in(std::string_view text) {
  return thrown_by([&] { read(text); });
}

BOOST_AUTO_TEST_CASE(every_spelling_gives_the_same_setting) {
  for (const char* line :
       {"--title=My runs", "--title My runs", "title = My runs", "title=My runs", "  -title\tMy runs  ",
        "--title = \"My runs\"", "--title='My runs' # why", "--title=My runs # why", "\xEF\xBB\xBF--title=My runs\r\n",
        "# note\r\r// note\n\n--title My runs\n\n"}) {
    BOOST_TEST(read(line) == Strings{"title<My runs>"}, kEach);
  }
}

BOOST_AUTO_TEST_CASE(values_keep_their_own_punctuation) {
  BOOST_TEST(
      read(
          "--a=run#3\n--b=x=1,y=2\n--c=it's\n--d=C:\\logs\\new\n--e=\n--f\n--g # on\n--h=#fff\n--i=s3://b/k\n--j -1") ==
          (Strings{"a<run#3>", "b<x=1,y=2>", "c<it's>", "d<C:\\logs\\new>", "e<>", "f", "g", "h<#fff>", "i<s3://b/k>",
                   "j<-1>"}),
      kEach);
}

BOOST_AUTO_TEST_CASE(a_hash_or_a_dash_in_a_title_is_kept) {
  BOOST_TEST(read("--a=Run #3 of 5 #why\nb = #fff\n--c=sweep -- final\n--d #on\ne = # none") ==
                 (Strings{"a<Run #3 of 5>", "b<#fff>", "c<sweep -- final>", "d", "e<>"}),
             kEach);
}

BOOST_AUTO_TEST_CASE(any_value_can_be_quoted_and_read_back) {
  for (const std::string value :
       {"", "plain", " padded ", "a # b", "say \"hi\"", "two\r\nlines", "back\\n\\", "a --b", "größe"}) {
    BOOST_TEST(read("--v=" + host::quote_flag_value(value)) == Strings{"v<" + value + '>'}, kEach);
  }
}

BOOST_AUTO_TEST_CASE(a_fault_is_given_with_file_and_line) {
  BOOST_TEST(contains(fault_in("--a=1\r\n\r\n--b=\"open"), "my.flags:3: the quote"));
  BOOST_TEST(contains(fault_in("--a='x' y"), "my.flags:1: y follows the closing quote"));
  BOOST_TEST(contains(fault_in("--logdir runs --port 80"), "put one flag on each line"));
  BOOST_TEST(contains(fault_in("--logdir runs \\"), "put one flag on each line"));
  BOOST_TEST(contains(fault_in("--title=\u201CMy runs\u201D"), "curly quotes"));
  BOOST_TEST(contains(fault_in("= 3"), "expected --name=value"));
  BOOST_TEST(contains(fault_in({"-\0-\0", 4}), "my.flags:1: this is not text"));
  BOOST_TEST(contains(fault_in("\xFF\xFE\xDC\xDC"), "my.flags: the file begins as UTF-16"));
}

BOOST_AUTO_TEST_CASE(a_file_from_powershell_is_read) {
  BOOST_TEST(read(as_utf16(u"--title=Größe 🙂\r\n--port 0\r\n")) == (Strings{"title<Größe 🙂>", "port<0>"}), kEach);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
