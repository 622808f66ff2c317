#include <random>

#include "runboard/event_writer.h"
#include "tests/support/followed_file.h"

namespace runboard::testing {

BOOST_FIXTURE_TEST_SUITE(event_file_test, FollowedFile)

std::string header_claiming(std::uint64_t length) {
  return wire::raw(length) + wire::raw(masked_crc32c(wire::raw(length)));
}

Strings names_in(const host::StoredRun& run) {
  Strings names;
  for (const auto& series : run.series()) names.push_back(series->metadata().plugin + ':' + series->metadata().tag);
  return names;
}

std::string tensor_record(int step, const std::string& metadata) {
  return record("step: " + std::to_string(step) + " summary { values { tag: 'norm' tensor { dtype: 1 float_val: 2 } " +
                metadata + " } }");
}

BOOST_AUTO_TEST_CASE(a_half_written_record_is_read_once_complete) {
  const auto last = losses(2, 3);
  append(losses(0, 2));
  for (const char byte : last.substr(0, last.size() - 1)) {
    append({&byte, 1});
    BOOST_TEST(read_steps() == (Steps{0, 1}), kEach);
    BOOST_TEST(read()->damage_count == 0U);
  }
  append(last.substr(last.size() - 1));
  BOOST_TEST(read_steps() == (Steps{0, 1, 2}), kEach);
}

BOOST_AUTO_TEST_CASE(any_flipped_byte_costs_only_its_record) {
  const auto before = losses(0, 2);
  const auto hit = losses(2, 3);
  for (std::size_t index = 0; index < hit.size(); ++index) {
    FollowedFile file;
    auto bytes = before + hit + losses(3, 5);
    bytes[before.size() + index] ^= 0x10;
    file.append(bytes);
    BOOST_TEST(file.read_steps() == (Steps{0, 1, 3, 4}), kEach);
    const auto damage = file.read()->damage;
    BOOST_TEST_REQUIRE(damage.size() == 1U);
    BOOST_TEST(damage[0].file == file.path);
    BOOST_TEST(damage[0].offset == before.size());
    BOOST_TEST(damage[0].length == hit.size());
  }
}

BOOST_AUTO_TEST_CASE(a_damaged_last_record_is_reported_once_and_the_file_may_grow) {
  auto last = losses(1, 2);
  last[20] ^= 1;
  append(losses(0, 1) + last);
  BOOST_TEST(read()->damage_count == 1U);
  append(losses(2, 3));
  BOOST_TEST(read_steps() == (Steps{0, 2}), kEach);
  BOOST_TEST(read()->damage_count == 1U);
}

BOOST_AUTO_TEST_CASE(a_tail_of_zeros_is_no_damage_and_may_be_filled_in) {
  const auto tail = losses(2, 9);
  append(losses(0, 2) + std::string(tail.size(), '\0'));
  BOOST_TEST(read()->damage_count == 0U);
  overwrite(losses(0, 2).size(), tail);
  BOOST_TEST(read_steps() == steps_from(0, 9), kEach);
}

BOOST_AUTO_TEST_CASE(zeros_that_have_stayed_are_damage) {
  append(losses(0, 2) + std::string(100, '\0'));
  std::filesystem::last_write_time(path, std::filesystem::last_write_time(path) - std::chrono::hours(1));
  BOOST_TEST(read()->damage.at(0).reason == "the file ends in zeros");
  BOOST_TEST(!reader.is_due(File(path).stamp()));
}

BOOST_AUTO_TEST_CASE(a_record_that_is_completed_after_long_noise_is_found) {
  const auto late = losses(1, 2);
  append(losses(0, 1) + std::string(1'000'000, 'x') + late.substr(0, 30));
  BOOST_TEST(read_steps() == Steps{0}, kEach);
  append(late.substr(30));
  BOOST_TEST(read_steps() == (Steps{0, 1}), kEach);
  BOOST_TEST(read()->damage.at(0).length == 1'000'000U);
}

BOOST_AUTO_TEST_CASE(a_replacement_is_served_wherever_a_slice_ends) {
  for (std::uint64_t slice = 1; slice < 200; slice += 7) {
    write_file(path, losses(0, 20));
    read();
    write_file(path, losses(50, 53) + "noise at the very end");
    BOOST_TEST(read_steps(slice) == steps_from(50, 53), kEach);
    BOOST_TEST(read()->damage_count == 1U);
  }
}

BOOST_AUTO_TEST_CASE(a_hole_that_is_filled_in_later_is_read) {
  const auto hole = losses(200, 210);
  append(losses(0, 200) + std::string(hole.size(), '\0') + losses(210, 400));
  BOOST_TEST(read()->damage_count == 1U);
  overwrite(losses(0, 200).size(), hole);
  append(losses(400, 401));
  BOOST_TEST(read_steps() == steps_from(0, 401), kEach);
  BOOST_TEST(read()->damage_count == 0U);
}

BOOST_AUTO_TEST_CASE(records_after_a_cut_off_large_one_are_found) {
  append(losses(0, 1) + header_claiming(1'000'000) + "the start of an image" + losses(1, 3));
  BOOST_TEST(read_steps() == (Steps{0, 1, 2}), kEach);
  BOOST_TEST(read()->damage.at(0).reason == "a record was cut off");
}

BOOST_AUTO_TEST_CASE(records_inside_a_blob_are_taken_back_when_it_is_complete) {
  const auto blob = wire::record(wire::bytes_field(4, losses(50, 52) + "more"));
  append(losses(0, 1) + blob.substr(0, blob.size() - 6));
  read();
  append(blob.substr(blob.size() - 6));
  BOOST_TEST(read_steps() == (Steps{0, 0}), kEach);
  BOOST_TEST(read()->damage_count == 0U);
}

BOOST_AUTO_TEST_CASE(a_record_that_claims_an_absurd_length_is_skipped) {
  append(losses(0, 1) + header_claiming(std::uint64_t{1} << 60U) + losses(1, 2));
  BOOST_TEST(read_steps() == (Steps{0, 1}), kEach);
  BOOST_TEST(contains(read()->damage.at(0).reason, "limit of 2 GiB"));
}

BOOST_AUTO_TEST_CASE(a_record_larger_than_the_buffer_is_read) {
  append(losses(0, 1) + wire::record(wire::bytes_field(4, std::string(3'000'000, 'g'))) + losses(1, 2));
  BOOST_TEST(names_in(run()) == (Strings{"graphs:__run_graph__", "scalars:loss"}), kEach);
  BOOST_TEST(read()->damage_count == 0U);
}

BOOST_AUTO_TEST_CASE(a_file_that_shrinks_or_is_rewritten_is_read_again) {
  append(losses(10, 20));
  read();
  write_file(path, losses(10, 13));
  BOOST_TEST(read_steps() == steps_from(10, 13), kEach);
  write_file(path, losses(20, 40));
  BOOST_TEST(read_steps() == steps_from(20, 40), kEach);
}

BOOST_AUTO_TEST_CASE(a_replacement_that_differs_only_in_its_middle_is_noticed) {
  append(losses(1000, 2000));
  read();
  write_file(directory / "copy", losses(1000, 1500) + losses(7000, 7001) + losses(1501, 2100));
  std::filesystem::rename(directory / "copy", path);
  BOOST_TEST(read_steps().at(500) == 7000);
}

BOOST_AUTO_TEST_CASE(any_split_into_appends_equals_reading_whole) {
  std::mt19937 random(1);
  for (int round = 0; round < 30; ++round) {
    auto bytes = losses(0, 300);
    for (int fault = round % 4; fault > 0; --fault)
      bytes.replace(random() % bytes.size(), random() % 90, random() % 90, static_cast<char>(random() % 2));
    FollowedFile whole;
    FollowedFile split;
    whole.append(bytes);
    for (std::size_t done = 0, size = 0; done < bytes.size(); done += size) {
      split.append(bytes.substr(done, size = 1 + (random() % 900)));
      split.read(1 + (random() % 500));
    }
    BOOST_TEST(whole.read_steps().size() > 285U);
    BOOST_TEST(split.read_steps() == whole.read_steps(), kEach);
    BOOST_TEST(split.read()->damage_count == whole.read()->damage_count);
  }
}

BOOST_AUTO_TEST_CASE(what_is_no_event_or_no_number_is_reported_and_the_rest_is_kept) {
  append(
      losses(0, 1) + wire::record("\xff\xff\xff") +
      record("summary { values { tag: 'loss' tensor { dtype: 7 string_val: 'x' } metadata { plugin { name: 'scalars' } "
             "} } }") +
      losses(1, 2));
  BOOST_TEST(read_steps() == (Steps{0, 1}), kEach);
  BOOST_TEST(contains(read()->damage.at(0).reason, "not an event"));
  BOOST_TEST(contains(read()->damage.at(1).reason, "\"loss\" is not a single real number"));
}

BOOST_AUTO_TEST_CASE(one_tag_may_serve_two_plugins) {
  append(losses(0, 1) + record("summary { values { tag: 'loss' histogram { counts: 1 right_edges: 1 } } }"));
  BOOST_TEST(names_in(run()) == (Strings{"histograms:loss", "scalars:loss"}), kEach);
}

BOOST_AUTO_TEST_CASE(tags_that_are_not_utf8_stay_apart) {
  append(scalar("caf\xe9", 0, 1, 0) + scalar("caf\xe8", 0, 1, 0));
  BOOST_TEST(names_in(run()) == (Strings{"scalars:caf\\xE8", "scalars:caf\\xE9"}), kEach);
}

BOOST_AUTO_TEST_CASE(a_label_holds_for_later_values_and_later_files) {
  append(tensor_record(0, "metadata { plugin { name: 'scalars' } display_name: 'Norm' }") + tensor_record(1, ""));
  FollowedFile later;
  later.append(tensor_record(2, ""));
  const auto joined = host::assemble_run("run", "", std::array{read(), later.read()}, nullptr).run;
  BOOST_TEST_REQUIRE(names_in(joined) == Strings{"scalars:norm"}, kEach);
  BOOST_TEST(joined.series()[0]->metadata().display_name == "Norm");
  BOOST_TEST(joined.series()[0]->history().main_line.at(2).value() == 2);
  BOOST_TEST(names_in(later.run()) == Strings{":norm"}, kEach);
}

BOOST_AUTO_TEST_CASE(a_start_in_a_later_file_restarts_tags_that_the_file_lacks) {
  append(losses(0, 9));
  FollowedFile later;
  later.append(record("wall_time: 1.8e9") + session_start(7) + session_start(5) + session_start(6));
  const auto joined = host::assemble_run("run", "", std::array{read(), later.read()}, nullptr).run;
  BOOST_TEST(joined.series().at(0)->history().main_line.size() == 5U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
