#include <atomic>
#include <future>

#include "runboard/event_writer.h"
#include "tests/plugins/s3/mock_store.h"
#include "tests/support/answers.h"
#include "tests/support/summaries.h"

namespace runboard::testing {
namespace bucket_test {

namespace fs = std::filesystem;
using Request = MockStore::Request;

const Strings kKeys{"AWS_ACCESS_KEY_ID=AKIDOFTEST", "AWS_SECRET_ACCESS_KEY=se/cr+et:word",
                    "AWS_SESSION_TOKEN=to/k+en="};

struct Bucket : MockStore {
  static std::string key_of(const std::string& run) { return "lab/" + run + '/' + kEventFile; }

  // With nothing of the user's own environment.
  [[nodiscard]] Launch launch(Strings environment = {}, Strings flags = {},
                              const std::string& url = "s3://logs/lab/") const {
    Strings program{"env", "-i", "HOME=" + home.path().string(), "TMPDIR=" + home.path().string(),
                    "S3_ENDPOINT=" + endpoint()};
    program.insert(program.end(), environment.begin(), environment.end());
    program.push_back(host_program());
    return {.flags = std::move(flags), .logdir = url, .program = std::move(program)};
  }

  [[nodiscard]] static std::string problem_of(const Launch& given) {
    const Board board(given);
    board.wait_until_loaded();
    return board.json("/data/changes")["problems"].at(0)["message"].text();
  }

  void refuse_with(const std::string& refusal) {
    spoil([refusal](const Request&, const std::string&) { return refusal; });
  }

  std::vector<Request> take_reads() {
    auto requests = take_requests();
    std::erase_if(requests, std::mem_fn(&Request::is_listing));
    return requests;
  }

  // The first request of a new host.
  Request first_request(const Launch& given) {
    take_requests();
    Board(given).wait_until_loaded();
    return take_requests().at(0);
  }

