#include "host/ingest/tensor_loader.h"

#include "tests/support/followed_file.h"

namespace runboard::testing {
namespace tensor_loader_test {

struct LoggedTensor : FollowedFile {
  Tensor load_first() {
    const auto series = run().series().at(0);
    return host::load_tensor(series, series->history().main_line.at(0));
  }

  Tensor load(const std::string& value) {
    std::filesystem::remove(path);
    append(record("summary { values { tag: 'other' simple_value: 1 } values { tag: 'a' " + value + " } }"));
    reader = host::EventFile({.path = Path(path)});
    return load_first();
  }

  std::string fault_in(const std::string& tensor) {
    return thrown_by([&] { load("tensor { " + tensor + " }"); });
  }
};

}  // namespace tensor_loader_test

BOOST_FIXTURE_TEST_SUITE(tensor_loader_test, LoggedTensor)

BOOST_AUTO_TEST_CASE(a_short_list_is_filled_with_its_last_element) {
  const Tensor tensor = load("tensor { dtype: 5 tensor_shape { dim { size: 2 } dim { size: 2 } } int_val: [7, -1] }");
  BOOST_TEST(tensor.shape == (Steps{2, 2}), kEach);
  BOOST_TEST(tensor.numbers() == (Numbers{7, -1, -1, -1}), kEach);
}

BOOST_AUTO_TEST_CASE(legacy_forms_arrive_as_tensorflow_2_writes_them) {
  BOOST_TEST(load("image { height: 2 width: 3 encoded: 'PNG' }").strings == (Strings{"3", "2", "PNG"}), kEach);
  BOOST_TEST(load("audio { encoded: 'RIFF' }").strings == (Strings{"RIFF", ""}), kEach);
  const Tensor histogram =
      load("histogram { min: 0.5 max: 2.5 right_edges: [0, 1, 2, 3, 1e308] counts: [0, 4, 0, 6, 0] }");
  BOOST_TEST(histogram.shape == (Steps{3, 3}), kEach);
  BOOST_TEST(histogram.numbers() == (Numbers{0.5, 1, 4, 1, 2, 0, 2, 2.5, 6}), kEach);
  BOOST_TEST(load("metadata { plugin { name: 'hparams' } }").size() == 0U);
}

BOOST_AUTO_TEST_CASE(a_graph_is_a_blob) {
  append(record("graph_def: 'nodes'"));
  BOOST_TEST(load_first().strings == Strings{"nodes"}, kEach);
}

BOOST_AUTO_TEST_CASE(a_malformed_tensor_names_its_fault_and_its_file) {
  BOOST_TEST(contains(fault_in("dtype: 1 tensor_shape { dim { size: 3 } } tensor_content: 'abcd'"),
                      "needs 12 bytes, but it has 4"));
  BOOST_TEST(contains(fault_in("dtype: 1 tensor_shape { dim { size: 1000000000 } dim { size: 1000000000 } }"),
                      "no record can hold"));
  BOOST_TEST(contains(fault_in("dtype: 1 tensor_shape { dim { size: 1000000000 } } float_val: 1"),
                      "at most 64 MiB are filled in"));
  BOOST_TEST(contains(fault_in("dtype: 1 float_val: [1, 2]"), "has 1 elements, but it lists 2"));
  BOOST_TEST(contains(fault_in("dtype: 8"), path));
}

BOOST_AUTO_TEST_CASE(a_record_that_has_changed_on_disk_is_not_served) {
  append(record("step: 1 graph_def: 'first'"));
  const auto series = run().series().at(0);
  const auto load_again = [&] { return host::load_tensor(series, series->history().main_line.at(0)); };
  overwrite(17, "X");
  BOOST_TEST(contains(thrown_by(load_again), "the file has changed"));
  write_file(path, record("step: 2 graph_def: 'other'"));
  BOOST_TEST(contains(thrown_by(load_again), "the file has changed"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
