#include "host/ingest/file_index.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "host/base/limits.h"
#include "host/ingest/legacy_forms.h"
#include "host/ingest/names.h"
#include "host/ingest/tensor_location.h"
#include "runboard/proto/event.pb.h"

namespace runboard::host {
namespace {

std::uint64_t length_of(const Record& record) {
  return RecordReader::kHeaderBytes + record.payload.size() + RecordReader::kFooterBytes;
}

std::shared_ptr<const Metadata> describe(const DecodedValue& value, std::string_view plugin, Kind kind) {
  auto metadata =
      std::make_shared<Metadata>(Metadata{.plugin = as_name(plugin), .tag = as_name(value.tag), .kind = kind});
  if (value.metadata.empty()) return metadata;
  if (proto::Metadata given; given.ParseFromArray(value.metadata.data(), static_cast<int>(value.metadata.size()))) {
    metadata->plugin_content = given.plugin().content();
    metadata->display_name = as_name(given.display_name());
    metadata->description = as_name(given.description());
  }
  return metadata;
}

}  // namespace

FileIndex::FileIndex(Source source)
    : source_(std::make_shared<const Source>(std::move(source))), starts_alone_(source_, nullptr) {}

void FileIndex::add(const Record& record) {
  if (!decode_event(record.payload, event_)) [[unlikely]] {
    return add_damage(record.offset, length_of(record), "a record has good checksums, but is not an event");
  }
  facts_.earliest_time = std::min(facts_.earliest_time, event_.wall_time);
  // Debuggers give microseconds. Such a time would make the run look alive for ever.
  constexpr double kYear10000 = 253'402'300'800;
  if (event_.wall_time < kYear10000) facts_.latest_time = std::max(facts_.latest_time, event_.wall_time);
  if (event_.is_start) starts_.add(event_.step, event_.wall_time);
  for (const DecodedValue& value : event_.values) add_value(value, record);
}

void FileIndex::add_damage(std::uint64_t offset, std::uint64_t length, std::string_view reason) {
  if (facts_.damage_count++ >= kMaxListedDamage) return;
  facts_.damage.push_back({.file = source_->path, .offset = offset, .length = length, .reason = std::string(reason)});
}

FileContents FileIndex::contents() {
  FileContents contents = facts_;
  contents.tracks.reserve(lanes_.size());
  for (const auto& lane : lanes_) {
    if (auto track = lane->track.snapshot(starts_); track->entries.size() != 0)
      contents.tracks.push_back(std::move(track));
  }
  if (starts_.count() != 0) contents.starts_alone = starts_alone_.snapshot(starts_);
  return contents;
}

FileIndex::Lane* FileIndex::find(std::string_view tag, const auto& fits) {
  const auto [first, last] = lanes_by_tag_.equal_range(tag);
  const auto found = std::find_if(first, last, [&](const auto& entry) { return fits(*entry.second); });
  return found == last ? nullptr : found->second;
}

void FileIndex::add_value(const DecodedValue& value, const Record& record) {
  Lane* guess = latest_ != nullptr ? latest_->successor : nullptr;
  if (guess != nullptr && guess->expects(value)) [[likely]] {
    return append(*guess, value, record);
  }
  const auto plugin = plugin_of(value);
  if (plugin.empty()) return add_unlabelled(value, record);
  const bool is_scalar = value.declares_scalar || plugin == implied_plugin(Form::kSimpleValue);
  Lane& lane = lane_for(value, plugin, is_scalar ? Kind::kScalars : Kind::kTensors);
  lane.takes_unlabelled = lane.takes_unlabelled || value.form == Form::kTensor;
  if (value.form == Form::kTensor || plugin == implied_plugin(value.form)) lane.usual_form = value.form;
  append(lane, value, record);
}

bool FileIndex::Lane::expects(const DecodedValue& value) const {
  return value.form == usual_form && value.tag == tag && (value.plugin.empty() || value.plugin == plugin);
}

void FileIndex::add_unlabelled(const DecodedValue& value, const Record& record) {
  if (Lane* lane = find(value.tag, [](const Lane& other) { return other.takes_unlabelled; })) {
    return append(*lane, value, record);
  }
  // Its label may be in an earlier file, which need not have been read yet. So it is kept as either kind.
  append(lane_for(value, "", Kind::kTensors), value, record);
  if (decode_single_number(value.tensor)) append(lane_for(value, "", Kind::kScalars), value, record);
}

void FileIndex::append(Lane& lane, const DecodedValue& value, const Record& record) {
  if (latest_ != nullptr) latest_->successor = &lane;
  latest_ = &lane;

  Entry entry{.step = event_.step, .wall_time = event_.wall_time, .payload = 0};
  if (lane.kind == Kind::kTensors) {
    entry.payload = TensorLocation{.source = source_->number, .offset = record.offset}.pack();
  } else if (value.form == Form::kSimpleValue) {
    entry.payload = std::bit_cast<std::uint64_t>(double{value.simple_value});
  } else if (const auto number = decode_single_number(value.tensor)) {
    entry.payload = std::bit_cast<std::uint64_t>(*number);
  } else {
    return add_damage(record.offset, length_of(record),
                      "the scalar \"" + as_name(value.tag) + "\" is not a single real number");
  }
  lane.track.append(entry, starts_);
}

FileIndex::Lane& FileIndex::lane_for(const DecodedValue& value, std::string_view plugin, Kind kind) {
  // The first value with a plugin's name decides the kind.
  const auto fits = [&](const Lane& lane) { return lane.plugin == plugin && (!plugin.empty() || lane.kind == kind); };
  if (Lane* found = find(value.tag, fits)) return *found;
  Lane& lane = *lanes_.emplace_back(std::make_unique<Lane>(Lane{.tag = std::string(value.tag),
                                                                .plugin = std::string(plugin),
                                                                .kind = kind,
                                                                .takes_unlabelled = false,
                                                                .track = {source_, describe(value, plugin, kind)}}));
  lanes_by_tag_.emplace(lane.tag, &lane);
  return lane;
}

}  // namespace runboard::host
