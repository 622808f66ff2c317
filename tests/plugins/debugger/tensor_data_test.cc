#include <png.h>

#include <limits>
#include <numeric>
#include <random>

#include "tests/plugins/debugger/debugger_board.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(tensor_data_test)

constexpr float kInfinity = std::numeric_limits<float>::infinity();

TensorEvent counting(const Steps& shape) {
  std::vector<std::int32_t> numbers(
      static_cast<std::size_t>(std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies())));
  std::iota(numbers.begin(), numbers.end(), 0);
  return {.dtype = RUNBOARD_INT32, .shape = shape, .content = content_of(numbers)};
}

// Its pixels in hexadecimal, with a bar after each row.
std::string pixels_of(const std::string& base64) {
  const TemporaryDirectory folder;
  write_file(folder / "text", base64);
  const auto png = run_command({"base64", "-d", folder / "text"}).output;
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  BOOST_TEST_REQUIRE(png_image_begin_read_from_memory(&image, png.data(), png.size()));
  std::vector<unsigned char> bytes(PNG_IMAGE_SIZE(image));
  BOOST_TEST_REQUIRE(png_image_finish_read(&image, nullptr, bytes.data(), 0, nullptr));
  std::string text;
  for (std::size_t count = 1; const auto byte : bytes) {
    append_hex(text, byte);
    if (count % 3 == 0) text += count % (std::size_t{3} * image.width) == 0 ? '|' : ' ';
    ++count;
  }
  return text;
}

BOOST_FIXTURE_TEST_CASE(random_slices_agree_with_pythons, DebuggerBoard) {
  send({counting({4, 5})});
  std::mt19937 random(5);
  const auto bound = [&] { return random() % 3 == 0 ? "" : std::to_string(static_cast<int>(random() % 15) - 7); };
  const auto range = [&] {
    return bound() + ':' + bound() + ':' + Strings{"", "1", "2", "-1", "-3", "9"}[random() % 6];
  };
  std::string program = "m = [[5 * r + c for c in range(5)] for r in range(4)]\n";
  std::string ours;
  for (int round = 0; round < 200; ++round) {
    const auto rows = range();
    const auto columns = round % 4 == 0 ? std::to_string((round % 10) - 5) : range();
    program.append("print(str([[row[")
        .append(columns)
        .append("] for row in m[")
        .append(rows)
        .append("]]]).replace(' ', ''))\n");
    const auto body = data("a", {{"slicing", std::string("[").append(rows).append(", ").append(columns).append("]")}});
    ours += body.substr(0, body.rfind(',')).substr(body.find('[')) + '\n';
  }
  BOOST_TEST(ours == run_command({"python3", "-c", program}).output);
}

BOOST_FIXTURE_TEST_CASE(faulty_slices_are_errors_and_never_values, DebuggerBoard) {
  send({counting({2, 3})});
  for (const auto& [slicing, type] : Headers{{"[2]", "IndexError"},
                                             {"[0,-4]", "IndexError"},
                                             {"[0,0,0]", "IndexError"},
                                             {"[99999999999999999999]", "IndexError"},
                                             {"[::0]", "ValueError"},
                                             {"(0)", "ValueError"},
                                             {"[]", "ValueError"},
                                             {"[0,]", "ValueError"},
                                             {"[...]", "ValueError"},
                                             {"[1.5]", "ValueError"},
                                             {"[", "ValueError"}}) {
    const auto answer = get(route("tensor_data", {{"watch_key", "a:0:DebugIdentity"}, {"slicing", slicing}}));
    BOOST_TEST(answer.status == 500);
    BOOST_TEST(Parsed(answer.body)["error"]["type"].text() == type, slicing);
  }
  BOOST_TEST(data("a", {{"slicing", "[-99999999999999999999::99999999999999999999]"}}) == as_data("[[[0,1,2]]]"));
  BOOST_TEST(get(route("tensor_data", {{"watch_key", "b:0:DebugIdentity"}})).status == 404);
}

BOOST_FIXTURE_TEST_CASE(an_empty_tensor_with_a_huge_side_costs_nothing, DebuggerBoard) {
  send({{.shape = {1'000'000'000'000'000'000, 1'000'000'000'000'000'000, 0}}});
  BOOST_TEST(contains(get(route("comm", {{"pos", "1"}})).body, R"("values":null)"));
  BOOST_TEST(contains(data("a"), "take a smaller slice"));
  BOOST_TEST(data("a", {{"slicing", "[-1, :2]"}}) == as_data("[[[],[]]]"));
}

BOOST_FIXTURE_TEST_CASE(strings_are_shown_as_quoted_printable, DebuggerBoard) {
  const Headers cases{{"a \nb\t", "a=20\nb=09"},
                      {"a\r\nb\nc", "a\r\nb\r\nc"},
                      {".\n.x", "=2E\n.x"},
                      {std::string(25, '=') + "ab", replace_all(std::string(25, '='), "=", "=3D") + "=\nab"},
                      {std::string(25, '=') + "a", replace_all(std::string(25, '='), "=", "=3D") + "a"}};
  for (const auto& [sent, shown] : cases) {
    send({{.dtype = RUNBOARD_STRING, .strings = {sent}}});
    BOOST_TEST(Parsed(data("a"))["tensor_data"].at(0).text() == shown);
  }
}

BOOST_FIXTURE_TEST_CASE(pictures_mark_what_is_not_finite, DebuggerBoard) {
  auto grid = floats_event("a", {-3e38F, 0, 3e38F, kInfinity, -kInfinity, std::numeric_limits<float>::quiet_NaN()});
  const auto picture = [&] {
    return pixels_of(Parsed(data("a", {{"mapping", "image/png"}}))["tensor_data"].at(0).text());
  };
  grid.shape = {2, 3};
  send({grid});
  BOOST_TEST(picture() == "000000 7F7F7F FFFFFF|003ED4 FF7F00 DD2F2D|");
  grid.shape = {1, 2, 3};
  send({grid});
  BOOST_TEST(picture() == "007FFF DD2F2D|");
}

BOOST_AUTO_TEST_CASE(memory_goes_to_the_newest_values_and_each_watchs_last) {
  DebuggerBoard board(kInteractive, {.flags = {"--debugger_memory_bytes=35000"}});
  const auto filled = [](const char* node, float value) { return floats_event(node, std::vector<float>(2500, value)); };
  board.send({filled("lone", 9), filled("a", 1), filled("a", 2), filled("a", 3)});
  Headers all{{"time_indices", ":"}, {"slicing", "[0]"}};
  BOOST_TEST(board.data("lone", all) == as_data("[9.0]"));
  BOOST_TEST(board.data("a", all) == as_data("[null,2.0,3.0]"));
  BOOST_TEST(board.ask("tensor_pills", {{"watch_key", "a:0:DebugIdentity"}})["first"].integer() == 1);
  all = {{"time_indices", ":"}, {"slicing", "[:1]"}, {"mapping", "image/png"}};
  BOOST_TEST(pixels_of(Parsed(board.data("a", all))["tensor_data"].text()) == "DD2F2D|000000|FFFFFF|");

  board.send({filled("b", 1), filled("c", 1)});
  BOOST_TEST(board.data("lone") == as_data("[null]"));
  BOOST_TEST(board.ask("tensors")["tensors"].at(0)["pill"].at(10).number() == 9);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
