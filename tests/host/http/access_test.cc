#include <sys/un.h>

#include <filesystem>

#include "runboard/event_writer.h"
#include "runboard/socket_owner.h"
#include "tests/support/another_user.h"
#include "tests/support/board.h"
#include "tests/support/ports.h"

namespace runboard::testing {

BOOST_FIXTURE_TEST_SUITE(access_test, TemporaryDirectory)

namespace fs = std::filesystem;

const Strings kRoutes{"/",
                      "/static/shell.js",
                      "/data/runs",
                      "/data/changes",
                      "/data/plugin/scalars/tags",
                      "/experiment/1/data/runs",
                      "/data/plugin/scalars/static/index.js"};

int status_with(const Board& board, const Headers& headers, const std::string& target = "/data/runs") {
  return board.call({.target = target, .headers = headers}).status;
}

std::string ask_socket(const fs::path& path, const std::string& host = "localhost") {
  const Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  path.string().copy(std::data(address.sun_path), sizeof address.sun_path - 1);
  // NOLINTNEXTLINE(*-reinterpret-cast): as sockets demand.
  if (::connect(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) return "";
  write_all(socket, path, "GET /data/runs HTTP/1.0\r\nHost: " + host + "\r\n\r\n");
  std::string answer;
  for (char byte = 0; ::read(socket.get(), &byte, 1) == 1;) answer += byte;
  return answer;
}

BOOST_AUTO_TEST_CASE(with_a_token_every_route_needs_it) {
  write_file(path() / "token", "\xEF\xBB\xBFs3+cr/t;=\r\n");
  Board board({.flags = {"--auth_token_file", path() / "token"}});
  for (const auto& route : kRoutes) {
    for (const char* wrong :
         {"", "Bearer", "Bearer ", "Bearer s3+cr/t;", "Bearer s3+cr/t;=s3+cr/t;=", "Basic s3+cr/t;="}) {
      BOOST_TEST(status_with(board, {{"Authorization", wrong}}, route) == 401, route << " with " << wrong);
    }
    BOOST_TEST(status_with(board, {{"Authorization", "bearer s3+cr/t;="}, {"Host", "any.example"}}, route) == 200,
               route);
  }
  Client uploader(board.port());
  uploader.send(
      {.method = "POST", .target = "/data/plugin/graphs/upload", .headers = {{"Content-Length", "60000000"}}});
  BOOST_TEST(uploader.receive().status == 401, "it is refused before its body is read");
  BOOST_TEST(board.get("/nowhere").status == 401);
  BOOST_TEST(board.get("/data/runs?token=s3%2Bcr%2Ft%3B%3D").status == 401);
  BOOST_TEST(contains(board.get("/?token=wrong").header("www-authenticate"), "Bearer"));
  BOOST_TEST(board.get("/?token=s3+cr/t;=").status == 303);
  BOOST_TEST(!contains(board.process().errors(), "s3+cr"));
}

BOOST_AUTO_TEST_CASE(the_printed_address_sets_a_cookie_that_scripts_cannot_read) {
  const auto printed_target = [](Board& board) {
    const auto said = board.process().errors();
    const auto start = said.find("/lab/?token=");
    return said.substr(start, said.find(' ', start) - start);
  };
  const Launch launch{.flags = {"--auth", "--path_prefix=/lab"}};
  Board board(launch);
  const Answer answer = board.get(printed_target(board) + "&a=b");
  BOOST_TEST(answer.status == 303);
  BOOST_TEST(answer.header("location") == "./?a=b");
  const auto set = answer.header("set-cookie");
  BOOST_TEST(set.ends_with("; HttpOnly; SameSite=Lax"));
  const auto cookie = set.substr(0, set.find(';'));
  BOOST_TEST(status_with(board, {{"Cookie", "other=1; " + cookie}}, "/lab/data/runs") == 200);
  BOOST_TEST(status_with(board, {{"Cookie", cookie + '0'}}, "/lab/data/runs") == 401);
  const Answer over_tls = board.call({.target = printed_target(board), .headers = {{"X-Forwarded-Proto", "https"}}});
  BOOST_TEST(over_tls.header("set-cookie").ends_with("; Secure"));

  Board other(launch);
  BOOST_TEST(other.get(printed_target(board)).status == 401);
  BOOST_TEST(status_with(other, {{"Cookie", cookie}}, "/lab/data/runs") == 401);
}

BOOST_AUTO_TEST_CASE(an_unusable_token_stops_the_start) {
  const auto refusal = [&](const std::string& file) {
    const Outcome outcome = run_host({"--logdir", path(), "--port=0", "--auth_token_file=" + file});
    BOOST_TEST(outcome.code == 1);
    return outcome.errors;
  };
  BOOST_TEST(contains(refusal(""), "needs a file"));
  BOOST_TEST(contains(refusal(path() / "absent"), "No such file"));
  BOOST_TEST(contains(refusal(path()), "cannot be read"));
  for (const auto& [content, fault] :
       Headers{{" \n", "is empty"}, {"two words", "one word"}, {std::string(1025, 'x'), "limit"}}) {
    write_file(path() / "token", content);
    BOOST_TEST(contains(refusal(path() / "token"), fault));
  }
}

BOOST_AUTO_TEST_CASE(a_unix_socket_is_its_owners_alone) {
  const auto socket = path() / "board.sock";
  const Strings flags{"--logdir", path(), "--host=unix://" + socket.string()};
  const auto serve = [&](int signal) {
    Strings command{"sh", "-c", R"(umask 0 && exec "$@")", "sh", host_program(), "--no_cache"};
    command.insert(command.end(), flags.begin(), flags.end());
    Process process(command);
    wait_until("an answer", [&] { return ask_socket(socket).starts_with("HTTP/1.1 200"); });
    BOOST_TEST((fs::status(socket).permissions() == (fs::perms::owner_read | fs::perms::owner_write)));
    BOOST_TEST(ask_socket(socket, "hub.example").starts_with("HTTP/1.1 403"));
    BOOST_TEST(run_host(flags).code == 255, "a live socket is not taken over");
    process.stop(signal);
  };
  serve(SIGKILL);
  serve(SIGTERM);
  BOOST_TEST(!fs::exists(socket));

  write_file(socket, "mine");
  BOOST_TEST(contains(run_host(flags).errors, "another file is there"));
  BOOST_TEST(read_file(socket) == "mine");
}

BOOST_AUTO_TEST_CASE(on_loopback_only_known_names_are_answered) {
  const Board board;
  for (const std::string& host : Strings{"localhost:6006", "LocalHost.", "a.localhost", "127.0.0.1:80", "[::1]:6006",
                                         "10.1.2.3", machine_name() + ":1"}) {
    BOOST_TEST(status_with(board, {{"Host", host}}) == 200, host);
  }
  for (const std::string& host :
       Strings{"other.example", "localhost.example", "127.0.0.1.example:6006", "notlocalhost"}) {
    for (const auto& route : kRoutes) BOOST_TEST(status_with(board, {{"Host", host}}, route) == 403, host << route);
  }
  BOOST_TEST(contains(board.call({.target = "/", .headers = {{"Host", "hub.example:443"}}}).body,
                      "--allowed_hosts hub.example"));

  const Board proxied({.flags = {"--allowed_hosts=Hub.example,*.lab.example"}});
  for (const char* host : {"hub.example:443", "a.lab.example", "localhost"})
    BOOST_TEST(status_with(proxied, {{"Host", host}}) == 200);
  BOOST_TEST(status_with(proxied, {{"Host", "lab.example.net"}}) == 403);
}

BOOST_AUTO_TEST_CASE(in_tensorboards_place_any_name_is_answered_only_in_a_hosted_notebook) {
  const Headers foreign{{"Host", "hub.example"}};
  const std::string hub = "JUPYTERHUB_SERVICE_PREFIX=/user/a/";
  fs::create_symlink(host_program(), path() / "tensorboard");
  BOOST_TEST(status_with(Board({.program = {path() / "tensorboard"}}), foreign) == 403);
  BOOST_TEST(status_with(Board({.environment = {hub}, .program = {path() / "tensorboard"}}), foreign) == 200);
  BOOST_TEST(status_with(Board({.environment = {hub, "TENSORBOARD_BINARY=" + host_program()}}), foreign) == 200);
  BOOST_TEST(status_with(Board({.environment = {hub, "TENSORBOARD_BINARY=/bin/true"}}), foreign) == 403);
}

BOOST_AUTO_TEST_CASE(other_users_of_the_machine_need_a_token_or_leave, *boost::unit_test::precondition(runs_as_root)) {
  const auto answer_with = [](const Strings& flags) {
    const Board board({.flags = flags});
    const AsAnotherUser another;
    return board.call({.target = "/data/runs", .headers = {{"Authorization", "Bearer word"}}});
  };
  write_file(path() / "token", "word");
  BOOST_TEST(answer_with({}).status == 403);
  BOOST_TEST(contains(answer_with({"--allow_users=12345"}).body, "--auth, or with --allow_users"));
  for (const Strings& flags : {Strings{"--allow_users=12345, nobody"}, Strings{"--allow_users=65534"},
                               Strings{"--allow_users=all"}, Strings{"--auth_token_file", path() / "token"}}) {
    BOOST_TEST(answer_with(flags).status == 200, flags.front());
  }
}

BOOST_AUTO_TEST_CASE(a_user_who_does_not_exist_stops_the_start) {
  const Outcome outcome = run_host({"--logdir", path(), "--port=0", "--allow_users=no such user"});
  BOOST_TEST(outcome.code == 1);
  BOOST_TEST(contains(outcome.errors, R"("no such user", who is no user here)"));
}

BOOST_AUTO_TEST_CASE(a_client_that_has_closed_its_socket_is_nobodys) {
  const TakenPort listener;
  const auto server = Endpoint::parse("127.0.0.1:" + std::to_string(listener.number())).value_or(Endpoint{});
  sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(server.port), .sin_addr = {server.words[3]}, .sin_zero = {}};
  auto* any_address = reinterpret_cast<sockaddr*>(&address);  // NOLINT(*-reinterpret-cast): as sockets demand.
  socklen_t length = sizeof address;
  Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  BOOST_TEST_REQUIRE(::connect(socket.get(), any_address, length) == 0);
  BOOST_TEST_REQUIRE(::getsockname(socket.get(), any_address, &length) == 0);
  const Endpoint client{.words = server.words, .port = ntohs(address.sin_port)};

  BOOST_TEST((owner_of_client(client, server) == ::geteuid()));
  const auto row = detail::search_proc(client, server, true);
  BOOST_TEST((row && row->owner == ::geteuid() && row->inode != 0));
  socket = Descriptor();
  BOOST_TEST(!owner_of_client(client, server).has_value());
}

BOOST_AUTO_TEST_CASE(other_sites_cannot_change_anything) {
  const Board board({.flags = {"--debugger_port=" + std::to_string(free_port())}});
  const std::vector<Headers> foreign{{{"Sec-Fetch-Site", "cross-site"}},
                                     {{"Sec-Fetch-Site", "same-site"}, {"Origin", "http://localhost:8888"}},
                                     {{"Origin", "http://other.example"}},
                                     {{"Origin", "http://localhost:8888"}},
                                     {{"Origin", "http://notlocalhost"}},
                                     {{"Accept", "text/html,application/xhtml+xml,*/*"}},
                                     {{"Accept", "image/*"}, {"Referer", "http://localhost.example/"}},
                                     {{"Origin", "null"}}};
  const std::vector<Headers> own{
      {},
      {{"Sec-Fetch-Site", "none"}},
      {{"Sec-Fetch-Site", "same-origin"}, {"Origin", "https://hub.example"}},
      {{"Origin", "http://localhost"}},
      {{"Accept", "text/html,application/xhtml+xml,*/*"}, {"Referer", "http://localhost/#tab=debugger"}},
      {{"Origin", "http://hub.example"}, {"X-Forwarded-Host", "hub.example"}}};
  const Headers actions{{"GET", "debugger/ack"},    {"HEAD", "debugger/ack"},
                        {"POST", "debugger/ack"},   {"GET", "debugger/gated_grpc?mode=set_state"},
                        {"POST", "debugger/gates"}, {"POST", "debugger/continue"},
                        {"POST", "debugger/pause"}, {"GET", "profile/capture_profile"},
                        {"POST", "graphs/upload"}};
  for (const auto& [method, route] : actions) {
    auto ask = [&, call = Call{.method = method, .target = "/data/plugin/" + route}](const Headers& headers) mutable {
      call.headers = headers;
      return board.call(call).status;
    };
    for (const Headers& headers : foreign) BOOST_TEST(ask(headers) == 403, route << ' ' << headers.back().second);
    for (const Headers& headers : own) BOOST_TEST((ask(headers) == 200 || ask(headers) == 400), route);
  }
  const Answer framed = board.call({.target = "/", .headers = foreign.front()});
  BOOST_TEST(framed.status == 200);
  BOOST_TEST(framed.header("x-frame-options").empty());
  BOOST_TEST(!contains(framed.header("content-security-policy"), "frame-ancestors"));
}

BOOST_AUTO_TEST_CASE(open_to_the_network_it_warns_and_captures_only_where_allowed) {
  const auto nobody = "127.0.0.1:" + std::to_string(free_port());
  const auto capture = [&](const Board& board, const std::string& workers = "") {
    return board.call(
        {.target = "/data/plugin/profile/capture_profile?service_addr=" + nobody + "&worker_list=" + workers,
         .headers = {{"Authorization", "Bearer word"}}});
  };
  constexpr const char* kWarning = "anyone who can reach this machine";
  Board open({.flags = {"--bind_all"}});
  BOOST_TEST(contains(open.process().errors(), kWarning));
  BOOST_TEST(status_with(open, {{"Host", "node7.example"}}) == 200);
  BOOST_TEST(capture(open).status == 403);
  BOOST_TEST(contains(capture(open).body, "--profile_capture_allow"));

  const Board allowing({.flags = {"--bind_all", "--profile_capture_allow=127.0.*.1:*"}});
  BOOST_TEST(capture(allowing).status != 403);
  for (const char* worker : {"127.0.0.2", "localhost"}) BOOST_TEST(capture(allowing, worker).status == 403);

  write_file(path() / "token", "word");
  for (const Strings& flags : {Strings{}, {"--bind_all", "--auth_token_file", path() / "token"}}) {
    Board closed({.flags = flags});
    BOOST_TEST(!contains(closed.process().errors(), kWarning));
    BOOST_TEST(contains(capture(closed).body, nobody));
    BOOST_TEST(capture(closed).status != 403);
  }
}

BOOST_AUTO_TEST_CASE(no_parameter_leads_out_of_the_log_directories) {
  const auto fill = [&](const fs::path& run) {
    write_file(run / kEventFile, scalar("loss", 0, 4711, kEpoch));
    write_file(run / "projector_config.pbtxt",
               "embeddings { tensor_name: 'e' tensor_path: 'e.tsv' metadata_path: 'e.tsv' }");
    write_file(run / "e.tsv", "4711\n");
    write_file(run / "plugins/profile/s/h.trace.json", R"([{"ph":"X","name":"4711","ts":1,"dur":1,"pid":1,"tid":1}])");
  };
  fill(path() / "outside");
  fill(path() / "shared");
  fs::create_directory(path() / "logs");
  fs::create_directory_symlink(path() / "shared", path() / "logs/linked");
  const Board board({.logdir = path() / "logs"});
  board.wait_until_loaded();
  const auto routes = [](const std::string& run) {
    return Strings{"scalars/scalars?tag=loss&run=" + run, "projector/metadata?name=e&run=" + run,
                   "profile/data?tag=trace_viewer&host=h&run=" + run + "/s"};
  };
  for (const auto& route : routes("linked")) board.wait_for("/data/plugin/" + route, "4711");

  for (const std::string& outside :
       Strings{"../outside", "linked/../../outside", "%2e%2e%2foutside", path() / "outside"}) {
    auto targets = routes(outside);
    targets.insert(
        targets.end(),
        {"projector/metadata?run=linked&name=" + outside + "/e.tsv",
         "profile/data?tag=trace_viewer&run=linked/s&host=../../../" + outside + "/plugins/profile/s/h",
         "debugger/source_code?mode=content&file_path=" + outside + "/e.tsv", "scalars/static/" + outside + "/e.tsv"});
    for (const auto& target : targets) BOOST_TEST(board.get("/data/plugin/" + target).status / 100 == 4, target);
    BOOST_TEST(board.get("/static/" + outside + "/e.tsv").status == 404);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
