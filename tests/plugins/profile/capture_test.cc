#include <filesystem>
#include <optional>

#include "runboard/event_writer.h"
#include "runboard/fields.h"
#include "tests/plugins/profile/mock_service.h"
#include "tests/support/board.h"
#include "tests/support/ports.h"

namespace runboard::testing {
namespace capture_test {

namespace fs = std::filesystem;
using wire::bytes_field;
using wire::field_in;
using wire::integer_field;

const std::string kRoutes = "/data/plugin/profile/";
const std::string kEmptyTrace = integer_field(7, 1);

std::string fixture(const std::string& path) { return read_file(source_path("tests/fixtures/profile/" + path)); }
std::string xspace() { return fixture("jax_mlp/plugins/profile/2026_12_25_02_44_39/node-a.xplane.pb"); }
std::string legacy_trace() { return fixture("legacy_eager/plugins/profile/2026-12-25_02-44-41/local.trace"); }

MockService::Behaviour like_jax() { return MockService::replying(bytes_field(8, xspace())); }

// Writes the file itself, even of an empty trace.
MockService::Behaviour like_tensorflow2(const std::string& reply) {
  return [reply](const std::string& request, rpc::IncomingCall& call) {
    const auto folder = fs::path(field_in(request, 5).bytes) / field_in(request, 6).bytes;
    write_file(folder / (std::string(field_in(request, 7).bytes) + ".xplane.pb"), xspace());
    call.write(reply);
    return rpc::Status{};
  };
}

rpc::Status until_cancelled(const std::string&, rpc::IncomingCall& call) {
  wait_until("the call to be cancelled", [&] { return call.is_cancelled(); });
  return {.code = rpc::Code::kCancelled};
}

struct Capturing : Board {
  static Call call_with(const Headers& parameters) {
    return {.target = kRoutes + "capture_profile?" + form_of(parameters)};
  }

  [[nodiscard]] Parsed capture(const Headers& parameters) const { return Parsed(call(call_with(parameters)).body); }

  [[nodiscard]] std::string error_of(const Headers& parameters) const {
    auto error = capture(parameters)["error"].text();
    BOOST_TEST(json(kRoutes + "runs").items().empty());
    BOOST_TEST((!fs::exists(sessions()) || fs::is_empty(sessions())));
    return error;
  }

  [[nodiscard]] Strings hosts_of(const Parsed& captured) const {
    Strings hosts;
    for (const Parsed& host : json(kRoutes + "hosts?tag=trace_viewer&run=" + captured["run"].text()).items()) {
      hosts.push_back(host.text());
    }
    return hosts;
  }

