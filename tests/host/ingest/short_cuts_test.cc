// Event templates, parallel parts and saved indexes each skip work. None may change what is read.
#include <bit>
#include <map>
#include <random>
#include <sstream>

#include "runboard/event_writer.h"
#include "runboard/proto/event.pb.h"
#include "tests/support/followed_file.h"

namespace runboard::testing {

BOOST_FIXTURE_TEST_SUITE(short_cuts_test, FollowedFile)

using Random = std::mt19937_64;

std::string point_text(std::int64_t step, double wall_time, std::uint64_t payload) {
  return std::to_string(step) + ' ' + std::to_string(std::bit_cast<std::uint64_t>(wall_time)) + ' ' +
         std::to_string(payload) + '\n';
}

std::string points_of(const host::Track& track) {
  std::string text;
  for (std::uint64_t index = 0; index < track.entries.size(); ++index) {
    const auto entry = track.entries.at(index);
    text += point_text(entry.step, entry.wall_time, entry.payload);
  }
  return text;
}

std::string everything_in(const host::FileContents& contents) {
  std::map<std::string, std::string> tracks;
  for (const auto& track : contents.tracks) {
    std::ostringstream text;
    const auto& details = track->details();
    text << points_of(*track) << details.ascends_from << ' ' << details.repeats << ' ' << details.descents.size() << ' '
         << details.rollbacks.size() << ' ' << track->highest_step << ' ' << track->fingerprint
         << track->takes_unlabelled;
    for (std::size_t start = 0; start < contents.starts.size(); ++start)
      text << " start " << track->position_at_start(start);
    const auto& metadata = *track->metadata;
    tracks[metadata.plugin + '/' + metadata.tag + '/' + metadata.description +
           std::to_string(static_cast<int>(metadata.kind))] = text.str();
  }
  std::ostringstream text;
  text << std::fixed << contents.earliest_time << ' ' << contents.latest_time << ' ' << contents.damage_count << ' '
       << contents.opened() << ' ' << contents.closed() << '\n';
  for (const auto& stretch : contents.damage) text << stretch.offset << '+' << stretch.length << '\n';
  for (const auto& [name, track] : tracks) text << name << '\n' << track << '\n';
  return text.str();
}

// Tags of equal length, which differ in one byte at either end or in the middle, in each way to write a float32.
proto::Event random_scalar(Random& random, std::size_t turn) {
  const Strings tags{"a/some/long/name/0", "b/some/long/name/0", "a/some/lung/name/0", "a/some/long/name/1", "x", "y"};
  const auto which = (random() % 50 == 0 ? random() : turn) % tags.size();
  proto::Event event;
  event.set_wall_time(kEpoch + static_cast<double>(turn));
  event.set_step(static_cast<std::int64_t>(random() % 20 == 0 ? random() >> (random() % 64) : turn / tags.size()));
  proto::Value& value = *event.mutable_summary()->add_values();
  value.set_tag(tags[which]);
  // Any finite number, or infinity: the quiet bit of a NaN need not survive.
  const auto bits = static_cast<std::uint32_t>(random());
  const float number = std::isnan(std::bit_cast<float>(bits)) ? INFINITY : std::bit_cast<float>(bits);
  const auto form = (random() % 50 == 0 ? random() : which) % 3;
  if (form == 0) {
    value.set_simple_value(number);
    return event;
  }
  value.mutable_metadata()->mutable_plugin()->set_name("scalars");
  value.mutable_tensor()->set_dtype(proto::DT_FLOAT);
  form == 1 ? value.mutable_tensor()->add_float_val(number)
            : value.mutable_tensor()->set_tensor_content(wire::raw(number));
  return event;
}

float number_in(const proto::Value& value) {
  if (!value.has_tensor()) return value.simple_value();
  const auto& tensor = value.tensor();
  return tensor.float_val().empty() ? load_unaligned<float>(tensor.tensor_content().data()) : tensor.float_val(0);
}

// Scalars, and now and then all that depends on what came before: starts, new tags, unlabelled tensors, and damage.
std::string eventful_log(Random& random, std::size_t records) {
  std::string bytes;
  for (std::size_t turn = 0; turn < records; ++turn) {
    const auto step = "step: " + std::to_string(turn);
    switch (random() % 1500) {
      case 0:
        bytes += session_start(static_cast<std::int64_t>(random() % 100));
        break;
      case 1:
        bytes += scalar("late" + std::to_string(random() % 3), 7, 1, kEpoch);
        break;
      case 2:
        bytes += record(step + " summary { values { tag: 'late1' tensor { dtype: 1 float_val: 2 } } }");
        break;
      case 3:
        bytes += losses(0, 1).substr(0, 1 + (random() % 30));
        break;
      case 4:  // A helper that starts in here takes the inner records for real ones.
        bytes += wire::record(event(step) + wire::bytes_field(4, losses(0, 200)));
        break;
      default:
        bytes += wire::record(random_scalar(random, turn).SerializeAsString());
    }
  }
  return bytes;
}

BOOST_AUTO_TEST_CASE(the_hot_loop_reads_what_protobuf_reads) {
  Random random(1);
  std::string bytes;
  std::map<std::string, std::string> expected;
  for (std::size_t turn = 0; turn < 30'000; ++turn) {
    auto payload = random_scalar(random, turn).SerializeAsString();
    if (random() % 100 == 0) payload += wire::integer_field(2, 5);  // The last of a field counts.
    if (random() % 100 == 0) payload += wire::bytes_field(99, "unknown");
    bytes += wire::record(payload);
    proto::Event parsed;
    BOOST_TEST_REQUIRE(parsed.ParseFromString(payload));
    const auto& value = parsed.summary().values(0);
    expected[value.tag()] +=
        point_text(parsed.step(), parsed.wall_time(), std::bit_cast<std::uint64_t>(double{number_in(value)}));
  }
  append(bytes);
  const auto contents = read();
  BOOST_TEST(contents->tracks.size() == expected.size());
  for (const auto& track : contents->tracks) {
    BOOST_TEST((points_of(*track) == expected[track->metadata->tag]), track->metadata->tag);
  }
}

BOOST_AUTO_TEST_CASE(a_flipped_bit_is_found_in_every_byte_of_a_record_that_fits_a_template) {
  const auto size = losses(1, 2).size();
  for (std::size_t at = 0; at < size; ++at) {
    auto bytes = losses(1, 10);
    bytes[(5 * size) + at] ^= 1;
    FollowedFile file;
    file.append(bytes);
    BOOST_TEST(file.read_steps() == (Steps{1, 2, 3, 4, 5, 7, 8, 9}), kEach);
  }
}

BOOST_AUTO_TEST_CASE(reading_in_parts_equals_reading_in_a_row) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    Random random(seed);
    write_file(path, eventful_log(random, 6000));
    reader = host::EventFile({.path = Path(path)});
    host::EventFile parallel({.path = Path(path)});
    std::shared_ptr<const host::FileContents> contents;
    for (bool is_at_end = false; !is_at_end;) {
      auto reading = parallel.read(500 + (random() % 30'000), 1 + (random() % 4));
      is_at_end = reading.is_at_end;
      if (reading.contents) contents = std::move(reading.contents);
    }
    BOOST_TEST((everything_in(*contents) == everything_in(*read())), "seed " << seed);
  }
}

BOOST_AUTO_TEST_CASE(going_on_from_a_saved_index_equals_reading_anew) {
  int restored = 0;
  for (unsigned seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const auto bytes = eventful_log(random, 4000);
    const auto cut = seed == 0 ? bytes.size() : random() % bytes.size();
    FollowedFile file;
    file.append(bytes.substr(0, cut));
    file.read();
    Strings parts;
    host::ArchiveWriter writer([&](std::string_view part) { parts.emplace_back(part); });
    file.reader.saver()(writer);
    writer.flush();

    if (cut < bytes.size()) file.append(bytes.substr(cut));
    file.reader = host::EventFile({.path = Path(file.path)});
    const auto anew = everything_in(*file.read());
    file.reader = host::EventFile({.path = Path(file.path)});
    file.published = nullptr;
    host::ArchiveReader archive([&, next = parts.begin()]() mutable { return std::string_view(*next++); });
    restored += file.reader.restore(archive, {}) ? 1 : 0;
    BOOST_TEST((everything_in(*file.read()) == anew), "seed " << seed);
  }
  // Not all: where a record seemed cut off and the file has grown past its end, all is read again.
  BOOST_TEST(restored >= 8);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
