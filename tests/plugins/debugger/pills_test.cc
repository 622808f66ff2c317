#include <csignal>

#include "tests/plugins/debugger/debugger_board.h"
#include "tests/support/another_user.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(pills_test)

namespace fs = std::filesystem;

constexpr const char* kRun = "__debugger_data__";

struct PillBoard : DebuggerBoard {
  explicit PillBoard(const Launch& launch = {}) : DebuggerBoard(kPills, launch) {}

  void run(std::int64_t step, const std::vector<TensorEvent>& pills) const {
    const auto stream = open();
    stream->write(run_start_event(step));
    for (const auto& pill : pills) stream->write(pill.encode());
    expect_clean_end(*stream, 1);
  }

  // Those of the node "a".
  [[nodiscard]] std::vector<Parsed> pills(Headers form = {}) const {
    form.insert(form.end(), {{"node_names", R"(["a"])"}, {"run", kRun}});
    const Parsed answer(post("health_pills", form).body);
    return answer.has("a") ? answer["a"].items() : std::vector<Parsed>();
  }
};

Steps means_of(const std::vector<Parsed>& pills) {
  Steps means;
  for (const Parsed& pill : pills) means.push_back(static_cast<std::int64_t>(pill["value"].at(10).number()));
  return means;
}

BOOST_FIXTURE_TEST_CASE(slots_devices_and_restarts_share_a_step_and_lose_nothing, PillBoard) {
  auto other_slot = pill_event("a", 2);
  other_slot.slot = 1;
  auto other_device = pill_event("a", 3);
  other_device.device = "gpu";
  run(1, {pill_event("a", 1), other_slot, other_device});
  run(2, {pill_event("a", 4)});
  run(1, {pill_event("a", 5)});
  const auto first = pills({{"step", "1"}});
  BOOST_TEST(means_of(first) == (Steps{1, 2, 3, 5}), kEach);
  BOOST_TEST(first.at(1)["output_slot"].integer() == 1);
  BOOST_TEST(first.at(2)["device_name"].text() == "gpu");
  BOOST_TEST(means_of(pills({{"step", "2"}})) == Steps{4}, kEach);
  BOOST_TEST(pills().size() == 5U);

  const Parsed listed = Parsed(wait_for("/data/changes", kRun).body)["runs"].at(0);
  BOOST_TEST(listed["last_time"].number() <= EventWriter::now());
}

BOOST_FIXTURE_TEST_CASE(a_sample_is_spread_and_history_keeps_every_first_nan, PillBoard) {
  for (int step = 1; step <= 100; ++step) run(step, {pill_event("calm", 0), pill_event("a", step, step == 33 ? 1 : 0)});
  BOOST_TEST(means_of(pills()) == (Steps{10, 20, 30, 40, 50, 60, 70, 80, 90, 100}), kEach);
  Headers query{{"node_name", "a"}, {"device_name", "cpu"}, {"buckets", "4"}};
  BOOST_TEST(means_of(ask("pill_history", query)["pills"].items()) == (Steps{25, 33, 75, 100}), kEach);
  query.insert(query.end(), {{"first_step", "7"}, {"last_step", "8"}});
  BOOST_TEST(means_of(ask("pill_history", query)["pills"].items()) == (Steps{7, 8}), kEach);
  BOOST_TEST(ask("pill_tensors")["tensors"].at(0)["first_bad_step"].integer() == 33);
  BOOST_TEST(ask("pill_tensors", {{"pattern", "^CA"}})["count"].integer() == 1);
}

BOOST_FIXTURE_TEST_CASE(a_restarted_program_does_not_get_the_old_ones_nan, PillBoard) {
  for (const int nans : {1, 0}) {
    run(1, {pill_event("a", 1)});
    run(2, {pill_event("a", 2, nans)});
  }
  BOOST_TEST(ask("pill_alerts")["alerts"].items().empty());
  BOOST_TEST(ask("pill_tensors")["tensors"].at(0)["count"].integer() == 2);
  BOOST_TEST(ask("pill_alerts", {{"program", "1"}})["alerts"].at(0)["first_step"].integer() == 2);
  BOOST_TEST(ask("numerics_alert_report").items().size() == 1U);
}

BOOST_FIXTURE_TEST_CASE(a_restart_is_known_by_its_pause_whatever_step_it_begins_with, PillBoard) {
  double pauses = 0;
  for (const Steps& program : {Steps{2}, Steps{2, 3, 6}, Steps{3, 5, 4}}) {
    pauses += 5e6;
    for (const auto step : program) {
      auto pill = pill_event("a", 1);
      pill.micros += pauses;
      run(step, {pill});
    }
  }
  BOOST_TEST(ask("pill_tensors")["program_count"].integer() == 3);
}

BOOST_AUTO_TEST_CASE(a_sample_limit_of_zero_gives_all) {
  const PillBoard board({.flags = {"--samples_per_plugin=scalars=5,debugger=0"}});
  board.run(1, std::vector(25, pill_event("a", 1)));
  BOOST_TEST(board.pills().size() == 25U);
}

BOOST_FIXTURE_TEST_CASE(a_worker_without_metadata_counts_in_microseconds, PillBoard) {
  const auto stream = open();
  stream->write(pill_event("a", 1).encode());
  // Readable while the run is still going on.
  wait_until("the pill", [&] { return !pills().empty(); });
  BOOST_TEST(pills().at(0)["step"].number() == EventWriter::now() * 1e6, boost::test_tools::tolerance(1e-6));
}

