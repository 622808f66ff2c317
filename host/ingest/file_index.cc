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

// Each tag holds up to a block uncompressed, which with thousands of tags would outweigh all that is compressed.
constexpr std::size_t kManyTags = 1024;
constexpr std::size_t kBlockSizeForManyTags = 64;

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

FileIndex::FileIndex(FileOrigin origin) : FileIndex(std::make_shared<const TrackOrigin>(std::move(origin))) {}

FileIndex::FileIndex(std::shared_ptr<const TrackOrigin> origin)
    : origin_(std::move(origin)), starts_alone_(origin_, nullptr) {}

inline void FileIndex::add_each_record(RecordReader& reader, std::uint64_t until) {
  while (reader.offset() < until) {
    const auto record = reader.here();
    if (!record) return;
    if (!add_molded(record->payload)) add(*record);
  }
}

inline bool FileIndex::add_molded(std::string_view payload) {
  Lane* lane = latest_ != nullptr ? latest_->successor : nullptr;
  const auto event = SplitEvent::of(payload);
  if (lane == nullptr || !event || !lane->mold.fits(event->rest)) return false;
  note_time(event->wall_time);
  const double value = lane->mold.number_in(event->rest);
  lane->track.append({event->step, event->wall_time, std::bit_cast<std::uint64_t>(value)}, starts_, block_size_);
  latest_ = lane;
  return true;
}

// The checksum's instruction can be inlined only into a function that is compiled for it.
#if defined(__x86_64__)
[[gnu::target("sse4.2")]]
#endif
[[gnu::flatten]] void
FileIndex::add_each_record_inlined(RecordReader& reader, std::uint64_t until) {
  add_each_record(reader, until);
}

void FileIndex::add_records(RecordReader& reader, std::uint64_t until) {
  has_crc32c_instruction() ? add_each_record_inlined(reader, until) : add_each_record(reader, until);
}

inline void FileIndex::note_time(double wall_time) {
  facts_.earliest_time = std::min(facts_.earliest_time, wall_time);
  // Debuggers give microseconds. Such a time would make the run look alive for ever.
  if (wall_time < kMaxWallTime) facts_.latest_time = std::max(facts_.latest_time, wall_time);
}

[[gnu::noinline]] void FileIndex::add(const Record& record) {
  if (!decode_event(record.payload, event_)) [[unlikely]] {
    return add_damage(record.offset, length_of(record), "a record has good checksums, but is not an event");
  }
  note_time(event_.wall_time);
  if (event_.is_start) starts_.add(event_.step, event_.wall_time);
  for (const DecodedValue& value : event_.values) add_value(value, record);
}

void FileIndex::add_damage(std::uint64_t offset, std::uint64_t length, std::string_view reason) {
  if (facts_.damage_count++ >= kMaxListedDamage) return;
  facts_.damage.push_back(
      {.file = file().path.text(), .offset = offset, .length = length, .reason = std::string(reason)});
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
    entry.payload = TensorLocation{.file = file().number, .offset = record.offset}.pack();
  } else if (value.form == Form::kSimpleValue) {
    entry.payload = std::bit_cast<std::uint64_t>(double{value.simple_value});
  } else if (const auto number = decode_single_number(value.tensor)) {
    entry.payload = std::bit_cast<std::uint64_t>(*number);
  } else {
    return add_damage(record.offset, length_of(record),
                      "the scalar \"" + as_name(value.tag) + "\" is not a single real number");
  }
  if (lane.kind == Kind::kScalars && !lane.plugin.empty()) lane.mold.cast(record.payload, event_);
  lane.track.append(entry, starts_, block_size_);
}

FileIndex::Lane& FileIndex::lane_for(const DecodedValue& value, std::string_view plugin, Kind kind) {
  // The first value with a plugin's name decides the kind.
  const auto fits = [&](const Lane& lane) { return lane.plugin == plugin && (!plugin.empty() || lane.kind == kind); };
  if (Lane* found = find(value.tag, fits)) return *found;
  return add_lane({.track = {origin_, describe(value, plugin, kind)},
                   .tag = std::string(value.tag),
                   .plugin = std::string(plugin),
                   .kind = kind});
}

FileIndex::Lane& FileIndex::add_lane(Lane lane) {
  Lane& added = *lanes_.emplace_back(std::make_unique<Lane>(std::move(lane)));
  added.successor = nullptr;
  lanes_by_tag_.emplace(added.tag, &added);
  if (lanes_.size() == kManyTags) block_size_ = kBlockSizeForManyTags;
  return added;
}

FileIndex::Lane* FileIndex::twin_of(const Lane& other) {
  return find(other.tag, [&](const Lane& lane) { return lane.plugin == other.plugin; });
}

}  // namespace runboard::host