  [[nodiscard]] fs::path sessions() const { return logdir() / "plugins/profile"; }
};

}  // namespace capture_test

BOOST_FIXTURE_TEST_SUITE(capture_test, Capturing)

BOOST_AUTO_TEST_CASE(one_request_suits_every_server) {
  const MockService trainer(like_jax());
  const auto captured = capture({{"service_addr", "grpc://" + trainer.address()},
                                 {"duration", "250"},
                                 {"delay", "1"},
                                 {"host_tracer_level", "3"},
                                 {"python_tracer_level", "1"},
                                 {"include_dataset_ops", "false"},
                                 {"worker_list", ""}});
  const auto request = trainer.requests().at(0);
  BOOST_TEST(field_in(request, 1).integer() == 250);
  BOOST_TEST(field_in(request, 5).bytes == sessions().string());
  BOOST_TEST(field_in(request, 6).bytes == captured["run"].text());
  BOOST_TEST(field_in(request, 9).integer() == 1);
  Steps options;
  for (unsigned field = 1; field <= 9; ++field)
    options.push_back(field_in(field_in(request, 4).bytes, field).integer());
  BOOST_TEST(options == (Steps{0, 3, 1, 1, 1, 0, 1, 0, 250}), kEach);
  BOOST_TEST(captured["result"].text() == "Captured 250 ms from " + trainer.address() + '.');
}

BOOST_AUTO_TEST_CASE(each_kind_of_answer_becomes_a_run_of_its_own) {
  const MockService jax(like_jax());
  const MockService tensorflow2(like_tensorflow2(""));
  const MockService tensorflow1(MockService::replying(bytes_field(3, legacy_trace())));
  BOOST_TEST(hosts_of(capture({{"service_addr", jax.address()}})) == Strings{jax.host()}, kEach);
  BOOST_TEST(hosts_of(capture({{"service_addr", tensorflow2.address()}})) == Strings{tensorflow2.host()}, kEach);
  const Parsed posted(call({.method = "POST",
                            .target = kRoutes + "capture_profile",
                            .headers = {{"Content-Type", "application/x-www-form-urlencoded"}},
                            .body = form_of({{"service_addr", tensorflow1.address()}})})
                          .body);
  BOOST_TEST((read_file(sessions() / posted["run"].text() / (tensorflow1.host() + ".trace")) == legacy_trace()));
  BOOST_TEST(json(kRoutes + "runs").items().size() == 3U);
}

BOOST_AUTO_TEST_CASE(workers_are_captured_at_the_same_time) {
  std::atomic<int> begun = 0;
  const auto together = [&](const std::string& request, rpc::IncomingCall& incoming) {
    ++begun;
    wait_until("the other workers", [&] { return begun == 3; });
    return like_jax()(request, incoming);
  };
  const MockService first(together);
  const MockService second(together);
  const MockService third(together);
  const auto captured = capture(
      {{"service_addr", first.address() + ", " + second.address()}, {"worker_list", "127.0.0.1," + third.address()}});
  BOOST_TEST(hosts_of(captured).size() == 3U);
  BOOST_TEST(first.requests().size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_worker_that_fails_is_named_and_the_rest_are_kept) {
  const MockService busy(like_jax());
  const MockService idle(like_tensorflow2(kEmptyTrace));
  const auto captured = capture({{"service_addr", busy.address() + ',' + idle.address()}});
  BOOST_TEST(hosts_of(captured) == Strings{busy.host()}, kEach);
  BOOST_TEST(contains(captured["result"].text(), "1 of 2 workers"));
  BOOST_TEST(contains(captured["warnings"].at(0).text(), idle.address() + " recorded nothing"));
}

BOOST_AUTO_TEST_CASE(a_closed_port_is_told_in_plain_words) {
  const auto address = "127.0.0.1:" + std::to_string(free_port());
  BOOST_TEST(contains(error_of({{"service_addr", address}}), "Could not reach a profiler server at " + address));
}

BOOST_AUTO_TEST_CASE(empty_traces_are_retried_and_leave_no_run) {
  const MockService idle(like_tensorflow2(kEmptyTrace));
  BOOST_TEST(contains(error_of({{"service_addr", idle.address()}, {"num_retry", "2"}}), "recorded nothing"));
  BOOST_TEST(idle.requests().size() == 3U);

  const MockService only_devices(MockService::replying(bytes_field(3, bytes_field(1, ""))));
  BOOST_TEST(contains(error_of({{"service_addr", only_devices.address()}}), "recorded nothing"));
}

BOOST_AUTO_TEST_CASE(retries_end_at_the_first_profile) {
  std::atomic<int> calls = 0;
  const MockService starting([&](const std::string& request, rpc::IncomingCall& incoming) {
    return ++calls == 1 ? rpc::Status{.code = rpc::Code::kUnavailable} : like_jax()(request, incoming);
  });
  BOOST_TEST(hosts_of(capture({{"service_addr", starting.address()}, {"num_retry", "5"}})).size() == 1U);
  BOOST_TEST(calls == 2);
}

BOOST_AUTO_TEST_CASE(each_failure_names_the_address_and_the_cure) {
  const auto check = [&](const MockService& server, const std::string& words) {
    const auto error = error_of({{"service_addr", server.address()}});
    BOOST_TEST(contains(error, server.address()));
    BOOST_TEST(contains(error, words));
  };
  check(MockService(MockService::replying("")), "on its own disk, which runboard cannot see. Mount the log directory");
  check(MockService(like_jax(), "/other.Service/Method"), "is not a profiler");
  check(MockService(MockService::replying("\x1a\x7f")), "is not a profile");
  check(MockService(MockService::failing(rpc::Code::kInternal, "Another profiling session active.")), "being profiled");
  check(MockService(MockService::failing(rpc::Code::kInternal, "/logs; Permission denied {code: 7}")),
        "\"/logs; Permission denied…\". Check");
}

BOOST_AUTO_TEST_CASE(a_log_directory_that_cannot_be_written_is_named) {
  write_file(logdir() / "plugins", "a file in the way");
  const MockService trainer(like_jax());
  BOOST_TEST(contains(error_of({{"service_addr", trainer.address()}}), "cannot be saved in " + sessions().string()));
}

BOOST_AUTO_TEST_CASE(a_servers_names_never_become_paths) {
  const auto tool = [](const std::string& name) { return bytes_field(6, bytes_field(1, name) + bytes_field(2, "{}")); };
  const MockService trainer(MockService::replying(tool("op_profile.json") + tool("x/../../beside")));
  const auto captured = capture({{"service_addr", trainer.address()}});
  Strings files;
  for (const auto& entry : fs::recursive_directory_iterator(logdir())) {
    if (entry.is_regular_file()) files.push_back(entry.path().filename());
  }
  BOOST_TEST(files == Strings{trainer.host() + ".op_profile.json"}, kEach);
  BOOST_TEST(contains(captured["warnings"].at(0).text(), "\"x/../../beside\", which is no plain file name"));
}

BOOST_AUTO_TEST_CASE(bad_requests_are_refused_before_any_call) {
  const MockService trainer(like_jax());
  const auto address = trainer.address();
  BOOST_TEST(contains(error_of({}), "Give the profiler server's address"));
  for (const auto& bad : Strings{"127.0.0.1", "127.0.0.1:0", "127.0.0.1:70000", "../" + address}) {
    BOOST_TEST(contains(error_of({{"service_addr", bad}}), "is not an address"));
  }
  BOOST_TEST(contains(error_of({{"service_addr", std::string(121, 'w') + ":1"}}), "a host of at most 120 characters"));
  BOOST_TEST(contains(error_of({{"service_addr", address}, {"is_tpu_name", "true"}}), "Give the TPU's address"));
  BOOST_TEST(contains(error_of({{"service_addr", address}, {"duration", "0"}}), "from 1 to 3600000"));
  BOOST_TEST(contains(error_of({{"service_addr", address}, {"delay", "soon"}}), "not \"soon\""));
  auto from_elsewhere = call_with({{"service_addr", address}});
  from_elsewhere.headers = {{"Sec-Fetch-Site", "cross-site"}};
  BOOST_TEST(call(from_elsewhere).status == 403);
  BOOST_TEST(trainer.requests().empty());
}

BOOST_AUTO_TEST_CASE(a_client_that_leaves_ends_the_capture_and_its_files) {
  const MockService quick(like_tensorflow2(""));
  const MockService slow(until_cancelled);
  std::optional<Client> browser(port());
  browser->send(call_with({{"service_addr", quick.address() + ',' + slow.address()}, {"duration", "3600000"}}));
  wait_until("both calls", [&] { return quick.calls_ended() == 1 && slow.requests().size() == 1; });
  BOOST_TEST(!fs::is_empty(sessions()));
  browser.reset();
  BOOST_CHECK_NO_THROW(wait_until("the end", [&] { return slow.calls_ended() == 1 && fs::is_empty(sessions()); }));
}

BOOST_AUTO_TEST_CASE(stopping_runboard_ends_delays_and_calls) {
  const MockService trainer(until_cancelled);
  const Client delayed(port());
  delayed.send(call_with({{"service_addr", trainer.address()}, {"delay", "3600000"}}));
  const Client recording(port());
  recording.send(call_with({{"service_addr", trainer.address()}, {"duration", "3600000"}}));
  wait_until("the call", [&] { return !trainer.requests().empty(); });
  BOOST_TEST(process().stop() == 0);
  BOOST_TEST(trainer.requests().size() == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
