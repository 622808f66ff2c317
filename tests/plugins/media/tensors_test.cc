// Histograms, distributions, PR curves, meshes, text and custom scalars.
#include <cmath>

#include "tests/support/summaries.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(tensors_test)

void add_histogram(EventWriter& writer, std::int64_t step, const Numbers& bins) {
  writer.add_tensor("histograms", {.tag = "w"}, step, number_tensor({std::ssize(bins) / 3, 3}, bins));
}

Launch real_logs(const std::string& name) { return {.logdir = source_path("tests/fixtures/logs/" + name)}; }

BOOST_AUTO_TEST_CASE(a_surface_joins_only_bins_narrower_than_a_pixel) {
  PluginBoard board("histograms");
  board.log("r",
            [](EventWriter& writer) { add_histogram(writer, 0, {0, 0.25, 1, 0.25, 0.5, 2, 0.5, 3, 0, 3, 10, 4}); });
  BOOST_TEST(contains(board.fetch("surface", {{"run", "r"}, {"tag", "w"}, {"steps", "9"}, {"width", "10"}}).body,
                      R"("bins":[[0.0,0.5,3.0],[3.0,10.0,4.0]])"));
}

BOOST_AUTO_TEST_CASE(a_histogram_of_nans_is_named_and_the_others_are_shown) {
  PluginBoard board("histograms");
  board.log("r", [](EventWriter& writer) {
    add_histogram(writer, 0, {0, 1, 5});
    add_histogram(writer, 1, {NAN, NAN, 5});
  });
  const auto surface = board.ask("surface", {{"run", "r"}, {"tag", "w"}, {"steps", "9"}, {"width", "10"}});
  BOOST_TEST(surface["slices"].items().size() == 1U);
  BOOST_TEST(contains(surface["fault"].text(), "step 1"));
}

BOOST_AUTO_TEST_CASE(percentiles_fill_each_bin_evenly_and_skip_empty_ones) {
  PluginBoard board("distributions");
  board.log("r", [](EventWriter& writer) { add_histogram(writer, 0, {0, 1, 1, 1, 5, 0, 5, 8, 3}); });
  const auto values = board.ask("distributions", {{"run", "r"}, {"tag", "w"}}).at(0).at(2);
  BOOST_TEST(values.at(0).numbers() == (Numbers{0, 0}), kEach);
  BOOST_TEST(values.at(4).numbers() == (Numbers{5000, 6}), kEach);
  BOOST_TEST(values.at(8).numbers() == (Numbers{10000, 8}), kEach);
}

BOOST_AUTO_TEST_CASE(one_wide_histogram_among_thousands_shows_in_the_bands) {
  PluginBoard board("distributions");
  board.log("r", [](EventWriter& writer) {
    for (int step = 0; step < 3000; ++step) add_histogram(writer, step, {-1, step == 1234 ? 50.0 : 1.0, 10});
  });
  const auto answer = board.fetch("bands", {{"runs", "0"}, {"width", "8"}}).body;
  BOOST_TEST(Parsed(answer).at(0)["rows"].items().size() < 30U);
  BOOST_TEST(contains(answer, R"(["1234",-1.0,)"));
  BOOST_TEST(
      board.ask("bands", {{"runs", "0"}, {"width", "99"}, {"from", "10"}, {"to", "19"}}).at(0)["rows"].items().size() ==
      12U);
}

BOOST_AUTO_TEST_CASE(an_empty_histogram_is_left_out_of_the_bands) {
  PluginBoard board("distributions");
  board.log("r", [](EventWriter& writer) {
    add_histogram(writer, 0, {0, 1, 0});
    add_histogram(writer, 1, {0, 1, 5});
  });
  const auto rows = board.ask("bands", {{"runs", "0"}, {"width", "8"}}).at(0)["rows"];
  BOOST_TEST(rows.items().size() == 1U);
  BOOST_TEST(rows.at(0).at(0).text() == "1");
}

BOOST_AUTO_TEST_CASE(the_area_is_the_average_precision) {
  PluginBoard board("pr_curves");
  board.log("r", [](EventWriter& writer) {
    const Numbers rows{4, 2, 0, /**/ 4, 0, 0, /**/ 0, 4, 4, /**/ 0, 2, 4, /**/ 0.5, 1, 0, /**/ 1, 0.5, 0};
    writer.add_tensor("pr_curves", {.tag = "c"}, 0, number_tensor({6, 3}, rows));
  });
  const auto curve = board.ask("at", {{"runs", "0"}}).at(0)["value"];
  BOOST_TEST(curve["area"].number() == 0.75);
  BOOST_TEST(curve["thresholds"].numbers() == (Numbers{0, 0.5}), kEach);
  BOOST_TEST(
      board.ask("pr_curves", {{"run", "r"}, {"tag", "c"}})["r"].at(0)["true_positives"].integers() == (Steps{4, 2}),
      kEach);
}

