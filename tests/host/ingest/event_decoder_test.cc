#include "host/ingest/event_decoder.h"

#include <cmath>
#include <filesystem>
#include <random>

#include "host/ingest/tensor_conversion.h"
#include "runboard/event_writer.h"
#include "runboard/proto/event.pb.h"
#include "runboard/record_reader.h"
#include "tests/support/checks.h"
#include "tests/support/events.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(event_decoder_test)

std::optional<double> number_in(const std::string& tensor_text) {
  const auto payload = event("summary { values { tensor { " + tensor_text + " } } }");
  host::DecodedEvent decoded;
  BOOST_TEST_REQUIRE(decode_event(payload, decoded));
  return host::decode_single_number(decoded.values.at(0).tensor);
}

void check_value(const host::DecodedValue& decoded, const proto::Value& parsed) {
  BOOST_TEST(decoded.tag == parsed.tag());
  BOOST_TEST(decoded.plugin == parsed.metadata().plugin().name());
  BOOST_TEST(decoded.simple_value == parsed.simple_value());
  BOOST_TEST((decoded.form == host::Form::kHistogram) == parsed.has_histogram());
  BOOST_TEST((decoded.form == host::Form::kImage) == parsed.has_image());
  BOOST_TEST((decoded.form == host::Form::kAudio) == parsed.has_audio());
  if (const auto number = host::decode_single_number(decoded.tensor)) {
    BOOST_TEST(host::to_tensor(parsed).numbers() == std::vector{*number}, kEach);
  }
}

BOOST_AUTO_TEST_CASE(every_type_of_number_is_read_from_lists_and_from_bytes) {
  const std::vector<std::pair<std::string, double>> cases{
      {"dtype: 1 float_val: 0.5", 0.5},
      {R"(dtype: 1 tensor_content: '\000\000\200\077')", 1},
      {"dtype: 2 double_val: 0.1", 0.1},
      {"dtype: 3 int_val: -7", -7},
      {"dtype: 4 int_val: 200", 200},
      {"dtype: 5 int_val: -300", -300},
      {R"(dtype: 6 tensor_content: '\377')", -1},
      {"dtype: 9 int64_val: -9007199254740992", -9007199254740992.0},
      {"dtype: 10 bool_val: true", 1},
      {"dtype: 14 half_val: 0xC020", -2.5},
      {"dtype: 17 int_val: 65535", 65535},
      {"dtype: 19 half_val: 0x3E00", 1.5},
      {"dtype: 19 half_val: 1", 0x1p-24},
      {R"(dtype: 19 tensor_content: '\000\374')", -INFINITY},
      {"dtype: 22 uint32_val: 4294967295", 4294967295.0},
      {"dtype: 23 uint64_val: 9223372036854775808", 0x1p63},
      {"dtype: 1 tensor_shape { dim { size: 1 } dim { size: 1 } } float_val: 3", 3},
      {"dtype: 1", 0},
  };
  for (const auto& [text, expected] : cases) BOOST_TEST(number_in(text).value_or(NAN) == expected, text);
}

BOOST_AUTO_TEST_CASE(what_is_not_one_real_number_gives_none) {
  for (const char* text :
       {"dtype: 7 string_val: '1'", "dtype: 8", "dtype: 1 tensor_shape { dim { size: 2 } } float_val: [1, 2]",
        "dtype: 1 tensor_shape { dim { size: 0 } }", "dtype: 2 tensor_content: 'abcd'"}) {
    BOOST_TEST(!number_in(text).has_value(), text);
  }
}

BOOST_AUTO_TEST_CASE(lists_need_not_be_packed) {
  BOOST_TEST(host::decode_single_number(wire::double_field(6, 0.25) + wire::integer_field(1, 2)).value_or(0) == 0.25);
}

BOOST_AUTO_TEST_CASE(it_agrees_with_protobuf_on_what_real_frameworks_wrote) {
  std::size_t values = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("tests/fixtures/logs"))) {
    if (!entry.is_regular_file()) continue;
    const File file(entry.path());
    RecordReader reader(file, 0, file.stamp().size);
    while (const auto found = reader.next()) {
      host::DecodedEvent decoded;
      proto::Event parsed;
      BOOST_TEST_REQUIRE(decode_event(found->payload, decoded));
      BOOST_TEST_REQUIRE(parsed.ParseFromString(std::string(found->payload)));
      BOOST_TEST(decoded.step == parsed.step());
      BOOST_TEST(decoded.wall_time == parsed.wall_time());
      BOOST_TEST(decoded.is_start == (parsed.session_log().status() == 1));
      for (std::size_t index = 0; const auto& value : parsed.summary().values())
        check_value(decoded.values.at(index++), value);
      values += decoded.values.size();
    }
  }
  BOOST_TEST(values > 200U);
}

BOOST_AUTO_TEST_CASE(it_survives_mutated_events_and_agrees_where_both_take_them) {
  const auto original = event(
      "wall_time: 5 step: 300 summary { values { tag: 'a' tensor { dtype: 1 float_val: 1 } metadata { plugin { name: "
      "'p' "
      "} } } }");
  std::mt19937 random(1);
  int agreed = 0;
  for (int round = 0; round < 5000; ++round) {
    auto bytes = original;
    bytes[random() % bytes.size()] = static_cast<char>(random());
    host::DecodedEvent decoded;
    proto::Event parsed;
    if (!decode_event(bytes, decoded) || !parsed.ParseFromString(bytes)) continue;
    BOOST_TEST(decoded.step == parsed.step());
    ++agreed;
  }
  BOOST_TEST(agreed > 1000);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
