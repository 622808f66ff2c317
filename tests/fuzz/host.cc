#include <array>
#include <bit>

#include "host/flags/flags_file.h"
#include "host/http/negotiation.h"
#include "host/http/parameters.h"
#include "host/ingest/event_file.h"
#include "host/ingest/tensor_conversion.h"
#include "host/ingest/tensor_loader.h"
#include "host/store/bin_landmarks.h"
#include "host/store/run.h"
#include "runboard/detail/archive.h"
#include "runboard/fields.h"
#include "runboard/proto/event.pb.h"
#include "tests/fuzz/fuzz.h"

namespace runboard::fuzz {
namespace {

constexpr std::size_t kSeedRecords = 40;

// Uses all of an index, as the dashboards would. As two files, it also meets the rules for attempts and resumes.
void visit_all(const host::FileRef& contents, bool loads_tensors) {
  const auto run = host::assemble_run("run", "", std::array{contents, contents}, nullptr).run;
  for (const auto& series : run.series()) {
    const host::History& history = series->history();
    std::uint64_t written = 0;
    for (const auto& each : series->input().tracks) written += each.track->entries.size();
    require(history.size() == written, "every entry has one role");
    const host::Column& points = history.main_line;
    const bool holds_scalars = series->metadata().kind == host::Kind::kScalars;
    if (holds_scalars) host::for_each_landmark(points, 7, [](const host::Entry&) { return true; });
    for (std::uint64_t index = 0; index < std::min<std::uint64_t>(points.size(), 1000); ++index) {
      const host::Entry entry = points.at(index);
      if (!loads_tensors) continue;
      require(index == 0 || points.at(index - 1).step < entry.step, "current steps ascend");
      if (!holds_scalars && index < 3) std::ignore = host::load_tensor(series, entry);
    }
  }
}

std::shared_ptr<const host::FileContents> contents_of(const Path& path) {
  return host::EventFile({.path = path}).read(UINT32_MAX).contents;
}

void read_records(std::string_view input) {
  const File file(scratch_file("log", input));
  std::array<std::vector<std::uint64_t>, 2> offsets;
  for (std::size_t read_ahead = 0; auto& found : offsets) {
    for (RecordReader reader(file, 0, input.size(), read_ahead); const auto record = reader.next();) {
      require(input.substr(record->offset + RecordReader::kHeaderBytes).starts_with(record->payload),
              "a payload is the file's");
      found.push_back(record->offset);
    }
    read_ahead = RecordReader::kDefaultReadAhead;
  }
  require(offsets.front() == offsets.back(), "the size of the buffer changes nothing");
  visit_all(contents_of(scratch_file("log", input)), false);
}

void read_events(std::string_view input) {
  visit_all(contents_of(scratch_file("log", as_records(messages_in(input)))), true);
}

void convert_tensor(std::string_view input) {
  proto::Value value;
  if (!value.ParseFromArray(input.data(), static_cast<int>(input.size()))) return;
  const Tensor tensor = host::to_tensor(value);
  require(host::count_elements(tensor.shape) == tensor.size(), "a tensor fills its shape");
  std::ignore = host::decode_single_number(wire::field_in(input, 8).bytes);
}

void read_cache(std::string_view input) {
  const Strings parts = messages_in(input);
  detail::ArchiveReader archive(
      [&, next = parts.begin()]() mutable { return next == parts.end() ? "" : std::string_view(*next++); });
  host::FileIndex index({}, archive, {});
  visit_all(index.contents(), false);
}

std::string cache_of(const Strings& events) {
  host::FileIndex index(host::FileOrigin{});
  for (const auto& event : events) index.add({.offset = 0, .payload = event});
  Strings parts;
  detail::ArchiveWriter archive([&](std::string_view part) { parts.emplace_back(part); });
  host::FileIndex::save(*index.contents(), archive);
  archive.flush();
  return as_input(parts);
}

void read_flags_file(std::string_view input) {
  for (const host::Setting& setting : host::parse_flags_file(input, {.file = "flags"})) {
    if (!setting.value) continue;
    try {
      const auto again = host::parse_flags_file("--name=" + host::quote_flag_value(*setting.value), {.file = "flags"});
      require(again.size() == 1 && again.front().value == setting.value, "a quoted value reads back the same");
    } catch (const std::runtime_error&) {
      require(false, "a quoted value is accepted");
    }
  }
}

void read_request(std::string_view input) {
  Strings parts = messages_in(input);
  parts.resize(4);
  std::ignore = host::parse_parameters(
      {.method = "POST", .target = parts[0], .headers = {{"content-type", parts[1]}}, .body = parts[2]});
  const auto range = host::parse_range(parts[3], 100);
  require(!range || range->length == 0 || range->first + range->length <= 100, "a range lies in the body");
  std::ignore = host::accepts_gzip(parts[3]);
}

}  // namespace

std::vector<Target> targets() {
  Strings files;
  Strings events;
  Strings values;
  Strings caches;
  for (const auto& log : fixtures("events.out.tfevents")) {
    Strings messages = messages_of_records(log);
    std::erase_if(messages, [](const std::string& message) { return message.size() > 2048; });
    messages.resize(std::min(messages.size(), kSeedRecords));
    files.push_back(as_records(messages));
    events.push_back(as_input(messages));
    caches.push_back(cache_of(messages));
    for (const auto& message : messages) {
      wire::for_each_in(wire::field_in(message, 5).bytes, 1,
                        [&](std::string_view value) { values.emplace_back(value); });
    }
  }
  return {{"records", read_records, files},
          {"events", read_events, events},
          {"tensors", convert_tensor, values},
          {"cache", read_cache, caches},
          {"flags_file",
           read_flags_file,
           {"\xEF\xBB\xBF--port=1 # a\r\nhost x\n// b\nwindow_title = \"#1 \\\"a\\\"\\n\"\nlogdir='a b'\nbind_all"}},
          {"requests",
           read_request,
           {as_input({"/?a=%41+b&c", "application/x-www-form-urlencoded", "d=1&e=%zz", "bytes=1-5"}),
            as_input({"/", "multipart/form-data; boundary=x",
                      "--x\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n1\r\n--x--\r\n", "gzip;q=0.5, br"})}}};
}

}  // namespace runboard::fuzz
