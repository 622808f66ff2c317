// Images and audio.
#include "tests/support/summaries.h"

namespace runboard::testing {
namespace batches_test {

const std::string kPng = "\x89PNG\r\n\x1A\n";

struct ImageBoard : PluginBoard {
  ImageBoard() : PluginBoard("images") {}

  static void add_batch(EventWriter& writer, std::int64_t step, Strings files) {
    files.insert(files.begin(), {"1", "1"});
    const Steps shape{std::ssize(files)};
    writer.add_tensor("images", {.tag = "a&b"}, step, string_tensor(shape, files));
  }
};

}  // namespace batches_test

BOOST_FIXTURE_TEST_SUITE(batches_test, ImageBoard)

BOOST_AUTO_TEST_CASE(every_step_has_its_own_picture) {
  log("r", [](EventWriter& writer) {
    for (int step = 0; step < 300; ++step) add_batch(writer, step, {kPng + std::to_string(step)});
  });
  const auto listed = ask("images", {{"run", "r"}, {"tag", "a&b"}}).items();
  BOOST_TEST_REQUIRE(listed.size() == 300U);
  const auto picture = get("/data/plugin/images/individualImage?" + listed[123]["query"].text());
  BOOST_TEST(picture.body == kPng + "123");
  BOOST_TEST(picture.header("content-type") == "image/png");
  BOOST_TEST(fetch("steps", {{"runs", "0"}}).body == R"([["0","1",300]])");
}

BOOST_AUTO_TEST_CASE(the_cursor_shows_the_last_step_up_to_it) {
  log("r", [](EventWriter& writer) {
    for (const int step : {10, 20, 30}) add_batch(writer, step, {kPng});
  });
  const auto shown = [&](const std::string& step) {
    return ask("at", {{"runs", "0"}, {"step", step}}).at(0)["step"].text();
  };
  BOOST_TEST((Strings{shown("-5"), shown("10"), shown("29"), shown("999")}) == (Strings{"10", "10", "20", "30"}),
             kEach);
  BOOST_TEST(ask("at", {{"runs", "0"}}).at(0)["step"].text() == "30");
}

BOOST_AUTO_TEST_CASE(the_count_of_samples_follows_a_growing_run) {
  log("r", [](EventWriter& writer) { add_batch(writer, 0, {kPng, kPng}); });
  BOOST_TEST(ask("tags")["r"]["a&b"]["samples"].integer() == 2);
  log("r", [](EventWriter& writer) {
    add_batch(writer, 1, {kPng, kPng, kPng});
    add_batch(writer, 2, {kPng});
  });
  BOOST_TEST(ask("tags")["r"]["a&b"]["samples"].integer() == 3);
  BOOST_TEST(ask("images", {{"run", "r"}, {"tag", "a&b"}, {"sample", "1"}}).items().size() == 2U);
  BOOST_TEST(fetch("individualImage", {{"run", "r"}, {"tag", "a&b"}, {"step", "2"}, {"sample", "1"}}).status == 404);
}

BOOST_AUTO_TEST_CASE(a_wrong_shape_spoils_only_its_own_step) {
  log("r", [](EventWriter& writer) {
    add_batch(writer, 0, {kPng});
    writer.add_tensor("images", {.tag = "a&b"}, 1, number_tensor({2, 2}, {1, 2, 3, 4}));
  });
  BOOST_TEST(ask("at", {{"runs", "0"}}).at(0)["error"].text() ==
             "an image summary must be strings of shape [n], but step 1 has numbers of shape [2, 2]");
  BOOST_TEST(ask("images", {{"run", "r"}, {"tag", "a&b"}}).items().size() == 1U);
}

BOOST_AUTO_TEST_CASE(markup_is_never_served_as_a_document_that_runs) {
  log("r", [](EventWriter& writer) {
    add_batch(writer, 0, {"<?xml version='1.0'?><svg onload='alert(1)'/>", "<html><script>alert(1)</script>"});
  });
  for (const auto& [sample, type] : Headers{{"0", "image/svg+xml"}, {"1", "application/octet-stream"}}) {
    const auto answer = fetch("individualImage", {{"run", "r"}, {"tag", "a&b"}, {"step", "0"}, {"sample", sample}});
    BOOST_TEST(answer.header("content-type") == type);
    BOOST_TEST(contains(answer.header("content-security-policy"), "sandbox"));
  }
}

BOOST_AUTO_TEST_CASE(real_clips_are_served_with_their_type) {
  const PluginBoard real("audio", {.logdir = source_path("tests/fixtures/logs/tf2_audio_batches")});
  real.wait_until_loaded();
  const auto second = real.ask("audio", {{"run", "run"}, {"tag", "clips"}, {"sample", "1"}}).items();
  BOOST_TEST_REQUIRE(second.size() == 1U);
  const auto clip = real.get("/data/plugin/audio/individualAudio?" + second[0]["query"].text());
  BOOST_TEST(clip.header("content-type") == "audio/wav");
  BOOST_TEST(clip.body.size() == 204U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
