#include <list>

#include "host/base/limits.h"
#include "tests/support/board.h"

namespace runboard::testing {
namespace protocol_test {

std::string gunzip(const std::string& packed) {
  const TemporaryDirectory scratch;
  write_file(scratch / "body.gz", packed);
  return run_command({"gzip", "--decompress", "--stdout", scratch / "body.gz"}).output;
}

std::string numbered_lines(int count) {
  std::string text;
  for (int line = 0; line < count; ++line) text += std::to_string(line) + '\n';
  return text;
}

constexpr int kStreamedLines = 1'300'000;  // Enough to pass kMaxUnstreamedBytes.

struct Protocol : ExerciserBoard {
  [[nodiscard]] Answer lines(int count, const Headers& headers) const {
    return call({.target = route("stream?lines=" + std::to_string(count)), .headers = headers});
  }

  [[nodiscard]] int thread_count() {
    const auto status = read_file("/proc/" + std::to_string(process().id()) + "/status");
    return std::stoi(status.substr(status.find("Threads:") + 8));
  }
};

}  // namespace protocol_test

BOOST_FIXTURE_TEST_SUITE(protocol_test, Protocol)

BOOST_AUTO_TEST_CASE(one_connection_serves_many_requests_even_sent_ahead) {
  Client client(port());
  for (const char* path : {"echo/a", "stream?lines=1300000", "missing", "echo/b"}) client.send({.target = route(path)});
  BOOST_TEST(contains(client.receive().body, "echo/a"));
  BOOST_TEST((client.receive().body == numbered_lines(kStreamedLines)));
  BOOST_TEST(client.receive().status == 404);
  BOOST_TEST(contains(client.receive().body, "echo/b"));
}

BOOST_AUTO_TEST_CASE(short_and_streamed_answers_are_compressed_on_request) {
  for (const int count : {1000, kStreamedLines}) {
    const auto answer = lines(count, {{"Accept-Encoding", "br, gzip;q=0.5"}});
    BOOST_TEST(answer.header("content-encoding") == "gzip");
    BOOST_TEST((answer.header("transfer-encoding") == "chunked") == (count == kStreamedLines));
    BOOST_TEST((gunzip(answer.body) == numbered_lines(count)));
  }
  BOOST_TEST(lines(1000, {{"Accept-Encoding", "gzip;q=0, *"}}).body == numbered_lines(1000));
}

BOOST_AUTO_TEST_CASE(an_unchanged_answer_is_not_sent_again) {
  const auto tag = lines(10, {}).header("etag");
  BOOST_TEST(lines(10, {{"If-None-Match", "\"other\", W/" + tag}}).status == 304);
  BOOST_TEST(lines(11, {{"If-None-Match", tag}}).status == 200);
  BOOST_TEST(lines(1000, {}).header("etag") != lines(1000, {{"Accept-Encoding", "gzip"}}).header("etag"));
}

BOOST_AUTO_TEST_CASE(a_range_gives_those_bytes) {
  const auto part = lines(1000, {{"Range", "bytes=2-5"}, {"Accept-Encoding", "gzip"}});
  BOOST_TEST(part.status == 206);
  BOOST_TEST(part.body == "1\n2\n");
  BOOST_TEST(part.header("content-range") == "bytes 2-5/3890");
  BOOST_TEST(lines(3, {{"Range", "bytes=-2"}}).body == "2\n");
  BOOST_TEST(lines(3, {{"Range", "bytes=4-999"}}).body == "2\n");
  BOOST_TEST(lines(3, {{"Range", "bytes=6-"}}).status == 416);
  BOOST_TEST(lines(3, {{"Range", "bytes=0-1,4-5"}}).status == 200);
  BOOST_TEST(lines(3, {{"Range", "bytes=0-1"}, {"If-Range", "\"stale\""}}).status == 200);
}

BOOST_AUTO_TEST_CASE(head_gives_the_headers_alone) {
  Client client(port());
  BOOST_TEST(client.call({.method = "HEAD", .target = route("stream?lines=3")}).header("content-length") == "6");
  BOOST_TEST(client.call({.method = "HEAD", .target = route("stream?lines=1000000000")}).status == 200);
  BOOST_TEST(client.call({.target = route("stream?lines=1")}).body == "0\n");
  wait_for_waiting(0);
}

BOOST_AUTO_TEST_CASE(an_old_client_gets_a_stream_that_ends_with_the_connection) {
  Client client(port());
  client.send_bytes("GET " + route("stream?lines=1300000") + " HTTP/1.0\r\n\r\n");
  BOOST_TEST((client.receive().body == numbered_lines(kStreamedLines)));
}

BOOST_AUTO_TEST_CASE(half_an_answer_never_looks_whole) {
  BOOST_TEST(get(route("stream?lines=3&fail")).body == R"({"error":"the stream ran dry"})");
  BOOST_TEST(contains(thrown_by([&] { return get(route("stream?lines=2000000&fail")); }), "closed the connection"));
}

BOOST_AUTO_TEST_CASE(slow_requests_delay_no_other) {
  std::list<Client> slow;
  for (int index = 0; index < 20; ++index) slow.emplace_back(port()).send({.target = route("block")});
  const Client silent(port());
  silent.send_bytes("GET /da");
  wait_for_waiting(20);
  BOOST_TEST(get("/data/runs").status == 200);
  BOOST_TEST(get(route("release")).status == 200);
  for (Client& client : slow) BOOST_TEST(client.receive().body == "released");
}

BOOST_AUTO_TEST_CASE(long_polls_hold_no_thread) {
  std::list<Client> polling;
  for (int index = 1; index <= 100; ++index) {
    polling.emplace_back(port()).send({.target = route("poll")});
    wait_for_waiting(index);
  }
  BOOST_TEST(thread_count() < 30);
  append("run", losses(0, 1));
  for (Client& client : polling) BOOST_TEST(client.receive().body == "changed");
}

BOOST_AUTO_TEST_CASE(a_plugin_learns_that_its_client_has_left) {
  for (const char* path : {"abandoned", "stream?lines=1000000000"}) {
    {
      const Client leaving(port());
      leaving.send({.target = route(path)});
      wait_for_waiting(1);
    }
    BOOST_CHECK_NO_THROW(wait_for_waiting(0));
  }
}

BOOST_AUTO_TEST_CASE(requests_past_a_limit_are_refused_before_they_are_read) {
  Client client(port());
  client.send_bytes("POST /data/runs HTTP/1.1\r\nContent-Length: " + std::to_string(host::kMaxBodyBytes + 1) +
                    "\r\n\r\n");
  const auto too_large = client.receive();
  BOOST_TEST(too_large.status == 413);
  BOOST_TEST(contains(too_large.body, "limit of 64 MiB"));
  BOOST_TEST(get("/data/runs?" + std::string(std::size_t{2} * host::kMaxHeaderBytes, 'x')).status == 431);
  BOOST_TEST(get("/data/runs?" + std::string(host::kMaxHeaderBytes / 2, 'x')).status == 200);
  BOOST_TEST(call({.method = "NOT HTTP", .target = "?"}).status == 400);
}

BOOST_AUTO_TEST_CASE(a_client_that_asks_before_sending_its_body_is_invited) {
  Client client(port());
  client.send_bytes("POST " + route("echo/") + " HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 4\r\n\r\n");
  BOOST_TEST(client.receive().status == 100);
  client.send_bytes("body");
  BOOST_TEST(Parsed(client.receive().body)["bytes"].integer() == 4);
}

BOOST_AUTO_TEST_CASE(parameters_come_from_the_query_and_from_forms) {
  const auto values = [&](const std::string& query, const std::string& type, const std::string& body) {
    return call(
               {.method = "POST", .target = route("echo/?") + query, .headers = {{"Content-Type", type}}, .body = body})
        .body;
  };
  BOOST_TEST(contains(values("x=a+b%2Bc&&x=100%&x=[|]&x", "text/plain", "x=no"), R"("x":["a b+c","100%","[|]",""])"));
  BOOST_TEST(
      contains(values("x=1", "application/x-www-form-urlencoded; charset=UTF-8", "x=%C3%A9"), R"("x":["1","é"])"));
  const std::string part = "--B\r\nContent-Disposition: form-data; name=\"x\"\r\n\r\n";
  BOOST_TEST(contains(values("", "multipart/form-data; boundary=B", part + "a&b\r\n" + part + "\r\n--B--\r\n"),
                      R"("x":["a&b",""])"));
}

BOOST_AUTO_TEST_CASE(names_stay_text_in_headers_and_pictures_cannot_run_script) {
  const auto answer = get(route("named?name=a%22%0D%0ASet-Cookie:%20x"));
  BOOST_TEST(answer.header("content-disposition") == "attachment; filename*=UTF-8''a%22%0D%0ASet-Cookie%3A%20x");
  BOOST_TEST(answer.header("set-cookie").empty());
  BOOST_TEST(contains(answer.header("content-security-policy"), "sandbox"));
  BOOST_TEST(answer.header("x-content-type-options") == "nosniff");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
