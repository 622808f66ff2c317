// The export of every point, of every kind.
#include <filesystem>

#include "runboard/proto/event.pb.h"
#include "tests/support/random_logs.h"
#include "tests/support/summaries.h"

namespace runboard::testing {
namespace export_test {

namespace fs = std::filesystem;

struct Logs {
  void write(const std::string& run, const WrittenFiles& files) const {
    for (const WrittenFile& file : files) file.write_to(folder / "logs" / run);
  }

  [[nodiscard]] Outcome run(Strings flags) const {
    flags.insert(flags.begin(), {"export", "--logdir", folder / "logs"});
    return run_host(flags);
  }

  // The files below the scratch folder, but for the logs, with their bytes.
  [[nodiscard]] std::map<std::string, std::string> files() const {
    std::map<std::string, std::string> found;
    for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
      const auto name = entry.path().lexically_relative(folder.path()).string();
      if (entry.is_regular_file() && !name.starts_with("logs/")) found[name] = read_file(entry.path());
    }
    return found;
  }

  TemporaryDirectory folder;
  std::string out = "--out=" + (folder / "out").string();
};

}  // namespace export_test

BOOST_FIXTURE_TEST_SUITE(export_test, Logs)

BOOST_AUTO_TEST_CASE(rows_come_in_the_order_of_writing_with_their_attempt_and_role) {
  write("r", {WrittenFile(0).log("loss", {0, 1}).log("old", {1}), WrittenFile(10).log("loss", {0, 0, 1})});
  BOOST_TEST(
      run({}).output ==
      "run,tag,step,wall_time,value,attempt,main\n"
      "r,loss,0,1700000001.0,1.0,1,true\nr,loss,1,1700000002.0,2.0,1,true\nr,old,1,1700000003.0,3.0,1,true\n"
      "r,loss,0,1700000011.0,11.0,2,false\nr,loss,0,1700000012.0,12.0,2,true\nr,loss,1,1700000013.0,13.0,2,true\n");
  BOOST_TEST(run({"--points", "main"}).output ==
             "run,tag,step,wall_time,value\nr,loss,0,1700000012.0,12.0\nr,loss,1,1700000013.0,13.0\nr,old,1,1700000003."
             "0,3.0\n");
}

BOOST_AUTO_TEST_CASE(rows_exported_equal_points_written) {
  std::mt19937_64 random(1);
  std::multiset<std::tuple<std::string, std::int64_t, double>> written;
  for (int index = 0; index < 150; ++index) {
    const auto files = random_files(random, index % 50 == 0 ? 300 : 12);
    write(std::to_string(index), files);
    for (const WrittenFile& file : files) {
      for (const auto& bytes : file.events()) {
        proto::Event event;
        BOOST_TEST_REQUIRE(event.ParseFromString(bytes));
        const bool is_scalar = event.has_summary() && event.summary().values(0).has_simple_value();
        if (is_scalar)
          written.emplace(std::to_string(index) + event.summary().values(0).tag(), event.step(), event.wall_time());
      }
    }
  }
  decltype(written) exported;
  const auto output = run({"--format", "jsonl"}).output;
  for (const auto line : split(output, '\n')) {
    const Parsed row{std::string(line)};
    exported.emplace(row["run"].text() + row["tag"].text(), row["step"].integer(), row["wall_time"].number());
  }
  BOOST_TEST(written.size() > 5000U);
  BOOST_TEST((exported == written));
}

BOOST_AUTO_TEST_CASE(texts_and_histograms_are_values) {
  write("r", {WrittenFile(0).text("note", 0, "=1+1").text("note", 0, "two\nlines")});
  EventWriter writer(folder / "logs" / "s", kEpoch);
  writer.add_tensor("text", {.tag = "table"}, 1, string_tensor({2, 2}, {"a", "b", "c", "d"}), 1);
  writer.add_tensor("histograms", {.tag = "w"}, 1, number_tensor({1, 3}, {0, 1, 5}), 1);
  writer.add_tensor("histograms", {.tag = "w"}, 2, number_tensor({1}, {0}), 1);
  writer.flush();
  BOOST_TEST(run({"--kind", "text", "--run", "r"}).output ==
             "run,tag,step,wall_time,value,attempt,main\nr,note,0,1700000001.0,'=1+1,1,false\n"
             "r,note,0,1700000002.0,\"two\nlines\",1,true\n");
  BOOST_TEST(contains(run({"--kind", "text", "--format", "jsonl"}).output, R"("value":[["a","b"],["c","d"]])"));
  const auto histograms = run({"--kind", "histograms", "--format", "jsonl"});
  BOOST_TEST(contains(histograms.output, R"("step":1,"wall_time":1.0,"value":[[0.0,1.0,5.0]],)"));
  BOOST_TEST(contains(histograms.output, R"("step":2,"wall_time":1.0,"value":null,)"));
  BOOST_TEST(contains(histograms.errors, "a histogram must be"));
}

