#include <algorithm>

#include "tests/plugins/profile/profile_board.h"
#include "tests/plugins/profile/xspace_parts.h"

namespace runboard::testing {

BOOST_FIXTURE_TEST_SUITE(profile_formats_test, ProfileBoard)

std::int64_t count_of(const Parsed& trace, const std::string& phase) {
  return std::ranges::count(trace["traceEvents"].items(), phase,
                            [](const Parsed& event) { return event["ph"].text(); });
}

// An XSpace of one GPU stream, on which the kernel "gemm" runs for 3 and 5 microseconds.
std::string gpu_xspace() {
  using namespace xspace;
  const auto kernel = [](std::uint64_t start_us, std::uint64_t duration_us) {
    return event(1, times(start_us, duration_us) + text_stat(1, "regs:32") + text_stat(2, "dense/MatMul:MatMul"));
  };
  return plane("/device:GPU:0", line("Stream #7", kernel(10, 3) + kernel(20, 5)) + event_name(1, "gemm") +
                                    stat_name(1, "kernel_details") + stat_name(2, "tf_op"));
}

// As PyTorch describes a process.
std::string labelled(int pid, const std::string& label) {
  const auto start = R"({"ph":"M","pid":)" + std::to_string(pid);
  return start + R"(,"name":"process_name","args":{"name":"python"}},)" + start +
         R"(,"name":"process_labels","args":{"labels":")" + label + R"("}})";
}

// The figures of the fixtures are those of XProf, and of PyTorch's key_averages().
BOOST_AUTO_TEST_CASE(reads_tensorflow_2, *boost::unit_test::tolerance(1e-4)) {
  copy("tf_keras");
  const std::string run = "train/2026_12_25_02_44_48";
  const auto ops = data("op_stats", "node-a", run);
  BOOST_TEST(ops.items().size() == 61U);
  const auto row = row_of(ops, "gradient_tape/sequential_1/conv2d_1/convolution/Conv2DBackpropFilter");
  BOOST_TEST(row["count"].integer() == 6);
  BOOST_TEST(row["self_us"].number() == 5740.986);
  BOOST_TEST(row_of(data("steps", "node-a", run), "train 2")["duration_us"].number() == 8052.447);
  BOOST_TEST(count_of(data("trace_viewer", "node-a", run), "X") == 2090);
}

BOOST_AUTO_TEST_CASE(reads_jax_from_its_xspace_and_not_the_json_beside_it, *boost::unit_test::tolerance(1e-4)) {
  copy("jax_mlp");
  const std::string run = "2026_12_25_02_44_39";
  BOOST_TEST(row_of(data("op_stats", "node-a", run), "jit_train_step/dot")["total_us"].number() == 219.089);
  BOOST_TEST(get(route("hosts?tag=op_stats&run=" + run)).body == R"(["node-a"])");
}

BOOST_AUTO_TEST_CASE(reads_pytorch, *boost::unit_test::tolerance(1e-5)) {
  copy("torch_ddp");
  copy("torch_synthetic");
  const std::string rank = "rank0.1798167111657089646";
  const auto steps = row_of(data("op_stats", rank), "ProfilerStep*");
  BOOST_TEST(steps["count"].integer() == 3);
  BOOST_TEST(steps["self_us"].number() == 2116.924);
  BOOST_TEST(get(data_route("memory", rank)).body == R"([{"device":"CPU","peak_bytes":13592}])");
  const auto kernel = row_of(data("kernel_stats", "gpu"), "ampere_sgemm_128x64_tn");
  BOOST_TEST(kernel["count"].integer() == 123);
  BOOST_TEST(kernel["max_us"].number() == 177.534);
}

BOOST_AUTO_TEST_CASE(reads_tensorflow_1) {
  copy("legacy_eager");
  const auto trace = data("trace_viewer", "local.", "2026-12-25_02-44-41");
  BOOST_TEST(trace["displayTimeUnit"].text() == "ns");
  BOOST_TEST(trace["traceEvents"].at(0)["args"]["name"].text() == "/job:localhost/replica:0/task:0/device:CPU:0");
  BOOST_TEST(count_of(trace, "X") > 10);
}

BOOST_AUTO_TEST_CASE(counts_gpu_kernels_under_their_tensorflow_op) {
  write_file(logdir() / "plugins/profile/s/gpu.xplane.pb", gpu_xspace());
  BOOST_TEST(ask("kernel_stats", "gpu", "s").body ==
             R"([{"name":"gemm","count":2,"total_us":8.0,"min_us":3.0,"max_us":5.0}])");
  const auto row = row_of(data("op_stats", "gpu", "s"), "dense/MatMul");
  BOOST_TEST(row["category"].text() == "MatMul");
  BOOST_TEST(row["device"].text() == "device");
}

BOOST_AUTO_TEST_CASE(repairs_the_invalid_json_of_pytorch) {
  copy("torch_malformed");
  for (const std::string host : {"quote", "control", "backslash", "not_utf8", "bare_na"}) {
    BOOST_TEST_CONTEXT(host) {
      BOOST_TEST(data("op_stats", host).items().size() == 9U);
      BOOST_TEST(about(host)["event_count"].integer() == 33);
      BOOST_TEST(count_of(data("trace_viewer", host), "X") > 20);
    }
  }
  BOOST_TEST(row_of(data("op_stats", "backslash"), R"(torch\nn\modules\linear.py(114): forward)")["count"].integer() ==
             1);
}

BOOST_AUTO_TEST_CASE(self_time_leaves_out_children_and_a_lone_child_of_the_same_name_is_not_counted) {
  add("a", trace_of(op("child", 20, 30) + ',' + op("parent", 0, 100) + ',' + op("parent", 10, 80)));
  const auto parent = row_of(data("op_stats", "a"), "parent");
  BOOST_TEST(parent["count"].integer() == 1);
  BOOST_TEST(parent["total_us"].number() == 100);
  BOOST_TEST(parent["self_us"].number() == 70);
}

BOOST_AUTO_TEST_CASE(reads_a_bare_list_with_pairs_and_counters_and_no_end) {
  add("a",
      "\xEF\xBB\xBF[\r\n"
      R"({"ph":"B","name":"outer","pid":"p","tid":"t","ts":1},{"ph":"B","name":"inner","pid":"p","tid":"t","ts":2},)"
      R"({"ph":"C","name":"queue","pid":"p","ts":3,"args":{"size":4}},)"
      R"({"ph":"E","pid":"p","tid":"t","ts":5},{"ph":"E","pid":"p","tid":"t","ts":9.5e0},)");
  BOOST_TEST(about("a")["event_count"].integer() == 2);
  BOOST_TEST(about("a")["duration_us"].number() == 8.5);
  BOOST_TEST(data("trace_viewer", "a")["traceEvents"].items().size() == 5U);
}

BOOST_AUTO_TEST_CASE(gives_back_every_digit_of_an_event) {
  const std::string event = R"({"ph":"X","name":"a007","pid":1,"tid":1,"ts":1711964646000000.001,"dur":0.010,)"
                            R"("args":{"big":123456789012345678901234567890,"small":-1.50e-07}})";
  add("a", trace_of(event));
  BOOST_TEST(contains(ask("trace_viewer", "a").body, event));
}

BOOST_AUTO_TEST_CASE(a_number_too_small_for_a_double_is_kept) {
  const auto tiny = "0." + std::string(400, '0') + '1';
  add("a",
      R"({"rate": )" + tiny + R"(, "traceEvents": [{"ph": "i", "ts": 1, "args": {"a": N/A, "b": )" + tiny + "}}]}");
  const auto answer = ask("trace_viewer", "a");
  BOOST_TEST(contains(answer.body, R"("rate":)" + tiny));
  BOOST_TEST(contains(answer.body, R"("b":)" + tiny));
}

BOOST_AUTO_TEST_CASE(a_program_whose_pid_is_also_a_gpus_number_stays_on_the_host) {
  const auto processes_with_kernel_on = [this](int gpu) {
    const auto host = std::to_string(gpu);
    add(host,
        trace_of(op("aten::mm", 0, 5) + R"(,{"ph":"X","cat":"kernel","name":"gemm","tid":7,"ts":2,"dur":9,"pid":)" +
                 host + "}," + labelled(1, "CPU") + ',' + labelled(0, "GPU 0") + ',' + labelled(1, "GPU 1")));
    return names_in(Parsed(wait_for(route("timeline/outline?run=.&host=" + host), "processes").body)["processes"]);
  };
  BOOST_TEST(processes_with_kernel_on(0) == (Strings{"GPU 0", "python (CPU)"}), kEach);
  BOOST_TEST(processes_with_kernel_on(1) == (Strings{"GPU 1", "python (CPU)"}), kEach);
}

BOOST_AUTO_TEST_CASE(old_asynchronous_spans_are_paired_by_name_as_well_as_id) {
  add("a", R"([{"ph":"S","name":"a","id":1,"ts":0},{"ph":"F","name":"b","id":1,"ts":5}])");
  BOOST_TEST(contains(about("a")["notes"].at(0).text(), "never began"));
}

BOOST_AUTO_TEST_CASE(a_list_of_things_that_are_no_events_says_so) {
  add("a", R"([{"a": 1}, {"b": 2}, {}])");
  BOOST_TEST(about("a")["notes"].at(0).text() == "Events that are not drawn, for lack of a phase or a time: 2.");
}

BOOST_AUTO_TEST_CASE(programs_whose_ids_are_text_stay_apart) {
  using namespace xspace;
  const auto events = event(1, times(0, 1) + text_stat(1, "7")) + event(1, times(2, 1) + text_stat(1, "8"));
  write_file(logdir() / "plugins/profile/s/a.xplane.pb",
             plane("/device:TPU:0", line("XLA Ops", events) + event_name(1, "dot") + stat_name(1, "program_id")));
  BOOST_TEST(names_in(data("op_stats", "a", "s")) == (Strings{"7/dot", "8/dot"}), kEach);
}

BOOST_AUTO_TEST_CASE(times_reach_to_2095_and_later_ones_have_their_own_note) {
  add("a", R"([{"ph":"X","ts":3970000000000000,"dur":5},{"ph":"X","ts":3970000000000000,"dur":3e15},)"
           R"({"ph":"X","ts":1700000000000000000,"dur":5}])");
  BOOST_TEST(about("a")["duration_us"].number() == 5);
  BOOST_TEST(contains(about("a")["notes"].at(0).text(), "out of range: 1."));
  BOOST_TEST(contains(about("a")["notes"].at(1).text(), "impossible duration"));

  using namespace xspace;
  write_file(logdir() / "plugins/profile/s/b.xplane.pb",
             plane("/host:CPU", line("in", number(3, 3'970'000'000'000'000'000) + event(1)) +
                                    line("out", number(3, 5'000'000'000'000'000'000) + event(1))));
  BOOST_TEST(contains(about("b", "s")["notes"].at(0).text(), "drawn at its edge: 1."));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