BOOST_AUTO_TEST_CASE(pytorchs_floats_become_whole_faces_and_colours) {
  const PluginBoard board("mesh", real_logs("torch_media"));
  board.wait_until_loaded();
  const auto part = [&](const char* type) {
    return board
        .fetch("data", {{"run", "run"}, {"tag", "tetra"}, {"step", "3"}, {"sample", "1"}, {"content_type", type}})
        .body;
  };
  BOOST_TEST(std::ranges::max(unpacked<std::int32_t>(part("FACE"))) == 3);
  BOOST_TEST(part("VERTEX").size() == 48U);
  BOOST_TEST(part("COLOR").size() == 12U);
  BOOST_TEST(board.ask("at", {{"runs", "0-9"}, {"tag", "cloud"}}).at(0)["value"]["parts"].integers() == Steps{1},
             kEach);
}

BOOST_AUTO_TEST_CASE(text_is_safe_as_markdown_and_whole_as_raw) {
  PluginBoard board("text");
  board.log("r", [](EventWriter& writer) {
    writer.add_tensor("text", {.tag = "t"}, 0,
                      string_tensor({1}, {"**b** <img src=x onerror=alert(1)> [l](javascript:x) \xFF"}));
    writer.add_tensor("text", {.tag = "t"}, 1, string_tensor({2, 2}, {"a", "b", "c", "<d>"}));
  });
  const auto value = [&](const char* step, const char* raw) {
    return board.ask("at", {{"runs", "0"}, {"tag", "t"}, {"step", step}, {"raw", raw}}).at(0)["value"];
  };
  BOOST_TEST(contains(value("0", "0")["html"].text(),
                      R"(<p><strong>b</strong> &lt;img src=x onerror=alert(1)&gt; <a href="">l</a>)"));
  BOOST_TEST(value("0", "1")["raw"].text().ends_with(R"( \xFF)"));
  BOOST_TEST(value("1", "1")["raw"].text() == "a\tb\nc\t<d>");
}

BOOST_AUTO_TEST_CASE(a_search_finds_words_as_typed_in_every_step) {
  PluginBoard board("text");
  board.log("r", [](EventWriter& writer) {
    for (int step = 0; step < 500; ++step) {
      writer.add_tensor("text", {.tag = "t"}, step, string_tensor({}, {step % 200 == 7 ? "Größe (a+b)" : "größe aab"}));
    }
  });
  Strings steps;
  for (const Parsed& match : board.ask("search", {{"runs", "0"}, {"words", "gRÖße (a+b)"}}).items())
    steps.push_back(match["step"].text());
  BOOST_TEST(steps == (Strings{"407", "207", "7"}), kEach);
}

BOOST_AUTO_TEST_CASE(a_layout_gives_each_chart_its_curves) {
  const PluginBoard board("custom_scalars", real_logs("torch_scalars"));
  board.wait_until_loaded();
  const auto charts = board.ask("index");
  BOOST_TEST(charts.at(0)["curves"].at(1)["tag"].text() == "loss/valid");
  BOOST_TEST(charts.at(1)["curves"].at(0)["upper"].text() == "lr");
  BOOST_TEST(board.ask("scalars", {{"run", "warmup"}, {"tag", "train"}})["tag_to_events"].keys().empty());
}

BOOST_AUTO_TEST_CASE(a_faulty_layout_or_pattern_spoils_only_its_own_card) {
  using wire::bytes_field;
  PluginBoard board("custom_scalars");
  const auto add_layout = [&](const std::string& run, const std::string& bytes) {
    board.log(run, [&](EventWriter& writer) {
      writer.add_scalar({.tag = "loss (nats)"}, 0, 1);
      writer.add_tensor("custom_scalars", {.tag = "custom_scalars__config__"}, 0, string_tensor({}, {bytes}));
    });
  };
  const auto chart = [](const char* pattern) {
    return bytes_field(2, bytes_field(1, pattern) + bytes_field(2, bytes_field(1, pattern)));
  };
  add_layout("a", bytes_field(2, chart("loss (nats)") + chart("(")));
  add_layout("b", "\x12\x7F");
  const auto cards = board.ask("index");
  BOOST_TEST(cards.at(0)["curves"].at(0)["runs"].text() == "0-1");
  BOOST_TEST(contains(cards.at(1)["error"].text(), R"(pattern "(" is faulty)"));
  BOOST_TEST(contains(cards.at(2)["error"].text(), "the layout cannot be read"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
