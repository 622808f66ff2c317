#include "runboard/event_writer.h"
#include "runboard/fields.h"
#include "tests/plugins/profile/mock_service.h"
#include "tests/support/board.h"
#include "tests/support/ports.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(remote_analysis_test)

const std::string kMethod = "/tensorflow.ProfileAnalysis/GetSessionToolData";
const std::string kTraceOf = "/data/plugin/profile/data?run=session&tag=trace_viewer%40&host=";
const std::string kEvents = R"({"traceEvents":[{"ph":"X","name":"fusion.7","ts":1,"dur":2}]})";

struct BoardWithMaster : Board {
  explicit BoardWithMaster(const std::string& master) : Board({.flags = {"--master_tpu_unsecure_channel=" + master}}) {
    write_file(logdir() / "plugins/profile/session/tpu.tracetable", "");
    wait_for("/data/plugin/profile/tools", "session");
  }
};

BOOST_AUTO_TEST_CASE(the_master_is_asked_for_the_range_and_its_answer_passed_on) {
  const MockService master(MockService::replying(wire::bytes_field(3, kEvents)), kMethod);
  const BoardWithMaster board(master.address());
  board.wait_for("/data/plugin/profile/tools", "trace_viewer@");
  BOOST_TEST(board.get(kTraceOf + "tpu.&resolution=800&start_time_ms=1.5&other=1").body == kEvents);

  const auto request = master.requests().at(0);
  BOOST_TEST(wire::field_in(request, 1).bytes == (board.logdir() / "plugins/profile").string());
  BOOST_TEST(wire::field_in(request, 2).bytes == "session");
  BOOST_TEST(wire::field_in(request, 3).bytes == "trace_viewer");
  BOOST_TEST(wire::field_in(request, 5).bytes == "tpu");
  Strings parameters;
  wire::for_each_in(request, 4, [&](std::string_view entry) {
    parameters.push_back(
        std::string(wire::field_in(entry, 1).bytes).append("=").append(wire::field_in(entry, 2).bytes));
  });
  BOOST_TEST(parameters == (Strings{"resolution=800", "start_time_ms=1.5"}), kEach);

  BOOST_TEST(board.get(kTraceOf + "other.").status == 404);
  BOOST_TEST(master.requests().size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_failure_names_the_master) {
  const MockService master(MockService::replying(wire::bytes_field(1, "no such session")), kMethod);
  BOOST_TEST(contains(BoardWithMaster(master.address()).json(kTraceOf + "tpu.")["error"].text(),
                      master.address() + " gave no trace: \"no such session\""));
  const auto closed = "127.0.0.1:" + std::to_string(free_port());
  BOOST_TEST(
      contains(BoardWithMaster(closed).get(kTraceOf + "tpu.").body, "Could not reach the TPU master at " + closed));
}

BOOST_AUTO_TEST_CASE(without_the_flag_it_is_not_offered) {
  const BoardWithMaster board("");
  BOOST_TEST(board.json("/data/plugin/profile/tools")["session"].items().empty());
  BOOST_TEST(board.get(kTraceOf + "tpu.").status == 404);
}

BOOST_AUTO_TEST_CASE(a_flag_that_is_no_address_ends_start_up) {
  const TemporaryDirectory logs;
  const auto outcome = run_host({"--logdir", logs.path(), "--port=0", "--master_tpu_unsecure_channel=a b"});
  BOOST_TEST(outcome.code == 1);
  BOOST_TEST(contains(outcome.errors, "\"a b\" is not HOST or HOST:PORT"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