  TemporaryDirectory home;
};

// Records with a text of 1 MiB each.
std::string large_texts(int count) {
  const TemporaryDirectory folder;
  EventWriter writer(folder.path(), kEpoch);
  for (int step = 0; step < count; ++step) {
    writer.add_tensor("other", {.tag = "large"}, step, string_tensor({}, {std::string(1U << 20U, 'x')}), kEpoch);
  }
  writer.flush();
  return read_file(writer.path());
}

}  // namespace bucket_test

BOOST_FIXTURE_TEST_SUITE(bucket_test, Bucket)

BOOST_AUTO_TEST_CASE(every_dashboard_answers_as_from_disk) {
  const auto copy = home / "copy";
  fs::create_directory(copy);
  for (const char* part : {"logs", "profile", "debugger_v2", "embeddings"}) {
    fs::copy(source_path("tests/fixtures") / part, copy / part, fs::copy_options::recursive);
  }
  put_tree(copy, "lab/");
  put("lab/logs/", "");
  put("laboratory/other/" + std::string(kEventFile), losses(0, 3));
  const Board disk({.logdir = copy});
  const Board bucket(launch());
  for (const Board* board : {&disk, &bucket}) {
    board->wait_until_loaded();
    board->wait_for("/data/plugin/debugger-v2/runs", "debugger_v2/shape");
    board->wait_for("/data/plugin/profile/runs", "jax_mlp");
  }

  auto targets = summary_targets(disk);
  for (const auto& run : disk.json(targets.emplace_back("/data/plugin/projector/runs")).texts()) {
    for (const Parsed& embedding : disk.json("/data/plugin/projector/info?run=" + run)["embeddings"].items()) {
      const auto query = form_of({{"run", run}, {"name", embedding["tensorName"].text()}});
      targets.push_back("/data/plugin/projector/tensor?" + query);
      if (embedding.has("metadataPath")) targets.push_back("/data/plugin/projector/metadata?" + query);
    }
  }
  for (const auto& run : disk.json(targets.emplace_back("/data/plugin/profile/runs")).texts()) {
    const auto query = "tag=trace_viewer&run=" + run;
    for (const auto& host : disk.json(targets.emplace_back("/data/plugin/profile/hosts?" + query)).texts()) {
      targets.push_back("/data/plugin/profile/data?" + query + "&host=" + host);
    }
  }
  for (const auto& run : disk.json(targets.emplace_back("/data/plugin/debugger-v2/runs")).keys()) {
    targets.push_back("/data/plugin/debugger-v2/execution/data?begin=0&end=5&run=" + run);
  }
  BOOST_TEST(targets.size() > 150U);
  expect_same_answers(disk, bucket, targets);
  BOOST_TEST(bucket.json("/data/environment")["data_location"].text() == "s3://logs/lab/");
}

BOOST_AUTO_TEST_CASE(all_pages_are_listed_whatever_the_names) {
  Strings runs{"a b+c=d&e", "%41~<é>'\"", "x//y", "up/../down", "q?r#s"};
  for (std::size_t index = 0; index < 2 * kPageSize; ++index) runs.push_back("run" + std::to_string(index));
  for (const auto& run : runs) put(key_of(run), losses(0, 2));
  put(key_of("left/out"), losses(0, 2));
  const Board board(launch({}, {"--exclude=left"}));
  board.wait_until_loaded();
  BOOST_TEST(board.json("/data/runs").items().size() == runs.size());
  for (const auto& run : runs) BOOST_TEST(board.steps_of(percent_encoded(run)) == steps_from(0, 2), kEach);
}

BOOST_AUTO_TEST_CASE(changes_are_followed_and_only_what_is_new_is_read) {
  const auto first = losses(0, 5000);
  const Board board(launch());
  board.wait_for("/data/changes", "s3://logs/lab does not exist yet");
  put(key_of("run"), first);
  board.wait_for_steps("run", steps_from(0, 5000));

  take_requests();
  put(key_of("run"), first + losses(5000, 5010));
  board.wait_for_steps("run", steps_from(0, 5010));
  std::size_t bytes = 0;
  for (const Request& read : take_reads()) bytes += read.last + 1 - read.first;
  BOOST_TEST(bytes < first.size() / 10, "beside the new bytes, only samples of the old are read");

  put(key_of("run"), losses(7000, 13000));
  board.wait_for_steps("run", steps_from(7000, 13000));
  put(key_of("run"), losses(8000, 14000));  // Of the same size.
  board.wait_for_steps("run", steps_from(8000, 14000));
  put(key_of("new"), losses(0, 1));
  remove(key_of("run"));
  board.wait_for("/data/runs", R"(["new"])");
}

BOOST_AUTO_TEST_CASE(a_long_file_is_read_in_parts_side_by_side) {
  put(key_of("run"), large_texts(12) + losses(0, 3));
  std::atomic<int> started = 0;
  std::atomic<bool> was_alone = false;
  spoil([&](const Request& request, std::string answer) {
    if (request.last - request.first < (1U << 20U)) return answer;
    const int earlier = started++;
    if (earlier != 0) return answer;
    was_alone = thrown_by([&] { wait_until("another part", [&] { return started > 1; }); }) != "nothing was thrown";
    return answer;
  });
  Board(launch()).wait_for_steps("run", steps_from(0, 3));
  BOOST_TEST(started > 1);
  BOOST_TEST(!was_alone);
  spoil(nullptr);
}

BOOST_AUTO_TEST_CASE(reopening_costs_only_a_listing) {
  put(key_of("small"), losses(0, 3));
  put(key_of("large"), losses(0, 5000));
  put(key_of("cut"), losses(0, 3) + losses(3, 4).substr(0, 20));
  {
    Board board(launch());
    board.wait_until_loaded();
    BOOST_TEST(board.process().stop() == 0);
  }
  BOOST_TEST(!take_reads().empty());
  const Board board(launch());
  board.wait_until_loaded();
  BOOST_TEST(board.steps_of("large") == steps_from(0, 5000), kEach);
  BOOST_TEST(board.steps_of("small") == steps_from(0, 3), kEach);
  BOOST_TEST(board.steps_of("cut") == steps_from(0, 3), kEach);
  for (const Request& read : take_reads())
    BOOST_TEST(read.key == key_of("cut"), "only an unfinished record is read again");
}

BOOST_AUTO_TEST_CASE(passing_faults_are_retried) {
  put(key_of("run"), losses(0, 100));
  const std::vector<std::function<std::string(const std::string&)>> faults{
      [](const auto&) { return error(500, "InternalError"); },
      [](const auto&) { return error(503, "SlowDown"); },
      [](const auto&) { return answer(429, ""); },
      [](const auto&) { return error(400, "RequestTimeout"); },
      [](const auto&) { return std::string(); },
      [](const auto& right) { return right.substr(0, right.size() - 10); },
      [](const auto& right) { return replace_all(replace_all(right, "</Size>", "</Sizz>"), "bytes 0-", "bytes 1-"); }};
  for (const auto& fault : faults) {
    // Two of every three requests fail.
    spoil([fault, count = std::make_shared<std::atomic<int>>()](const Request&, const std::string& right) {
      return ++*count % 3 == 0 ? right : fault(right);
    });
    Board board(launch({}, {"--no_cache", "--reload_interval=0"}));
    board.wait_until_loaded();
    BOOST_TEST(board.steps_of("run") == steps_from(0, 100), kEach);
    BOOST_TEST(board.json("/data/changes")["problems"].items().empty());
    BOOST_TEST(take_requests().size() == 6U);
  }
}

BOOST_AUTO_TEST_CASE(a_server_that_ignores_ranges_is_read_right) {
  const auto bytes = large_texts(5) + losses(0, 3);
  put(key_of("run"), bytes);
  spoil([bytes](const Request& request, const std::string& right) {
    return request.is_listing() ? right : answer(200, bytes);
  });
  const Board board(launch());
  board.wait_for_steps("run", steps_from(0, 3));
  BOOST_TEST(board.json("/data/changes")["runs"].at(0)["damage_count"].integer() == 0);
}

BOOST_AUTO_TEST_CASE(an_outage_is_shown_and_loses_nothing) {
  put(key_of("run"), losses(0, 3));
  Board board(launch());
  board.wait_for_steps("run", steps_from(0, 3));
  refuse_with(error(503, "ServiceUnavailable"));
  board.wait_for("/data/changes", "keeps failing (503 ServiceUnavailable)");
  BOOST_TEST(board.steps_of("run") == steps_from(0, 3), kEach);

  put(key_of("run"), losses(0, 5));
  spoil([](const Request& request, const std::string& right) {
    return request.is_listing() ? right : error(403, "InvalidObjectState");
  });
  board.wait_for("/data/changes", "must be restored");
  spoil(nullptr);
  board.wait_for_steps("run", steps_from(0, 5));
  board.wait_for("/data/changes", R"("problems":[])");

  refuse_with(error(503, "SlowDown", "", "Retry-After: 3600\r\n"));
  take_requests();
  wait_until("a refusal", [&] { return !take_requests().empty(); });
  BOOST_TEST(board.process().stop() == 0);
  BOOST_TEST(!contains(board.process().errors(), "did not stop in time"));
}

BOOST_AUTO_TEST_CASE(local_runs_are_followed_while_a_listing_hangs) {
  put(key_of("run"), losses(0, 3));
  std::promise<void> released;
  spoil([release = released.get_future().share()](const Request&, const std::string& right) {
    release.wait();
    return right;
  });
  const auto file = home / "disk/run" / kEventFile;
  write_file(file, losses(0, 2));
  const Board board(launch({}, {"--logdir=" + (home / "disk").string()}));
  board.wait_for_steps("disk/run", steps_from(0, 2));
  write_file(file, losses(0, 4));
  board.wait_for_steps("disk/run", steps_from(0, 4));
  BOOST_TEST(contains(board.get("/data/changes").body, R"("loading":{)"));
  released.set_value();
  board.wait_until_loaded();
  BOOST_TEST(board.steps_of("lab/run") == steps_from(0, 3), kEach);
}

BOOST_AUTO_TEST_CASE(without_reloading_a_bucket_is_still_tried_until_it_answers) {
  put(key_of("run"), losses(0, 3));
  refuse_with(error(403, "AccessDenied"));
  const Board board(launch({}, {"--reload_interval=0"}));
  board.wait_for("/data/changes", "access is denied");
  spoil(nullptr);
  board.wait_for_steps("run", steps_from(0, 3));
  board.wait_for("/data/changes", R"("problems":[])");
}

BOOST_AUTO_TEST_CASE(a_tensor_that_was_out_of_reach_leaves_no_hole) {
  put(key_of("run"), record("summary { values { tag: 'w' histogram { min: 0 max: 1 right_edges: 1 counts: 2 } } }"));
  const PluginBoard board("distributions", launch());
  board.wait_until_loaded();
  const Headers query{{"tag", "w"}, {"width", "10"}, {"runs", "0"}};
  spoil([](const Request& request, const std::string& right) {
    return request.is_listing() ? right : error(403, "AccessDenied");
  });
  BOOST_TEST(contains(board.fetch("bands", query).body, "access is denied"));
  spoil(nullptr);
  BOOST_TEST(contains(board.fetch("bands", query).body, R"("fault":null)"));
}

BOOST_AUTO_TEST_CASE(reading_ends_when_the_client_has_left) {
  const std::string histogram = "summary { values { tag: 'w' histogram { min: 0 max: 1 right_edges: 1 counts: 2 } } }";
  put(key_of("run"), record("step: 1 " + histogram) + record("step: 2 " + histogram));
  const Board board(launch());
  board.wait_until_loaded();
  std::atomic<int> reads = 0;
  std::promise<void> released;
  spoil([&reads, release = released.get_future().share()](const Request& request, const std::string& right) {
    if (request.is_listing()) return right;
    const int earlier = reads++;
    if (earlier > 0) return error(403, "AccessDenied");
    release.wait();
    return right;
  });
  const std::string target = "/data/plugin/distributions/bands?tag=w&width=10&runs=0";
  {
    const Client leaving(board.port());
    leaving.send({.target = target});
    wait_until("the first read", [&] { return reads == 1; });
  }
  BOOST_TEST(board.get("/data/runs").status == 200);  // By now the host has seen it leave.
  released.set_value();
  BOOST_TEST(contains(board.get(target).body, "access is denied"));
  BOOST_TEST(reads == 2);
}

BOOST_AUTO_TEST_CASE(a_root_may_lie_in_another) {
  put(key_of("inner/run"), losses(0, 3));
  const Board board(launch({}, {"--logdir=s3://logs/lab/inner", "--reload_interval=0"}));
  board.wait_until_loaded();
  for (const char* run : {"lab/inner/run", "inner/run"}) BOOST_TEST(board.steps_of(run) == steps_from(0, 3), kEach);
}

BOOST_AUTO_TEST_CASE(refusals_are_said_plainly) {
  BOOST_TEST(contains(problem_of(launch({}, {}, "s3://lost/lab")), R"(there is no bucket named "lost")"));
  BOOST_TEST(contains(problem_of(launch({}, {}, "s3://a:9000/lab")), "goes into S3_ENDPOINT"));
  BOOST_TEST(contains(problem_of(launch({"AWS_PROFILE=lab"})), R"(AWS_PROFILE names "lab")"));
  BOOST_TEST(contains(problem_of(launch({kKeys[0]})), "lack the secret"));
  refuse_with(error(403, "AccessDenied"));
  BOOST_TEST(contains(problem_of(launch()), "access is denied, and no keys were found"));
  BOOST_TEST(contains(problem_of(launch(kKeys)), "access is denied to the keys from AWS_ACCESS_KEY_ID"));
  refuse_with(error(400, "ExpiredToken"));
  BOOST_TEST(contains(problem_of(launch(kKeys)), "have expired"));
  for (const auto& refusal : {error(301, "PermanentRedirect", "", "x-amz-bucket-region: eu-west-2\r\n"),
                              error(400, "AuthorizationHeaderMalformed", "<Region>eu-west-2</Region>")}) {
    refuse_with(refusal);
    BOOST_TEST(contains(problem_of(launch({"AWS_REGION=us-west-1"})), "is in the region eu-west-2, not us-west-1"));
  }
  refuse_with(answer(200, "<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>"));
  BOOST_TEST(contains(problem_of(launch()), "does not page its listing"));
  BOOST_TEST(contains(run_host({"--logdir=hdfs://name/logs", "--port=0"}).errors, "no plugin reads hdfs://"));
}

BOOST_AUTO_TEST_CASE(a_region_that_was_not_chosen_is_found) {
  put(key_of("run"), losses(0, 3));
  spoil([](const Request& request, const std::string& right) {
    const bool is_right = request.header("authorization").find("/eu-west-2/s3/") != std::string::npos;
    return is_right ? right : error(400, "AuthorizationHeaderMalformed", "<Region>eu-west-2</Region>");
  });
  Board(launch(kKeys)).wait_for_steps("run", steps_from(0, 3));
}

BOOST_AUTO_TEST_CASE(keys_come_from_the_environment_or_the_shared_files) {
  BOOST_TEST(first_request(launch()).header("authorization").empty());
  write_file(home / ".aws/credentials",
             "\xEF\xBB\xBF[default]\r\naws_access_key_id = USUAL # mine\r\naws_secret_access_key=s\r\n"
             "; a comment\n[ lab ]\nAWS_ACCESS_KEY_ID=OFLAB\naws_secret_access_key=s\naws_session_token = a/b==");
  write_file(home / ".aws/config", "[default]\nregion = eu-north-1\n[profile lab]\nregion=ap-south-1\n");
  const auto expect = [&](const Launch& given, const std::string& id, const std::string& region,
                          const std::string& token) {
    const Request request = first_request(given);
    BOOST_TEST(contains(request.header("authorization"), "AWS4-HMAC-SHA256 Credential=" + id + '/'));
    BOOST_TEST(contains(request.header("authorization"), '/' + region + "/s3/aws4_request"));
    BOOST_TEST(
        contains(request.header("authorization"), token.empty() ? "x-amz-content-sha256" : "x-amz-security-token"));
    BOOST_TEST(request.header("x-amz-security-token") == token);
  };
  expect(launch(), "USUAL", "eu-north-1", "");
  expect(launch({"AWS_PROFILE=lab"}), "OFLAB", "ap-south-1", "a/b==");
  expect(launch({kKeys[0], kKeys[1], kKeys[2], "S3_REGION=sa-east-1"}), "AKIDOFTEST", "sa-east-1", "to/k+en=");
  expect(launch({"S3_ENDPOINT=" + endpoint().substr(7), "S3_USE_HTTPS=0"}), "USUAL", "eu-north-1", "");
  expect(launch({"S3_ENDPOINT=", "AWS_ENDPOINT_URL=" + endpoint() + '/'}), "USUAL", "eu-north-1", "");
  BOOST_TEST(first_request(launch({"AWS_NO_SIGN_REQUEST=yes"})).header("authorization").empty());

  const auto google = "GS_ENDPOINT=" + endpoint();
  expect(launch({google, "GS_ACCESS_KEY_ID=GOOG1", "GS_SECRET_ACCESS_KEY=s"}, {}, "gs://logs"), "GOOG1", "auto", "");
  BOOST_TEST(first_request(launch({google}, {}, "gs://logs")).header("authorization").empty());
}

BOOST_AUTO_TEST_CASE(the_endpoint_for_s3_is_taken_and_no_other_services) {
  MockStore other;
  const auto nested = [](const std::string& service, const MockStore& store) {
    return service + " =\n  endpoint_url = " + store.endpoint() + '\n';
  };
  const auto for_all = [](const MockStore& store) { return "endpoint_url = " + store.endpoint() + '\n'; };
  for (const auto& config :
       {for_all(*this) + nested("sts", other), nested("sts", other) + for_all(*this),
        nested("s3", *this) + for_all(other),
        "services = lab\n" + for_all(other) + "[services lab]\n" + nested("s3", *this) + nested("dynamodb", other)}) {
    write_file(home / ".aws/config", "[default]\n" + config);
    BOOST_TEST(first_request(launch({"S3_ENDPOINT="})).is_listing());
  }
  BOOST_TEST(other.take_requests().empty());
  write_file(home / ".aws/config", "[default]\nservices = gone\n");
  BOOST_TEST(contains(problem_of(launch()), R"(the services "gone")"));
}

BOOST_AUTO_TEST_CASE(an_object_that_is_stored_compressed_is_read_whole) {
  const auto plain = losses(0, 2000);
  write_file(home / "plain", plain);
  const auto packed = run_command({"gzip", "--stdout", home / "plain"}).output;
  put(key_of("run"), packed);
  const Spoiler as_amazon = [packed](const Request& request, const std::string& right) {
    if (request.is_listing()) return right;
    if (request.header("range").empty()) return answer(200, packed, "Content-Encoding: gzip\r\n");
    return replace_all(right, "Connection: close\r\n", "Connection: close\r\nContent-Encoding: gzip\r\n");
  };
  const Spoiler as_google = [plain](const Request& request, const std::string& right) {
    return request.is_listing() ? right : answer(200, plain, "x-goog-stored-content-encoding: gzip\r\n");
  };
  for (const Spoiler& store : {as_amazon, as_google}) {
    spoil(store);
    Strings command = launch().program;
    command.insert(command.end(), {"export", "--no_cache", "--logdir=s3://logs/lab"});
    BOOST_TEST(std::ranges::count(run_command(command).output, '\n') == 1 + 2000);
  }
}

BOOST_AUTO_TEST_CASE(secrets_appear_in_no_log_or_route) {
  refuse_with(error(400, "Odd", "<Message>AKIDOFTEST sent to/k+en= and to%2Fk%2Ben%3D, for se/cr+et:word</Message>"));
  Board board(launch(kKeys));
  auto said = board.wait_for("/data/changes", "*** sent *** and ***, for ***").body;
  for (const char* route : {"environment", "logdir", "modules", "plugins_listing"})
    said += board.get("/data/" + std::string(route)).body;
  const Outcome in_url = run_host({"--logdir=s3://AKIDOFTEST:se/cr+et:word@logs/lab", "--print_flags"});
  BOOST_TEST(in_url.code == 1);
  said += board.process().errors() + in_url.errors + in_url.output;
  for (const char* secret : {"AKIDOFTEST", "cr+et", "k+en"}) BOOST_TEST(!contains(said, secret));
}

BOOST_AUTO_TEST_CASE(no_server_is_contacted_but_the_endpoint) {
  MockStore other;
  refuse_with(error(307, "TemporaryRedirect", "", "Location: " + other.endpoint() + "/logs/\r\n"));
  BOOST_TEST(contains(problem_of(launch({"AWS_EC2_METADATA_SERVICE_ENDPOINT=" + other.endpoint(),
                                         "AWS_CONTAINER_CREDENTIALS_FULL_URI=" + other.endpoint()})),
                      "307"));
  BOOST_TEST(other.take_requests().empty());
}

BOOST_AUTO_TEST_CASE(a_config_in_a_bucket_reaches_nothing_outside_it) {
  write_file(home / "local.tsv", "1\t2\n");
  put("private.tsv", "1\t2\n");
  put("lab/own.tsv", "1\t2\n");
  std::string config;
  const Strings paths{"./own.tsv", "../private.tsv", "s3://logs/private.tsv", home / "local.tsv"};
  for (const auto& path : paths) config += "embeddings { tensor_path: '" + path + "' }";
  put("lab/projector_config.pbtxt", config);
  const PluginBoard board("projector", launch());
  board.wait_until_loaded();
  for (const auto& path : paths)
    BOOST_TEST(board.fetch("tensor", {{"run", "."}, {"name", path}}).status == (path == paths[0] ? 200 : 404));
}

BOOST_AUTO_TEST_CASE(nothing_tries_to_write_to_a_bucket) {
  const Board board(launch());
  const auto answer = board.get("/data/plugin/profile/capture_profile?service_addr=" + endpoint().substr(7));
  BOOST_TEST(contains(answer.body, "no log directory on a disk"));
  const auto pills = "--debugger_data_server_grpc_port=" + std::to_string(free_port());
  BOOST_TEST(contains(thrown_by([&] { Board(launch({}, {pills})); }), "must be on a disk"));
}

BOOST_AUTO_TEST_CASE(readers_and_settings_work_in_a_bucket) {
  put("lab/run/metrics.csv", "step,loss\n1,3\n2,2\n");
  put("lab/run/hparams.yaml", "lr: 0.5\n");
  put("lab/job/checkpoint-5/trainer_state.json", R"({"log_history": [{"step": 5, "loss": 1}]})");
  put("lab/mlflow.db", "SQLite format 3");
  const Board board(launch());
  board.wait_for_steps("run", {1, 2});
  board.wait_for_steps("job", {5}, "train/loss");
  board.wait_for("/data/plugin/hparams/table", R"("lr":0.5)");
  board.wait_for("/data/changes", "cannot be opened in a bucket");
  put("lab/run/metrics.csv", "step,loss\n1,3\n2,2\n3,1\n");
  board.wait_for_steps("run", {1, 2, 3});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
