// The SDK's plain functions.
#include <cmath>
#include <random>

#include "runboard/detail/crc32c.h"
#include "runboard/detail/id_ranges.h"
#include "runboard/json.h"
#include "runboard/json_reader.h"
#include "runboard/markdown.h"
#include "tests/support/checks.h"
#include "tests/support/json.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(formats_test)

BOOST_AUTO_TEST_CASE(both_checksums_give_the_published_check_value_and_agree) {
  BOOST_TEST(crc32c_portable("123456789") == 0xE3069283U);
  BOOST_TEST(crc32c("123456789") == 0xE3069283U);
  std::mt19937 random(1);
  for (std::string bytes; bytes.size() < 300; bytes += static_cast<char>(random())) {
    BOOST_TEST(crc32c(bytes) == crc32c_portable(bytes));
  }
}

BOOST_AUTO_TEST_CASE(json_nests_and_spells_what_it_has_no_number_for) {
  Json json;
  json.object([&] {
    json.field("n", std::vector<double>{1, -0.0, 0.1, std::nan(""), -HUGE_VAL})
        .field("none", std::optional<int>())
        .field("on", true);
    json.key("empty").object([] {}).field("text", "a\"\\\n");
  });
  BOOST_TEST(json.text() ==
             R"({"n":[1.0,-0.0,0.1,"NaN","-Infinity"],"none":null,"on":true,"empty":{},"text":"a\"\\\u000A"})");
}

BOOST_AUTO_TEST_CASE(any_bytes_make_valid_json_and_text_is_kept) {
  const auto round_trip = [](std::string_view text) { return Parsed(Json().value(text).text()).text(); };
  BOOST_TEST(round_trip("größe 实验 📉") == "größe 实验 📉");
  BOOST_TEST(round_trip("a\xC0\xAF\xED\xA0\x80z") == "a\uFFFD\uFFFD\uFFFD\uFFFD\uFFFDz");
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string bytes(random() % 6, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random() | (random() % 4 == 0 ? 0U : 0x80U));
    BOOST_TEST(round_trip(bytes).size() >= bytes.size());
  }
}

BOOST_AUTO_TEST_CASE(id_ranges_are_short_and_read_back) {
  BOOST_TEST(format_id_ranges({9, 0, 1, 2, 2, 5}) == "0-2,5,9");
  BOOST_TEST(format_id_ranges({}).empty());
  const auto ranges = IdRanges::parse("20,0-10,2-3").value_or(IdRanges());
  for (const unsigned id : {0, 7, 10, 20}) BOOST_TEST(ranges.contains(id));
  for (const unsigned id : {11, 21}) BOOST_TEST(!ranges.contains(id));
  for (const char* text : {"3-1", "-1", "a", "1-"}) BOOST_TEST(!IdRanges::parse(text).has_value(), text);
}

BOOST_AUTO_TEST_CASE(markdown_is_rendered_with_tables) {
  BOOST_TEST(markdown_to_safe_html("Mean **loss**, in `nats`") ==
             "<p>Mean <strong>loss</strong>, in <code>nats</code></p>");
  BOOST_TEST(contains(markdown_to_safe_html("| a |\n| - |\n| 1 |"), "<td>1</td>"));
}

BOOST_AUTO_TEST_CASE(markup_in_markdown_stays_text) {
  BOOST_TEST(markdown_to_safe_html("the <unk> token") == "<p>the &lt;unk&gt; token</p>");
  BOOST_TEST(contains(markdown_to_safe_html("<script>alert(1)</script>"), "<p>&lt;script&gt;alert(1)&lt;/script&gt;"));
  BOOST_TEST(markdown_to_safe_html("[x](JavaScript:alert(1))") == R"(<p><a href="">x</a></p>)");
  BOOST_TEST(!contains(markdown_to_safe_html(R"([x](http://a "b\" onclick=\"c"))"), R"(" onclick=")"));
}

BOOST_AUTO_TEST_CASE(any_json_number_is_read_exactly) {
  const auto document =
      json::parse("[0." + std::string(400, '0') + "1, 0e100, 0.1, 9007199254740993, -7, NaN, -Infinity]");
  const auto numbers = json::items(document);
  BOOST_TEST_REQUIRE(numbers.size() == 7U);
  BOOST_TEST(numbers[0].GetDouble() + numbers[1].GetDouble() == 0);
  BOOST_TEST(numbers[2].GetDouble() == 0.1);
  BOOST_TEST(numbers[3].GetInt64() == 9007199254740993);
  BOOST_TEST(numbers[4].GetInt() == -7);
  BOOST_TEST(std::isnan(numbers[5].GetDouble()));
  BOOST_TEST(numbers[6].GetDouble() == -HUGE_VAL);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
