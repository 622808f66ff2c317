// Logs that real frameworks wrote. The expected numbers are what TensorBoard 2.20 serves for them.
#include "tests/support/board.h"

namespace runboard::testing {
namespace frameworks_test {

struct RealLogs : Board {
  RealLogs() : Board({.logdir = source_path("tests/fixtures/logs")}) { wait_until_loaded(); }
};

}  // namespace frameworks_test

BOOST_FIXTURE_TEST_SUITE(frameworks_test, RealLogs)

BOOST_AUTO_TEST_CASE(every_encoding_gives_its_exact_value) {
  struct Case {
    std::string run;
    std::string tag;
    std::size_t count;
    double last;
  };
  for (const auto& [run, tag, count, last] : std::vector<Case>{
           {"torch_scalars/baseline", "loss/train", 12, 0.33287107944488525},
           {"torch_scalars/baseline", "lr", 12, 4.882812731921149e-07},
           {"torch_scalars/baseline/acc_top_k5", "acc/top", 4, 0.800000011920929},
           {"torch_double/run", "exact", 5, 16777217},
           {"keras_fit/sequential/validation", "epoch_loss", 3, 0.7181897163391113},
           {"tensorboardx/run", "data/loss", 3, 0.6666666865348816},
           {"tf1_restart/train", "loss", 8, 107},
           {"tf2_dtypes/run", "raw/float16", 3, 150.25},
           {"tf2_dtypes/run", "raw/float64", 3, 150.2},
           {"tf2_dtypes/run", "raw/int64", 3, 150},
           {"tf2_dtypes/run", "raw/uint8", 3, 200},
       }) {
    BOOST_TEST_INFO_SCOPE(run << ' ' << tag);
    const auto points =
        json(std::string("/data/plugin/scalars/scalars?run=").append(run).append("&tag=").append(tag)).items();
    BOOST_TEST(points.size() == count);
    BOOST_TEST(points.back().at(2).number() == last);
  }
}

BOOST_AUTO_TEST_CASE(a_purge_step_restarts_every_tag) {
  BOOST_TEST(steps_of("torch_purge/run") == steps_from(0, 8), kEach);
  BOOST_TEST(steps_of("torch_purge/run", "valid") == (Steps{0, 4}), kEach);
}

BOOST_AUTO_TEST_CASE(tensorflow_1_labels_a_tag_only_once) {
  const auto tags = json("/data/plugin/scalars/tags")["tf1_classic/train"];
  BOOST_TEST(tags.keys() == (Strings{"loss", "norm_1/scalar_summary"}), kEach);
  BOOST_TEST(tags["norm_1/scalar_summary"]["displayName"].text() == "Weight norm");
  BOOST_TEST(contains(tags["norm_1/scalar_summary"]["description"].text(), "The <strong>L2</strong> norm"));
  BOOST_TEST(steps_of("tf1_classic/train", "norm_1/scalar_summary").size() > 1U);
  BOOST_TEST(steps_of("tf1_classic/train", "norm_1/scalar_summary") == steps_of("tf1_classic/train"), kEach);
}

BOOST_AUTO_TEST_CASE(none_of_it_counts_as_damage) {
  const auto runs = json("/data/changes")["runs"].items();
  BOOST_TEST(runs.size() > 10U);
  for (const Parsed& run : runs) BOOST_TEST(run["damage_count"].integer() == 0, run["name"].text());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
