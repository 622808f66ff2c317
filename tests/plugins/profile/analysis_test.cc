#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runboard/event_writer.h"
#include "tests/plugins/profile/profile_board.h"

namespace runboard::testing {
namespace analysis_test {

using std::to_string;

// All times here are in microseconds.
struct Lane {
  [[nodiscard]] std::string event(const std::string& phase, const std::string& category, const std::string& name,
                                  int time, const std::string& rest) const {
    return R"({"ph":")" + phase + R"(","cat":")" + category + R"(","name":")" + name + R"(","pid":)" +
           to_string(process) + R"(,"tid":)" + to_string(thread) + R"(,"ts":)" + to_string(time) + ',' + rest + "},";
  }
  [[nodiscard]] std::string span(const std::string& category, const std::string& name, int start, int end,
                                 const std::string& arguments = "") const {
    return event("X", category, name, start, R"("dur":)" + to_string(end - start) + R"(,"args":{)" + arguments + '}');
  }

  int process;
  int thread;
};

constexpr Lane kMain{100, 1}, kHelper{100, 2}, kStream{0, 7}, kOtherStream{0, 8}, kSecondGpu{1, 7};

std::string step(int number, int start, int end) {
  return kMain.span("user_annotation", "ProfilerStep#" + to_string(number), start, end);
}

std::string host_op(const std::string& name, int start, int end) { return kMain.span("cpu_op", name, start, end); }

std::string loader(const Lane& lane, int start, int end) {
  return lane.span("user_annotation", "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__", start, end);
}

// The op "mm", which launches the kernel "gemm".
std::string launch(int at, int start, int end) {
  const auto id = R"("id":)" + to_string(at);
  return host_op("mm", at - 5, at + 20) + kMain.span("cuda_runtime", "cudaLaunchKernel", at, at + 10) +
         kMain.event("s", "ac2g", "ac2g", at, id) + kStream.event("f", "ac2g", "ac2g", start, id) +
         kStream.span("kernel", "gemm", start, end, R"("grid":[8, 2, 1],"registers per thread":32)");
}

std::string gpu_step() {
  return step(1, 0, 1000) + loader(kMain, 0, 200) + host_op("stack", 50, 100) +
         kStream.span("gpu_user_annotation", "ProfilerStep#1", 200, 900) +
         kStream.span("gpu_memcpy", "Memcpy HtoD (Pageable -> Device)", 200, 320) + launch(310, 320, 620) +
         kOtherStream.span("kernel", "ncclDevKernel_AllReduce", 550, 750);
}

// Steps of 1000 µs that compute until they join an all-reduce, which ends with the step.
std::string rank_joining_at(const std::vector<int>& joins, int clock = 0, int first_step = 0) {
  std::string events;
  for (const int join : joins) {
    events += step(first_step++, clock, clock + 1000) + kStream.span("kernel", "gemm", clock, clock + join) +
              kStream.span("kernel", "ncclDevKernel_AllReduce", clock + join, clock + 1000);
    clock += 1000;
  }
  return events;
}

std::string memory_event(int time, int change, int in_use) {
  return kMain.event("i", "cpu_instant_event", "[memory]", time,
                     R"("args":{"Device Type":1,"Device Id":0,"Total Reserved":9000,"Bytes":)" + to_string(change) +
                         R"(,"Total Allocated":)" + to_string(in_use) + '}');
}

struct XEvent {
  std::string name;
  std::int64_t start;
  std::int64_t end;
  std::string hlo_category{};
};

std::string plane(const std::string& name, const std::map<std::string, std::vector<XEvent>>& lines) {
  using wire::bytes_field, wire::integer_field;
  const auto entry = [](std::int64_t id, const std::string& text) {
    return integer_field(1, id) + bytes_field(2, bytes_field(2, text));
  };
  auto bytes = bytes_field(2, name) + bytes_field(5, entry(1, "hlo_category"));
  std::int64_t id = 0;
  for (const auto& [line_name, events] : lines) {
    auto line = bytes_field(2, line_name);
    for (const XEvent& event : events) {
      bytes += bytes_field(4, entry(++id, event.name));
      line += bytes_field(4, integer_field(1, id) + integer_field(2, event.start * 1'000'000) +
                                 integer_field(3, (event.end - event.start) * 1'000'000) +
                                 bytes_field(4, integer_field(1, 1) + bytes_field(5, event.hlo_category)));
    }
    bytes += bytes_field(3, line);
  }
  return bytes_field(1, bytes);
}

Numbers numbers_in(const Parsed& object, const Strings& keys) {
  Numbers numbers;
  for (const auto& key : keys) numbers.push_back(object[key].number());
  return numbers;
}

Numbers parts_of(const Parsed& split) {
  return numbers_in(split, {"compute_us", "communication_us", "input_us", "idle_us"});
}

Strings column_of(const Parsed& rows, const std::string& key) {
  Strings texts;
  for (const Parsed& row : rows.items()) texts.push_back(row[key].text());
  return texts;
}

struct AnalysisBoard : ProfileBoard {
  // The host is on the catalog, and so are those that were added before it.
  void await(const std::string& host) const { wait_for(route("catalog"), R"("name":")" + host + '"'); }

  void load(const std::string& events, const std::string& host = "h", const std::string& header = "") const {
    publish(host + ".trace.json", '{' + header + R"("traceEvents":[)" + events + "{}]}");
    await(host);
  }
  void load_rank(int rank, const std::string& events, const std::string& suffix = "") const {
    load(events, 'r' + to_string(rank) + suffix, R"("distributedInfo":{"rank":)" + to_string(rank) + "},");
  }
  void load_xspace(const std::string& planes) {
    run = "s";
    publish("plugins/profile/s/h.xplane.pb", planes);
    await("h");
  }

  // Whole at once, so that no scan finds a part of it.
  void publish(const std::string& name, const std::string& bytes) const {
    write_file(logdir() / (name + ".part"), bytes);
    std::filesystem::rename(logdir() / (name + ".part"), logdir() / name);
  }

  [[nodiscard]] Parsed analysis(const std::string& tool, const std::string& host = "h",
                                const std::string& rest = "") const {
    const auto target = route("analysis/" + tool + "?run=" + run + "&host=" + host + rest);
    Answer answer;
    wait_until("the trace", [&] { return (answer = get(target)).status != 202; });
    BOOST_TEST_REQUIRE(answer.status == 200, answer.body);
    return Parsed(answer.body);
  }

  std::string run = ".";
};

}  // namespace analysis_test

BOOST_FIXTURE_TEST_SUITE(analysis_test, AnalysisBoard)

BOOST_AUTO_TEST_CASE(each_moment_of_a_gpu_step_is_in_one_part) {
  load(gpu_step());
  const auto overview = analysis("overview");
  BOOST_TEST(overview["basis"].text() == "accelerator");
  BOOST_TEST(parts_of(overview["mean"]) == (Numbers{300, 130, 320, 250}), kEach);
  BOOST_TEST(column_of(overview["utilization"], "name") == Strings{"GPU 0"}, kEach);
  BOOST_TEST(overview["utilization"].at(0)["busy_us"].number() == 550);
}

BOOST_AUTO_TEST_CASE(advice_quotes_its_figure_and_the_greatest_loss_leads) {
  load(gpu_step());
  const auto advice = analysis("overview")["advice"];
  BOOST_TEST(column_of(advice, "topic") == (Strings{"idle", "loading", "communication", "copying"}), kEach);
  BOOST_TEST(advice.at(1)["finding"].text() == "Waiting for input takes 20% of step time.");
  BOOST_TEST(contains(advice.at(1)["remedy"].text(), "Give it num_workers"));
  BOOST_TEST(contains(advice.at(3)["remedy"].text(), "pin_memory"));
}

BOOST_AUTO_TEST_CASE(loading_costs_nothing_while_the_gpu_has_work) {
  load(step(1, 0, 1000) + loader(kMain, 0, 600) + kStream.span("kernel", "gemm", 0, 950));
  const auto overview = analysis("overview");
  BOOST_TEST(parts_of(overview["mean"]) == (Numbers{950, 0, 0, 50}), kEach);
  BOOST_TEST(overview["advice"].items().empty());
  BOOST_TEST(analysis("input")["waited_us"].number() == 600);
}

BOOST_AUTO_TEST_CASE(a_step_lasts_until_the_gpu_has_done_what_it_launched) {
  load(step(1, 0, 100) + launch(10, 50, 250) + step(2, 100, 200) + launch(110, 250, 450));
  const auto steps = analysis("steps")["rows"];
  BOOST_TEST(parts_of(steps.at(0)) == (Numbers{200, 0, 0, 50}), kEach);
  BOOST_TEST(parts_of(steps.at(1)) == (Numbers{200, 0, 0, 0}), kEach);
  BOOST_TEST(steps.at(1)["window"].numbers() == (Numbers{100, 450}), kEach);
}

BOOST_AUTO_TEST_CASE(the_step_that_the_last_call_of_step_begins_is_not_counted) {
  load(step(1, 0, 100) + host_op("mm", 0, 90) + step(2, 100, 200) + host_op("mm", 100, 190) + step(3, 200, 230) +
       loader(kMain, 200, 220));
  const auto overview = analysis("overview");
  BOOST_TEST(numbers_in(overview, {"step_count", "unfinished_steps"}) == (Numbers{2, 1}), kEach);
  BOOST_TEST(parts_of(overview["mean"]) == (Numbers{90, 0, 0, 10}), kEach);
}

BOOST_AUTO_TEST_CASE(kernels_that_were_launched_before_the_recording_are_in_no_step) {
  load(kStream.span("kernel", "old", 20, 300) + step(1, 0, 100) + launch(10, 300, 400) + step(2, 100, 200) +
       launch(110, 400, 500));
  BOOST_TEST(parts_of(analysis("overview")["mean"]) == (Numbers{100, 0, 0, 0}), kEach);
}

BOOST_AUTO_TEST_CASE(a_step_of_jax_lasts_until_its_program_has_run) {
  std::filesystem::copy(source_path("tests/fixtures/profile/jax_unblocked"), logdir(),
                        std::filesystem::copy_options::recursive);
  await("h");
  run = "s";
  // Its 4 steps were dispatched within a millisecond, and the program measured 63 ms until the last result.
  const auto overview = analysis("overview");
  BOOST_TEST(overview["mean"]["duration_us"].number() == 63'000.0 / 4, boost::test_tools::tolerance(0.1));
  BOOST_TEST(overview["advice"].items().empty());
}

BOOST_AUTO_TEST_CASE(a_kernel_without_a_start_is_left_out_and_one_with_a_wild_end_is_ended) {
  constexpr int kNow = 1'000'000'000;
  std::string events = step(1, kNow, kNow + 1000) + kStream.span("kernel", "untimed", 0, 0) +
                       kStream.span("kernel", "wild", kNow, 2 * kNow);
  for (const int start : {100, 200, 300}) events += kStream.span("kernel", "gemm", kNow + start, kNow + start + 50);
  load(events);
  BOOST_TEST(about("h")["duration_us"].number() == 1000);
  BOOST_TEST(about("h")["notes"].items().size() == 2U);
  BOOST_TEST(parts_of(analysis("overview")["mean"]) == (Numbers{250, 0, 0, 750}), kEach);
}

BOOST_AUTO_TEST_CASE(without_flows_a_kernel_goes_to_its_op_by_correlation) {
  const auto launch_with = [](const std::string& runtime) {
    return host_op("mm", 0, 30) + kMain.span(runtime, "launch", 10, 20, R"("correlation":7)") +
           kStream.span("kernel", "gemm", 50, 250, R"("correlation":7)");
  };
  load(launch_with("xpu_runtime"));
  load(launch_with("cuda_runtime") + kMain.event("s", "ac2g", "ac2g", 10, R"("id":7)") +
           kStream.event("f", "ac2g", "ac2g", 50, R"("id":7)"),
       "both");
  for (const auto* host : {"h", "both"}) {
    BOOST_TEST(
        numbers_in(row_of(analysis("ops", host)["rows"], "mm"), {"self_us", "launched_us"}) == (Numbers{20, 200}),
        kEach);
  }
}

BOOST_AUTO_TEST_CASE(an_mtia_is_an_accelerator_and_its_waiting_is_no_work) {
  const auto on_mtia = [](const std::string& name, int start, int end, const std::string& arguments = "") {
    return kStream.span("mtia_ccp_events", name, start, end, arguments);
  };
  load(kStream.event("M", "", "process_labels", 0, R"("args":{"labels":"MTIA 0"})") + step(1, 0, 100) +
       on_mtia("dma_request", 0, 10, R"("direction":"HOST_TO_DEVICE")") + on_mtia("event_wait", 10, 40) +
       on_mtia("fc", 40, 100));
  const auto overview = analysis("overview");
  BOOST_TEST(column_of(overview["utilization"], "name") == Strings{"MTIA 0"}, kEach);
  BOOST_TEST(parts_of(overview["mean"]) == (Numbers{60, 0, 10, 30}), kEach);
}

BOOST_AUTO_TEST_CASE(gloos_ops_have_no_self_time_and_take_none_from_others) {
  load(host_op("backward", 0, 100) + kMain.span("user_annotation", "gloo:all_reduce", 10, 60));
  const auto rows = analysis("ops")["rows"];
  BOOST_TEST(numbers_in(row_of(rows, "gloo:all_reduce"), {"total_us", "self_us"}) == (Numbers{50, 0}), kEach);
  BOOST_TEST(row_of(rows, "backward")["self_us"].number() == 100);
}

BOOST_AUTO_TEST_CASE(a_kernel_is_not_compared_with_the_host_call_of_its_name) {
  load(host_op("fused", 0, 900) + kStream.span("kernel", "fused", 1000, 1010) +
       kStream.span("kernel", "fused", 1020, 1050));
  const Parsed kernel(wait_for(route("timeline/event?run=.&host=h&id=1"), "same_name").body);
  BOOST_TEST(kernel["same_name"]["count"].integer() == 2);
  BOOST_TEST(kernel["same_name"]["longest"]["duration"].integer() == 30'000);
}

BOOST_AUTO_TEST_CASE(several_gpus_are_averaged_and_listed) {
  load(step(1, 0, 100) + kStream.span("kernel", "gemm", 0, 80) + kSecondGpu.span("kernel", "gemm", 0, 40));
  const auto overview = analysis("overview");
  BOOST_TEST(parts_of(overview["mean"]) == (Numbers{60, 0, 0, 40}), kEach);
  BOOST_TEST(row_of(overview["utilization"], "GPU 1")["busy_us"].number() == 40);
}

BOOST_AUTO_TEST_CASE(without_an_accelerator_the_hosts_ops_are_the_compute) {
  load(step(1, 0, 1000) + loader(kMain, 0, 200) + host_op("stack", 50, 100) + host_op("mm", 200, 600) +
       kHelper.span("user_annotation", "gloo:all_reduce", 500, 900));
  const auto overview = analysis("overview");
  BOOST_TEST(overview["basis"].text() == "host");
  BOOST_TEST(parts_of(overview["mean"]) == (Numbers{400, 300, 200, 100}), kEach);
}

BOOST_AUTO_TEST_CASE(a_tpu_has_its_own_steps_and_a_loop_does_not_hide_what_is_in_it) {
  load_xspace(plane("/device:TPU:0", {{"Steps", {{"7", 0, 1000}}},
                                      {"XLA Modules", {{"jit_f(1)", 0, 1000}}},
                                      {"XLA Ops",
                                       {{"infeed.1", 0, 50, "infeed"},
                                        {"while.1", 50, 950, "while"},
                                        {"all-reduce.1", 100, 180, "all-reduce"},
                                        {"copy-done.1", 200, 675, "copy-done"}}}}));
  const auto overview = analysis("overview");
  BOOST_TEST(column_of(overview["bars"], "name") == Strings{"7"}, kEach);
  BOOST_TEST(parts_of(overview["mean"]) == (Numbers{820, 80, 50, 50}), kEach);
  BOOST_TEST(column_of(overview["advice"], "topic") == Strings{"copy_waits"}, kEach);
  BOOST_TEST(contains(overview["advice"].at(0)["finding"].text(), "50%"));
}

BOOST_AUTO_TEST_CASE(without_steps_the_time_from_first_work_to_last_is_split) {
  load(host_op("setup", 0, 5000) + kStream.span("kernel", "a", 6000, 6100) + kStream.span("kernel", "b", 6300, 6400));
  const auto overview = analysis("overview");
  BOOST_TEST(overview["step_count"].integer() == 0);
  BOOST_TEST(parts_of(overview["mean"]) == (Numbers{200, 0, 0, 200}), kEach);
}

BOOST_AUTO_TEST_CASE(a_trace_without_ops_is_summed_by_name_and_gets_no_advice) {
  load(kMain.span("v8", "frame", 0, 100) + kMain.span("v8", "paint", 10, 80));
  const auto overview = analysis("overview");
  BOOST_TEST(overview["basis"].text() == "none");
  BOOST_TEST(overview["advice"].items().empty());
  BOOST_TEST(numbers_in(row_of(analysis("ops")["rows"], "frame"), {"total_us", "self_us"}) == (Numbers{100, 30}),
             kEach);
}

BOOST_AUTO_TEST_CASE(one_slow_step_among_many_keeps_its_bar_and_is_named) {
  std::string events;
  for (int number = 0; number < 1000; ++number) {
    const int start = number * 100;
    const int end = start + (number == 503 ? 90 : 30);
    events += step(number, start, end) + host_op("mm", start, end);
  }
  load(events);
  const auto overview = analysis("overview");
  BOOST_TEST(overview["bars"].items().size() == 200U);
  BOOST_TEST(overview["bars"].at(100)["name"].text() == "ProfilerStep#503");
  BOOST_TEST(column_of(overview["advice"], "topic") == (Strings{"between_steps", "slow_step"}), kEach);
  BOOST_TEST(contains(overview["advice"].at(1)["finding"].text(), R"("ProfilerStep#503" takes 200% longer)"));
}

BOOST_AUTO_TEST_CASE(an_op_is_charged_with_the_kernels_that_it_launched) {
  load(gpu_step());
  const auto mm = row_of(analysis("ops")["rows"], "mm");
  BOOST_TEST(numbers_in(mm, {"count", "total_us", "self_us", "launched_us"}) == (Numbers{1, 25, 15, 300}), kEach);
  BOOST_TEST(column_of(analysis("overview")["top_ops"], "name") == Strings{"mm"}, kEach);
}

BOOST_AUTO_TEST_CASE(a_kernel_has_its_times_and_its_launch) {
  load(launch(10, 50, 250) + launch(110, 250, 300));
  const auto gemm = analysis("kernels")["rows"].at(0);
  BOOST_TEST(numbers_in(gemm, {"count", "total_us", "min_us", "max_us"}) == (Numbers{2, 250, 50, 200}), kEach);
  BOOST_TEST(gemm["grid"].text() == "8,2,1");
  BOOST_TEST(gemm["registers"].text() == "32");
}

BOOST_AUTO_TEST_CASE(a_loader_on_another_thread_is_no_wait) {
  load(step(1, 0, 100) + host_op("mm", 30, 100) + loader(kMain, 0, 30) + loader(kHelper, 0, 90));
  const auto row = analysis("input")["rows"].at(0);
  BOOST_TEST(numbers_in(row, {"count", "waited_us", "background_us"}) == (Numbers{2, 30, 90}), kEach);
}

BOOST_AUTO_TEST_CASE(the_wait_for_tf_data_goes_to_the_iterator_that_caused_it) {
  load_xspace(plane("/host:CPU", {{"tf_Compute/1",
                                   {{"IteratorGetNext:IteratorGetNext", 0, 100},
                                    {"Iterator::Batch", 10, 95},
                                    {"Iterator::Batch::Map", 20, 90},
                                    {"IteratorGetNext/_4:_Send", 100, 150}}},
                                  {"tf_data_private_threadpool/2", {{"Iterator::Batch::Map", 100, 130}}}}));
  const auto input = analysis("input");
  BOOST_TEST(input["waited_us"].number() == 100);
  BOOST_TEST(input["rows"].items().size() == 3U);
  BOOST_TEST(input["rows"].at(0)["name"].text() == "Iterator::Batch::Map");
  BOOST_TEST(numbers_in(input["rows"].at(0), {"waited_us", "background_us"}) == (Numbers{70, 30}), kEach);
}

BOOST_AUTO_TEST_CASE(memory_names_the_op_at_its_peak) {
  load(host_op("conv", 0, 100) + host_op("empty", 10, 20) + memory_event(15, 700, 700) + memory_event(50, 200, 900) +
       memory_event(120, -700, 200));
  const auto allocator = analysis("memory")["allocators"].at(0);
  BOOST_TEST(allocator["in_use"].integers() == (Steps{700, 900, 200}), kEach);
  BOOST_TEST(numbers_in(allocator["peak"], {"time_us", "in_use"}) == (Numbers{50, 900}), kEach);
  BOOST_TEST(allocator["peak"]["op"].text() == "conv");
  BOOST_TEST(column_of(allocator["largest"], "op") == (Strings{"empty", "conv"}), kEach);
}

BOOST_AUTO_TEST_CASE(thinned_memory_keeps_its_spike_and_a_zoom_has_every_sample) {
  std::string events;
  for (int time = 0; time < 8000; ++time) events += memory_event(time, 1, time == 4321 ? 99'999 : time);
  load(events);
  const auto in_use = analysis("memory")["allocators"].at(0)["in_use"].integers();
  BOOST_TEST(in_use.size() <= 3001U);
  BOOST_TEST(std::ranges::max(in_use) == 99'999);
  const auto zoomed = analysis("memory", "h", "&from=10&to=12")["allocators"].at(0);
  BOOST_TEST(zoomed["in_use"].integers() == (Steps{9, 10, 11, 12, 13}), kEach);
}

BOOST_AUTO_TEST_CASE(too_many_accelerators_are_left_out_with_a_note) {
  std::string events = step(1, 0, 100);
  for (int gpu = 0; gpu < 70; ++gpu) events += Lane{gpu, 7}.span("kernel", "gemm", 10, 20);
  load(events);
  BOOST_TEST(analysis("overview")["utilization"].items().size() == 64U);
  BOOST_TEST(analysis("kernels")["rows"].at(0)["count"].integer() == 70);
  BOOST_TEST(contains(about("h")["notes"].at(0).text(), "utilisation: 6."));
}

BOOST_AUTO_TEST_CASE(too_many_allocators_are_left_out_with_a_note) {
  std::string events;
  for (int gpu = 0; gpu < 260; ++gpu) {
    events += kMain.event("i", "cpu_instant_event", "[memory]", gpu,
                          R"("args":{"Device Type":1,"Total Allocated":1,"Device Id":)" + to_string(gpu) + '}');
  }
  load(events);
  BOOST_TEST(analysis("memory")["allocators"].items().size() == 256U);
  BOOST_TEST(contains(about("h")["notes"].at(0).text(), "allocators beyond the first 256: 4."));
}

BOOST_AUTO_TEST_CASE(the_rank_that_joins_last_is_the_straggler_whatever_its_clock) {
  load_rank(0, rank_joining_at({500, 500, 500}));
  load_rank(1, rank_joining_at({900, 900, 900}, -70'000));
  load_rank(2, rank_joining_at({700, 700, 700}, 123'456));
  const auto job = analysis("ranks", "r0");
  BOOST_TEST(job["straggler"].integer() == 1);
  BOOST_TEST(numbers_in(job["rows"].at(1), {"waited_us", "caused_us", "times_last"}) == (Numbers{0, 900, 3}), kEach);
  BOOST_TEST(job["rows"].at(0)["waited_us"].number() == 1200);
  BOOST_TEST(parts_of(job["rows"].at(2)["mean"]) == (Numbers{700, 300, 0, 0}), kEach);
}

BOOST_AUTO_TEST_CASE(collectives_are_paired_by_their_ends_and_too_few_pairs_give_no_verdict) {
  // Each rank also talks to a third: one before the collective that they share, the other after it.
  const auto rank_with = [](int join, int own_start) {
    std::string events;
    for (const int clock : {0, 1000, 2000}) {
      events += step(clock, clock, clock + 1000) + kStream.span("kernel", "ncclSendRecv", clock + join, clock + 600) +
                kStream.span("kernel", "ncclSendRecv", clock + own_start, clock + own_start + 20);
    }
    return events;
  };
  load_rank(0, rank_with(100, 50));
  load_rank(1, rank_with(500, 900));
  const auto job = analysis("ranks", "r0");
  BOOST_TEST(numbers_in(job["rows"].at(1), {"times_last", "caused_us"}) == (Numbers{3, 1200}), kEach);
  BOOST_TEST(contains(job["verdict"].text(), "Of 6 collectives, 3 end together"));
}

BOOST_AUTO_TEST_CASE(a_rank_that_waits_long_itself_is_not_blamed_while_others_are_missing) {
  for (const int rank : {0, 1}) {
    load(rank_joining_at(std::vector(3, 100 + (200 * rank))), 'r' + to_string(rank),
         R"("distributedInfo":{"world_size":128,"rank":)" + to_string(rank) + "},");
  }
  const auto job = analysis("ranks", "r0");
  BOOST_TEST(job["world_size"].integer() == 128);
  BOOST_TEST(contains(job["verdict"].text(), "may be another rank"));
}

BOOST_AUTO_TEST_CASE(ranks_that_take_turns_at_being_late_have_no_straggler) {
  load_rank(0, rank_joining_at({500, 900, 500, 900}));
  load_rank(1, rank_joining_at({900, 500, 900, 500}));
  BOOST_TEST(contains(analysis("ranks", "r0")["verdict"].text(), "no one of them is regularly the cause"));
}

BOOST_AUTO_TEST_CASE(ranks_are_compared_within_one_cycle) {
  for (const int rank : {0, 1}) {
    load_rank(rank, rank_joining_at({500, 500, 500}), ".1700000000001");
    load_rank(rank, rank_joining_at({500, 500, 500}, 9000, 10), ".1700000000002");
  }
  const auto job = analysis("ranks", "r1.1700000000002");
  BOOST_TEST(column_of(job["rows"], "host") == (Strings{"r0.1700000000002", "r1.1700000000002"}), kEach);
  BOOST_TEST(contains(job["verdict"].text(), "less than 5%"));
}

BOOST_AUTO_TEST_CASE(a_damaged_rank_is_left_out_and_named) {
  publish("r2.trace.json", R"({"traceEvents":[)" + rank_joining_at({500}) + R"({"ph":"X","na)");
  load_rank(0, rank_joining_at({500, 500, 500}));
  load_rank(1, rank_joining_at({900, 900, 900}));
  const auto job = analysis("ranks", "r0");
  BOOST_TEST(job["straggler"].integer() == 1);
  BOOST_TEST(contains(job["left_out"].at(0)["reason"].text(), "r2.trace.json"));
}

BOOST_AUTO_TEST_CASE(profiles_are_compared_for_each_step_if_both_have_steps) {
  load(step(1, 0, 100) + host_op("mm", 0, 40) + host_op("gone", 50, 60) + step(2, 100, 200) + host_op("mm", 100, 160),
       "base");
  load(step(1, 0, 100) + host_op("mm", 0, 80));
  load(host_op("mm", 0, 80), "stepless");
  const auto row_against_base = [&](const std::string& host, const std::string& name) {
    return numbers_in(row_of(analysis("compare", host, "&base_run=.&base_host=base")["rows"], name),
                      {"base_count", "count", "base_self_us", "self_us"});
  };
  BOOST_TEST(row_against_base("h", "mm") == (Numbers{1, 1, 50, 80}), kEach);
  BOOST_TEST(row_against_base("h", "gone") == (Numbers{0.5, 0, 5, 0}), kEach);
  BOOST_TEST(row_against_base("stepless", "mm") == (Numbers{2, 1, 100, 80}), kEach);
}

BOOST_AUTO_TEST_CASE(every_analysis_answers_for_a_trace_without_events) {
  load("");
  for (const auto* tool : {"steps", "ops", "kernels", "input"}) BOOST_TEST(analysis(tool)["rows"].items().empty());
  BOOST_TEST(analysis("overview")["event_count"].integer() == 0);
  BOOST_TEST(analysis("memory")["allocators"].items().empty());
  BOOST_TEST(contains(analysis("ranks")["verdict"].text(), "Only one rank"));
  BOOST_TEST(get(route("analysis/roofline?run=.&host=h")).status == 404);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
