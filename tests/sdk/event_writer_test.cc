#include "runboard/event_writer.h"

#include "runboard/proto/event.pb.h"
#include "tests/support/board.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(event_writer_test)

BOOST_FIXTURE_TEST_CASE(protobuf_reads_what_it_writes, TemporaryDirectory) {
  EventWriter writer(path(), kEpoch);
  writer.add_scalar({.tag = "loss", .display_name = "Loss", .description = "Why"}, -3, 0.5, kEpoch + 1);
  writer.flush();
  const auto bytes = read_file(writer.path());
  const auto version = record("wall_time: 1.7e9 file_version: 'brain.Event:2'");
  BOOST_TEST_REQUIRE(bytes.starts_with(version));

  proto::Event written;
  BOOST_TEST_REQUIRE(written.ParseFromString(bytes.substr(version.size() + 12, bytes.size() - version.size() - 16)));
  BOOST_TEST((
      written.SerializeAsString() ==
      event(
          R"(wall_time: 1700000001 step: -3 summary { values { tag: 'loss' tensor { dtype: 1 tensor_shape {} tensor_content: '\0\0\0?' }
                       metadata { plugin { name: 'scalars' } display_name: 'Loss' description: 'Why' } } })")));
}

BOOST_FIXTURE_TEST_CASE(a_full_disk_is_an_error, TemporaryDirectory) {
  const auto outcome = run_command(
      {"sh", "-c", R"(trap '' XFSZ; ulimit -f 8; exec "$0" "$1")", build_path("examples/demo/cooling_demo"), path()});
  BOOST_TEST(outcome.code == 1);
  BOOST_TEST(contains(outcome.errors, "cannot write " + path().string()));
}

BOOST_FIXTURE_TEST_CASE(the_demo_is_a_sweep_that_cools_to_room_temperature, Board) {
  BOOST_TEST_REQUIRE(run_command({build_path("examples/demo/cooling_demo"), logdir()}).code == 0);
  const std::string run = "start=95,ambient=25,k=0.003";
  const auto points =
      Parsed(wait_for("/data/plugin/scalars/scalars?tag=temperature/measured&run=" + run, ",4999,").body).items();
  BOOST_TEST(points.front().at(2).number() == 95, boost::test_tools::tolerance(0.02));
  BOOST_TEST(points.back().at(2).number() == 25, boost::test_tools::tolerance(0.05));
  const auto tag = json("/data/plugin/scalars/tags")[run]["temperature/above_ambient"];
  BOOST_TEST(tag["displayName"].text() == "Above the room");
  BOOST_TEST(contains(tag["description"].text(), "<strong>straight on a log axis</strong>"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