BOOST_AUTO_TEST_CASE(each_picture_and_clip_becomes_a_file) {
  write("r", {WrittenFile(0).image("in/put", 0, "GIF89a1").image("in/put", 0, "GIF89a2"),
              WrittenFile(99).image("in/put", 0, "?")});
  EventWriter writer(folder / "logs" / "s", kEpoch);
  writer.add_tensor("audio", {.tag = "speech"}, 3, string_tensor({2, 2}, {"OggS1", "", "ID3", ""}), 1);
  writer.flush();
  BOOST_TEST(run({"--kind=images", out}).output ==
             "run,tag,step,wall_time,sample,file,attempt,main\nr,in/put,0,1700000001.0,0,r/in_put/step0.gif,1,false\n"
             "r,in/put,0,1700000002.0,0,r/in_put/step0_entry2.gif,1,true\n"
             "r,in/put,0,1700000100.0,0,r/in_put/attempt2_step0.bin,2,true\n");
  BOOST_TEST(run({"--kind=audio", out}).code == 0);
  const std::map<std::string, std::string> wanted{{"out/r/in_put/step0.gif", "GIF89a1"},
                                                  {"out/r/in_put/step0_entry2.gif", "GIF89a2"},
                                                  {"out/r/in_put/attempt2_step0.bin", "?"},
                                                  {"out/s/speech/step3_sample0.ogg", "OggS1"},
                                                  {"out/s/speech/step3_sample1.mp3", "ID3"}};
  BOOST_TEST((files() == wanted));
  BOOST_TEST(run({"--kind=images", out}).code == 0);
  BOOST_TEST((files() == wanted), "a second export finds its files there");
}

BOOST_AUTO_TEST_CASE(no_name_leaves_the_folder_and_no_file_is_lost) {
  WrittenFile file(0);
  const Strings tags{"..",  "../../up",           "/etc/x", "a/b", "a\\b", std::string("a\0b", 3), "",
                     "-rf", std::string(900, 'x')};
  for (const auto& tag : tags) file.image(tag, 0, "GIF89a" + tag);
  write(".", {file});
  write_file(folder / "out/_/a_b/step0.gif", "mine");
  BOOST_TEST(run({"--kind=images", out}).code == 0);
  std::set<std::string> contents;
  for (const auto& [name, bytes] : files()) {
    BOOST_TEST((name.starts_with("out/_/") && std::ranges::count(name, '/') == 3), name);
    contents.insert(bytes);
  }
  BOOST_TEST(contents.size() == tags.size() + 1);
}

BOOST_AUTO_TEST_CASE(a_link_in_the_folder_is_not_followed) {
  write("r", {WrittenFile(0).image("x", 0, "GIF89a")});
  fs::create_directories(folder / "elsewhere");
  fs::create_directories(folder / "out");
  fs::create_directory_symlink(folder / "elsewhere", folder / "out/r");
  const auto outcome = run({"--kind=images", out});
  BOOST_TEST(outcome.code != 0);
  BOOST_TEST(contains(outcome.errors, "no link"));
  BOOST_TEST(files().empty());
}

BOOST_AUTO_TEST_CASE(only_the_command_writes_files_and_it_needs_a_folder) {
  write("r", {WrittenFile(0).image("x", 0, "GIF89a")});
  BOOST_TEST(contains(run({"--kind=images"}).errors, "needs --out"));
  BOOST_TEST(contains(run({"--kind=pictures"}).errors, "the kind must be"));
  BOOST_TEST(contains(run({"--points=some"}).errors, "all, main or tensorboard"));
  const PluginBoard board("scalars", {.logdir = folder / "logs"});
  BOOST_TEST(board.fetch("export", {{"kind", "images"}, {"out", folder / "out"}}).status == 400);
  BOOST_TEST(!fs::exists(folder / "out"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