BOOST_FIXTURE_TEST_CASE(a_run_name_is_never_a_path, PillBoard) {
  run(1, {pill_event("a", 1)});
  for (const std::string& name : Strings{"../logs/__debugger_data__", logdir() / kRun}) {
    BOOST_TEST(post("health_pills", {{"node_names", R"(["a"])"}, {"run", name}, {"step", "1"}}).status == 404);
  }
}

BOOST_AUTO_TEST_CASE(pills_and_alerts_survive_a_kill) {
  const TemporaryDirectory logs;
  for (int life = 1; life <= 3; ++life) {
    PillBoard board({.logdir = logs.path()});
    board.run(life, {pill_event("a", life, 4)});
    if (life < 3) {
      board.process().stop(SIGKILL);
      continue;
    }
    BOOST_TEST(means_of(board.pills()) == (Steps{1, 2, 3}), kEach);
    BOOST_TEST(board.ask("numerics_alert_report").at(0)["nan_event_count"].integer() == 3);
  }
}

BOOST_AUTO_TEST_CASE(a_damaged_backup_costs_only_its_damaged_entries) {
  const TemporaryDirectory logs;
  const auto path = logs / kRun / "debugger_alert_registry_backup.json";
  const std::string backup = R"([7, ["d", "part:0", {"nan": [1, 2, 3]}],
      ["d", "sound:0", {"nan": [0, -1, -1], "neg_inf": [2, 5, 6], "pos_inf": [0, -1, -1]}]])";
  write_file(path, backup);
  write_file(logs / "other", "untouched");
  std::filesystem::create_symlink(logs / "other", path.string() + ".skipped");
  const PillBoard board({.logdir = logs.path()});
  const auto report = board.ask("numerics_alert_report");
  BOOST_TEST(report.items().size() == 1U);
  BOOST_TEST(report.at(0)["first_timestamp"].number() == 5);
  BOOST_TEST(read_file(path.string() + ".skipped") == backup);
  BOOST_TEST(read_file(logs / "other") == "untouched");
}

BOOST_AUTO_TEST_CASE(rotation_deletes_only_its_own_oldest_files) {
  const TemporaryDirectory logs;
  const Strings foreign{"events.out.tfevents.1.host", "events.debugger.notes.txt",
                        "events.debugger.1.1.out.tfevents.1.host.gz", "events.debugger.1.1.out.tfevents.1.host (copy)"};
  for (const auto& name : foreign) write_file(logs / kRun / name, std::string(9000, 'x'));
  const PillBoard board(
      {.flags = {"--debugger_file_bytes=1000", "--debugger_total_bytes=3000"}, .logdir = logs.path()});
  for (int step = 1; step <= 100; ++step) {
    board.run(step, {pill_event("a", step)});
    if (step == 1) BOOST_TEST(board.pills({{"step", "1"}}).size() == 1U);
  }
  for (const auto& name : foreign) BOOST_TEST(fs::remove(logs / kRun / name));
  std::uintmax_t total = 0;
  for (const auto& entry : fs::directory_iterator(logs / kRun)) total += entry.file_size();
  BOOST_TEST(total < 4300U);
  BOOST_TEST(board.pills({{"step", "1"}}).empty());
  BOOST_TEST(board.pills({{"step", "92"}}).size() == 1U);
}

BOOST_FIXTURE_TEST_CASE(a_deleted_folder_is_made_again, PillBoard) {
  run(1, {pill_event("a", 1)});
  fs::remove_all(logdir() / kRun);
  run(2, {pill_event("a", 2)});
  BOOST_TEST(means_of(pills()) == Steps{2}, kEach);
}

BOOST_AUTO_TEST_CASE(a_folder_that_cannot_be_written_is_reported_and_the_program_goes_on) {
  const TemporaryDirectory logs;
  write_file(logs / kRun, "in the way, even for root");
  PillBoard board({.logdir = logs.path()});
  board.run(1, {pill_event("a", 1, 1)});
  const auto error = board.ask("status")["pills"]["disk_error"].text();
  BOOST_TEST(contains(error, "cannot write " + (logs / kRun).string()));
  BOOST_TEST(contains(error, "1 pill was not kept"));
  BOOST_TEST(contains(board.process().errors(), "programs go on"));
  BOOST_TEST(board.ask("numerics_alert_report").items().size() == 1U);

  fs::remove(logs / kRun);
  board.run(2, {pill_event("a", 2)});
  BOOST_TEST(means_of(board.pills()) == Steps{2}, kEach);
}

BOOST_AUTO_TEST_CASE(a_disk_that_fills_up_leaves_whole_records) {
  const PillBoard board({.program = {"prlimit", "--fsize=4000", host_program()}});
  board.run(1, {pill_event("a", 1)});
  board.run(2, std::vector(50, pill_event("a", 2)));
  BOOST_TEST(contains(board.ask("status")["pills"]["disk_error"].text(), "File too large; 50 pills were not kept"));
  board.run(3, {pill_event("a", 3)});
  BOOST_TEST(means_of(board.pills()) == (Steps{1, 3}), kEach);
}

BOOST_AUTO_TEST_CASE(another_user_of_the_machine_cannot_send_any, *boost::unit_test::precondition(runs_as_root)) {
  const auto ending_with = [](const Strings& flags) {
    const DebuggerBoard board(kPills, {.flags = flags});
    const auto send = [&] {
      const Stream call = board.open("/tensorflow.EventListener/SendSourceFiles");
      call->write("");
      return end_of(*call).status.code;
    };
    BOOST_TEST((send() == rpc::Code::kOk));
    const AsAnotherUser another;
    return send();
  };
  BOOST_TEST((ending_with({}) == rpc::Code::kPermissionDenied));
  BOOST_TEST((ending_with({"--allow_users=nobody"}) == rpc::Code::kOk));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
