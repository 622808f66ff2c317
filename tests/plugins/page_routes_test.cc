// The routes for families of tags, a chart's points, and a job's files.
#include <cmath>

#include "tests/support/log_folder.h"

namespace runboard::testing {

BOOST_FIXTURE_TEST_SUITE(page_routes_test, LogFolder)

BOOST_AUTO_TEST_CASE(a_heat_map_keeps_each_cells_extreme) {
  std::string records;
  for (int step = 0; step < 64; ++step) {
    for (int layer = 0; layer < 12; ++layer) {
      float value = layer == 10 && step == 37 ? -9 : 1;
      if (layer == 2 && step == 40) value = 0x1p-20;
      if (layer == 1 && step == 3) value = NAN;
      records += scalar("norm/" + std::to_string(layer) + "/w", step, value, kEpoch + step);
    }
  }
  put(std::string("r/") + kEventFile, records);
  const Board board({.logdir = logs});
  board.wait_until_loaded();
  const auto rows = board.json("/data/plugin/scalars/family?run=r&prefix=norm/&suffix=/w&width=2&rows=2")["rows"];
  BOOST_TEST(rows.at(1)["first"].integer() == 6);
  BOOST_TEST(rows.at(1)["cells"].at(1).numbers() == (std::vector<double>{32, -9, 37, 10}), kEach);
  BOOST_TEST(rows.at(0)["cells"].at(1).at(2).integer() == 40);
  BOOST_TEST(rows.at(0)["cells"].at(0).at(1).text() == "NaN");
}

BOOST_AUTO_TEST_CASE(a_charts_points_have_its_axis_and_its_groups) {
  put("a/metrics.csv", "step,loss,tokens\n1,1,10\n2,2,20\n");
  put("b/metrics.csv", "step,loss,tokens\n1,3,10\n2,6,20\n");
  const Board board({.logdir = logs});
  board.wait_until_loaded();
  BOOST_TEST(
      board.get("/data/plugin/scalars/points?tag=loss&axis=tag&x_tag=tokens&group=0-1&name==g&band=range").body ==
      "line,tag,tokens,value,runs,range_low,range_high\n'=g,loss,10.0,2.0,2,1.0,3.0\n'=g,loss,20.0,4.0,2,2.0,6.0\n");
}

BOOST_AUTO_TEST_CASE(a_job_shows_its_own_files_and_output_and_no_link) {
  put("job/metrics.csv", "step,loss\n1,1\n");
  put("job/slurm-1.out", "10%\r\x1B[1m100%\x1B[0m\ndone\n");
  put("job/.env", "hush");
  put("job/inner/metrics.csv", "step,loss\n1,1\n");
  write_file(scratch / "secret.log", "hush");
  std::filesystem::create_symlink(scratch / "secret.log", logs / "job/a.log");
  const Board board({.logdir = logs});
  board.wait_until_loaded();
  Strings names;
  for (const Parsed& file : board.json("/data/plugin/jobs/files?job=job")["files"].items())
    names.push_back(file["name"].text());
  BOOST_TEST(names == (Strings{"metrics.csv", "slurm-1.out"}), kEach);
  for (const std::string source : {"", "a.log", "../../secret.log"})
    BOOST_TEST(board.json("/data/plugin/jobs/console?job=job&source=" + source)["text"].text() == "100%\ndone\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
