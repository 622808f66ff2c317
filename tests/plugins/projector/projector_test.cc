#include <cmath>
#include <numeric>
#include <random>

#include "tests/support/summaries.h"

namespace runboard::testing {
namespace projector_test {

namespace fs = std::filesystem;

const Headers kEmbedding{{"run", "."}, {"name", "e"}};

Headers with(Headers parameters, const Headers& more) {
  parameters.insert(parameters.end(), more.begin(), more.end());
  return parameters;
}

struct ProjectorBoard : PluginBoard {
  explicit ProjectorBoard(const Launch& launch = {}) : PluginBoard("projector", launch) {}

  void configure(const std::string& fields) const {
    write_file(logdir() / "projector_config.pbtxt", R"(embeddings { tensor_name: "e" )" + fields + " }");
  }

  // A new name each time, since a file's stamp may not tell two writes within one tick apart.
  [[nodiscard]] Answer tensor_of(const std::string& content, const std::string& fields = "") {
    const auto name = "tensor" + std::to_string(files++);
    write_file(logdir() / name, content);
    configure("tensor_path: '" + name + "' " + fields);
    return fetch("tensor", kEmbedding);
  }
};

}  // namespace projector_test

BOOST_FIXTURE_TEST_SUITE(projector_test, ProjectorBoard)

BOOST_AUTO_TEST_CASE(a_tsv_reads_the_same_however_it_was_saved) {
  using namespace std::string_literals;
  for (const auto& content : {"1\t2\n3\t-4.5\n"s, "1\t2\r\n3\t-4.5"s,
                              "\xEF\xBB\xBF"
                              "1\t2\r\n3\t-4.5\r\n\r\n\r\n"s,
                              "1\t2\r3\t-4.5\r"s, " 1\t+2e0\t\n\n\"3\"\t-4.5\t\n\t\n"s,
                              "\xFF\xFE"
                              "1\0\t\0"
                              "2\0\n\0"
                              "3\0\t\0-\0"
                              "4\0.\0"
                              "5\0"s}) {
    BOOST_TEST_INFO_SCOPE(content);
    BOOST_TEST(unpacked<float>(tensor_of(content).body) == (Numbers{1, 2, 3, -4.5}), kEach);
    BOOST_TEST(ask("info", kEmbedding)["embeddings"].at(0)["tensorShape"].integers() == (Steps{2, 2}), kEach);
  }
}

BOOST_AUTO_TEST_CASE(a_faulty_tsv_is_refused_with_its_line) {
  BOOST_TEST(contains(tensor_of("1\t2\n3\t4,5\n").body, R"(line 2: \"4,5\" is no number)"));
  BOOST_TEST(contains(tensor_of("1\t2\n\n3\n").body, "line 3: it has 1 numbers, and the first has 2"));
  BOOST_TEST(tensor_of("1\t2\nnan\t4\n").status == 200);
  BOOST_TEST(contains(fetch("pca", kEmbedding).body, "point 1 of the embedding is NaN"));
}

BOOST_AUTO_TEST_CASE(raw_floats_need_their_shape) {
  const auto bytes = wire::raw(1.5F) + wire::raw(-2.0F);
  BOOST_TEST(tensor_of(bytes, "tensor_shape: 1 tensor_shape: 2").body == bytes);
  BOOST_TEST(
      contains(tensor_of(bytes, "tensor_shape: 4000000000 tensor_shape: 4000000000").body, "tensor_shape must be"));
}

BOOST_AUTO_TEST_CASE(metadata_keeps_empty_labels_but_not_a_mark_or_blank_last_lines) {
  write_file(logdir() / "m.tsv",
             "\xEF\xBB\xBF"
             "a\r\n\r\nb\r\n\r\n");
  configure("metadata_path: 'm.tsv'");
  BOOST_TEST(fetch("metadata", kEmbedding).body == "a\n\nb\n");
}

BOOST_AUTO_TEST_CASE(a_blank_last_line_is_a_label_if_a_point_is_left_for_it) {
  write_file(logdir() / "m.tsv", "a\nb\n\n\n");
  write_file(logdir() / "v.tsv", "1\n2\n3\n");
  configure("metadata_path: 'm.tsv' tensor_path: 'v.tsv'");
  BOOST_TEST(fetch("metadata", kEmbedding).body == "a\nb\n\n");
}

// The model has the layers "user" and then "item". Keras saved the first by its place and the second by its attribute.
BOOST_AUTO_TEST_CASE(the_labels_of_a_subclassed_model_stay_with_their_matrix) {
  fs::copy(source_path("tests/fixtures/keras_subclassed"), logdir(), fs::copy_options::recursive);
  const auto labels_of = [this](const std::string& name) {
    for (const Parsed& embedding : ask("info", kEmbedding)["embeddings"].items()) {
      if (embedding["tensorName"].text() == name)
        return embedding.has("metadataPath") ? embedding["metadataPath"].text() : "";
    }
    return std::string("no such matrix");
  };
  BOOST_TEST(labels_of("layers/embedding/vars/0") == "user.tsv");
  BOOST_TEST(labels_of("item_embedding/vars/0") == "item.tsv");

  // With a third layer, nothing tells whose the second matrix is.
  append_file(logdir() / "projector_config.pbtxt",
              "embeddings { tensor_name: 'layer_with_weights-0/embeddings/' metadata_path: 'user.tsv' }");
  BOOST_TEST(labels_of("item_embedding/vars/0") == "");
  BOOST_TEST(contains(fetch("index").body, "may_have_lost_labels"));
}

BOOST_AUTO_TEST_CASE(headings_are_not_among_the_rows_asked_for) {
  write_file(logdir() / "m.tsv", "x\ty\na\t1\nb\t2");
  configure("metadata_path: 'm.tsv'");
  BOOST_TEST(fetch("metadata", with(kEmbedding, {{"num_rows", "1"}})).body == "x\ty\na\t1\n");
  BOOST_TEST(fetch("metadata", with(kEmbedding, {{"num_rows", "9"}})).body == "x\ty\na\t1\nb\t2\n");
}

BOOST_AUTO_TEST_CASE(too_many_dimensions_are_refused_before_pca) {
  BOOST_TEST(tensor_of(std::string(262'145 * sizeof(float), '\0'), "tensor_shape: 1 tensor_shape: 262145").status ==
             200);
  BOOST_TEST(contains(fetch("pca", kEmbedding).body, "the limit for PCA is 262144"));
}

BOOST_AUTO_TEST_CASE(a_checkpoint_may_not_list_a_block_twice) {
  std::string table;
  const auto byte = [](std::size_t number) { return std::string(1, static_cast<char>(number)); };
  // Returns its handle. The entries are followed by no restart points, and no compression.
  const auto add_block = [&](const std::string& entries) {
    const auto block = entries + std::string(5, '\0');
    auto handle = byte(table.size()) + byte(block.size() - 1);
    table += block + wire::raw(masked_crc32c(block));
    return handle;
  };
  const auto empty = add_block("");
  const auto entry = byte(0) + byte(0) + byte(empty.size()) + empty;
  const auto index = add_block(entry + entry);
  write_file(logdir() / "c.index",
             table + empty + index + std::string(36, '\0') + wire::raw(std::uint64_t{0xDB4775248B80FB57}));
  write_file(logdir() / "checkpoint", "model_checkpoint_path: 'c'");
  BOOST_TEST(contains(ask("index").at(0)["error"].text(), "blocks overlap"));
}

BOOST_AUTO_TEST_CASE(paths_stay_inside_the_log_directory_unless_a_flag_allows_more) {
  const TemporaryDirectory outside;
  write_file(outside / "secret", "private\n");
  fs::create_directories(logdir());
  fs::create_symlink(outside / "secret", logdir() / "link");
  const ProjectorBoard trusting({.flags = {"--projector_allow_outside_paths"}, .logdir = logdir()});
  for (const std::string path : {outside / "secret", fs::relative(outside / "secret", logdir()), fs::path("link")}) {
    configure("metadata_path: '" + path + "'");
    const auto refusal = fetch("metadata", kEmbedding);
    BOOST_TEST(refusal.status == 403);
    BOOST_TEST(contains(refusal.body, "--projector_allow_outside_paths"));
    BOOST_TEST(trusting.fetch("metadata", kEmbedding).body == "private\n");
  }
}

BOOST_AUTO_TEST_CASE(a_file_is_found_beside_its_config_after_the_logs_have_moved) {
  write_file(logdir() / "m.tsv", "a\n");
  configure("metadata_path: '/home/someone/logs/m.tsv' tensor_path: 'gone.tsv'");
  BOOST_TEST(fetch("metadata", kEmbedding).body == "a\n");
  BOOST_TEST(contains(fetch("tensor", kEmbedding).body, "there is no file"));
}

BOOST_AUTO_TEST_CASE(paths_that_were_written_on_windows_are_followed) {
  write_file(logdir() / "00003/default/m.tsv", "a\n");
  write_file(logdir() / "v.tsv", "1\t2\n");
  configure(R"(metadata_path: '00003/default\\m.tsv' tensor_path: 'C:\\logs\\v.tsv')");
  BOOST_TEST(fetch("metadata", kEmbedding).body == "a\n");
  BOOST_TEST(fetch("tensor", kEmbedding).status == 200);
}

BOOST_AUTO_TEST_CASE(a_faulty_config_is_listed_with_its_line) {
  write_file(logdir() / "projector_config.pbtxt", "embeddings {\n tensor_name: 3\n}");
  BOOST_TEST(contains(ask("index").at(0)["error"].text(), "projector_config.pbtxt, line 2"));
}

// Both hold a table of 6 words in 3 dimensions, which counts up from 0, as an Embedding layer's weights.
BOOST_AUTO_TEST_CASE(the_weights_that_keras_saves_are_found_with_their_labels) {
  const ProjectorBoard real({.logdir = source_path("tests/fixtures/embeddings")});
  real.wait_until_loaded();
  for (const char* run : {"keras3", "checkpoint"}) {
    BOOST_TEST_INFO_SCOPE(run);
    const Headers first{{"run", run},
                        {"name", real.ask("info", {{"run", run}})["embeddings"].at(0)["tensorName"].text()}};
    const auto values = unpacked<float>(real.fetch("tensor", first).body);
    BOOST_TEST_REQUIRE(values.size() == 18U);
    BOOST_TEST(values[17] == 17);
    BOOST_TEST(real.fetch("metadata", with(first, {{"num_rows", "2"}})).body == "the\nof\n");
  }
}

BOOST_AUTO_TEST_CASE(the_partitions_of_a_variable_are_one_matrix) {
  const ProjectorBoard real({.logdir = source_path("tests/fixtures/partitioned")});
  real.wait_for("/data/plugin/projector/index", "words");
  std::vector<double> counting(600);
  std::iota(counting.begin(), counting.end(), 0.0);
  BOOST_TEST(unpacked<float>(real.fetch("tensor", {{"run", "."}, {"name", "words"}}).body) == counting);
}

BOOST_AUTO_TEST_CASE(damaged_weights_give_an_answer_and_never_a_crash) {
  fs::copy(source_path("tests/fixtures/embeddings"), logdir(), fs::copy_options::recursive);
  wait_for("/data/plugin/projector/runs", R"(["checkpoint","keras3"])");
  std::mt19937 random(1);
  for (const auto& entry : fs::recursive_directory_iterator(logdir())) {
    if (entry.path().extension() != ".index" && entry.path().extension() != ".h5") continue;
    const auto sound = read_file(entry.path());
    for (int round = 0; round < 150; ++round) {
      auto bytes = round % 5 == 0 ? sound.substr(0, 1 + (random() % sound.size())) : sound;
      for (int flip = 0; flip < 20; ++flip) bytes[random() % bytes.size()] = static_cast<char>(random());
      write_file(entry.path(), bytes);
      BOOST_TEST_REQUIRE(fetch("index").status == 200);
    }
  }
}

BOOST_AUTO_TEST_CASE(components_are_found_among_many_noisy_dimensions) {
  constexpr int kPoints = 400, kDimensions = 150;
  std::mt19937 random(1);
  std::normal_distribution<float> noise(0, 0.01F);
  std::string bytes;
  // Two patterns over the dimensions, at right angles and of length 1, which the points have 30 and 10 times.
  for (int at = 0; at < kPoints * kDimensions; ++at) {
    const auto [point, dimension] = std::div(at, kDimensions);
    const int along = (point % 2 == 0 ? 30 : -30) + ((point % 4 < 2) == (dimension % 2 == 0) ? 10 : -10);
    bytes += wire::raw((static_cast<float>(along) / std::sqrt(float{kDimensions})) + 7 + noise(random));
  }
  BOOST_TEST(tensor_of(bytes, "tensor_shape: 400 tensor_shape: 150").status == 200);
  const auto answer = fetch("pca", kEmbedding).body;
  BOOST_TEST(unpacked<std::uint32_t>(answer.substr(0, 12)) == (Numbers{kPoints, kDimensions, 10}), kEach);
  const auto numbers = unpacked<float>(answer.substr(12));
  const auto close = boost::test_tools::tolerance(0.01);
  BOOST_TEST(numbers[0] == 0.9, close);
  BOOST_TEST(numbers[1] == 0.1, close);
  BOOST_TEST(numbers[10] == 30.0, close);
  BOOST_TEST(std::abs(numbers[11]) == 10.0, close);
}

BOOST_AUTO_TEST_CASE(neighbours_are_by_angle_or_by_distance) {
  BOOST_TEST(tensor_of("1\t0\n9\t0\n1\t1\n0\t0\n").status == 200);
  const auto nearest = [&](const char* metric) {
    return fetch("neighbors", with(kEmbedding, {{"point", "0"}, {"count", "1"}, {"metric", metric}})).body;
  };
  BOOST_TEST(nearest("cosine") == "[[1,0.0]]");
  BOOST_TEST(nearest("euclidean") == "[[2,1.0]]");
  BOOST_TEST(fetch("neighbors", with(kEmbedding, {{"point", "4"}, {"count", "1"}})).status == 400);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
