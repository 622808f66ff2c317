#include "host/ingest/file_index.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <utility>

#include "host/base/limits.h"
#include "host/ingest/legacy_forms.h"
#include "host/ingest/tensor_location.h"
#include "runboard/detail/names.h"
#include "runboard/proto/event.pb.h"

namespace runboard::host {
namespace {

std::uint64_t length_of(const Record& record) {
  return RecordReader::kHeaderBytes + record.payload.size() + RecordReader::kFooterBytes;
}

MetadataRef describe(const DecodedValue& value, std::string_view plugin, Kind kind) {
  Metadata metadata{.plugin = detail::as_name(plugin), .tag = detail::as_name(value.tag), .kind = kind};
  if (value.metadata.empty()) return intern(std::move(metadata));
  if (proto::Metadata given; given.ParseFromArray(value.metadata.data(), static_cast<int>(value.metadata.size()))) {
    metadata.plugin_content = given.plugin().content();
    metadata.display_name = detail::as_name(given.display_name());
    metadata.description = detail::as_name(given.description());
  }
  return intern(std::move(metadata));
}

// Writers name a file "events.out.tfevents.TIME.HOST", and may add to that.
std::string node_in(std::string_view file_name) {
  const auto parts = split(file_name, '.');
  const auto mark = std::ranges::find(parts, "tfevents");
  return parts.end() - mark > 2 ? std::string(mark[2]) : "";
}

}  // namespace

void add_settings(std::string_view plugin_content, std::vector<SettingDigest>& settings) {
  for (const auto& [name, encoded] : decode_hparams(plugin_content)) {
    const bool is_masked = encoded.find(RUNBOARD_MASK) != std::string_view::npos;
    if (!is_masked) settings.push_back({.name = crc32c(name), .value = crc32c(encoded)});
  }
  std::ranges::stable_sort(settings, {}, &SettingDigest::name);
  const auto outdated = std::ranges::unique(std::views::reverse(settings), {}, &SettingDigest::name);
  settings.erase(settings.begin(), settings.begin() + std::ssize(outdated));
}

FileIndex::FileIndex(FileOrigin origin)
    : FileIndex(std::make_shared<const TrackOrigin>(std::move(origin)), std::make_shared<const FileContents>()) {}

FileIndex::FileIndex(std::shared_ptr<const TrackOrigin> origin, FileRef known)
    : origin_(std::move(origin)), known_(std::move(known)) {
  facts_.origin = origin_;
  facts_.node = node_in(file().path.name());
}

inline void FileIndex::add_each_record(RecordReader& reader, std::uint64_t until, const auto& crc) {
  while (reader.offset() < until) {
    add_by_templates(reader, until, crc);
    const auto record = reader.offset() < until ? reader.here() : std::nullopt;
    if (!record) return;
    add(*record);
  }
}

// It works on locals, which the compiler can keep in registers while entries are stored.
inline void FileIndex::add_by_templates(RecordReader& reader, std::uint64_t until, const auto& crc) {
  if (latest_ == nullptr || std::isnan(facts_.first_event_time)) return;
  Lane* latest = latest_;
  double last = facts_.last_event_time;
  double earliest = facts_.earliest_time;
  double newest = facts_.latest_time;
  const auto starts = facts_.starts.size();
  const auto block_size = block_size_;
  const bool outgrows_processors_cache = block_size < Block::kCapacity;
  reader.take_buffered(until, crc, [&](std::string_view payload) {
    Lane* lane = latest->successor;
    const auto event = SplitEvent::of(payload);
    if (lane == nullptr || !event || !lane->event_template.fits(event->rest) || std::isnan(event->wall_time))
      return false;
    if (outgrows_processors_cache) lane->prefetch_followers();
    last = event->wall_time;
    earliest = std::min(earliest, last);
    if (last < kMaxWallTime) newest = std::max(newest, last);
    const double value = lane->event_template.number_in(event->rest);
    lane->builder.append({event->step, last, std::bit_cast<std::uint64_t>(value)}, starts, block_size);
    latest = lane;
    return true;
  });
  latest_ = latest;
  std::tie(facts_.last_event_time, facts_.earliest_time, facts_.latest_time) = std::tuple(last, earliest, newest);
}

// Each step reads what the one before has fetched. GCC drops the call of a function that only prefetches.
inline void FileIndex::Lane::prefetch_followers() const {
  if (successor == nullptr || successor->successor == nullptr) return;
  const Lane& second = *successor->successor;
  second.event_template.prefetch();
  second.builder.prefetch();
  if (second.successor == nullptr) return;
  __builtin_prefetch(second.successor);
  __builtin_prefetch(&second.successor->builder);
}

// The checksum's instruction can be inlined only into a function that is compiled for it.
#if defined(__x86_64__)
[[gnu::target("sse4.2")]]
#endif
[[gnu::flatten]] void
FileIndex::add_each_record_inlined(RecordReader& reader, std::uint64_t until) {
  add_each_record(reader, until, crc32c_hardware);
}

void FileIndex::add_records(RecordReader& reader, std::uint64_t until) {
  if (has_crc32c_instruction()) return add_each_record_inlined(reader, until);
  add_each_record(reader, until, crc32c_portable);
}

inline void FileIndex::note_time(double wall_time) {
  if (std::isnan(wall_time)) return;
  if (std::isnan(facts_.first_event_time)) facts_.first_event_time = wall_time;
  facts_.last_event_time = wall_time;
  facts_.earliest_time = std::min(facts_.earliest_time, wall_time);
  // Debuggers give microseconds. Such a time would make the run look alive for ever.
  if (wall_time < kMaxWallTime) facts_.latest_time = std::max(facts_.latest_time, wall_time);
}

[[gnu::noinline]] void FileIndex::add(const Record& record) {
  if (!decode_event(record.payload, event_)) [[unlikely]] {
    return add_damage(record.offset, length_of(record), "a record has good checksums, but is not an event");
  }
  note_time(event_.wall_time);
  if (event_.is_start && facts_.starts.size() < kMaxResumesInFile) {
    facts_.starts.push_back({.step = event_.step, .wall_time = event_.wall_time});
  }
  for (const DecodedValue& value : event_.values) add_value(value, record);
}

void FileIndex::add_damage(std::uint64_t offset, std::uint64_t length, std::string_view reason) {
  ++facts_.damage_count;
  if (facts_.damage_count > kMaxListedDamage) return;
  facts_.damage.push_back(
      {.file = file().path.text(), .offset = offset, .length = length, .reason = std::string(reason)});
}

FileRef FileIndex::contents() {
  std::vector<Track> changed;
  changed.reserve(lanes_.size());
  for (auto& lane : lanes_) changed.push_back(std::move(std::exchange(lane, nullptr)->builder).finish());
  lanes_ = decltype(lanes_)();
  lanes_by_tag_ = decltype(lanes_by_tag_)();
  latest_ = nullptr;

  auto contents = std::make_shared<FileContents>(facts_);
  contents->tracks = known_->tracks;
  contents->has_unlabelled = known_->has_unlabelled;
  contents->put(packed(std::move(changed)));
  known_ = std::move(contents);
  return known_;
}

// `tag` is a name. `fits` is given a track, and may be asked about one that has no lane yet.
FileIndex::Lane* FileIndex::find(std::string_view tag, const auto& fits) {
  const auto [first, last] = lanes_by_tag_.equal_range(tag);
  const auto found = std::find_if(first, last, [&](const auto& entry) { return fits(entry.second->builder.track()); });
  if (found != last) return found->second;
  for (const TrackRef& track : known_->tracks_of(tag)) {
    if (!fits(*track)) continue;
    if (!is_continuation_) return &add_lane(*track);
    return &add_lane({.origin = origin_, .metadata = track->metadata, .takes_unlabelled = track->takes_unlabelled});
  }
  return nullptr;
}

FileIndex::Lane* FileIndex::find_labelled(std::string_view tag, std::string_view plugin) {
  return find(tag, [plugin](const Track& track) { return track.metadata->plugin == plugin; });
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
  if (value.form == Form::kTensor) lane.builder.track().takes_unlabelled = true;
  if (value.form == Form::kTensor || plugin == implied_plugin(value.form)) lane.usual_form = value.form;
  append(lane, value, record);
}

bool FileIndex::Lane::expects(const DecodedValue& value) const {
  const Metadata& metadata = builder.metadata();
  return value.form == usual_form && value.tag == metadata.tag &&
         (value.plugin.empty() || value.plugin == metadata.plugin);
}

void FileIndex::add_unlabelled(const DecodedValue& value, const Record& record) {
  if (Lane* lane = find(detail::as_name(value.tag), [](const Track& track) { return track.takes_unlabelled; })) {
    lane->usual_form = Form::kTensor;
    return append(*lane, value, record);
  }
  // Its label may be in an earlier file, which need not have been read yet. So it is kept as either kind.
  append(lane_for(value, "", Kind::kTensors), value, record);
  if (decode_single_number(value.tensor)) append(lane_for(value, "", Kind::kScalars), value, record);
}

void FileIndex::note_hparams(Lane& lane, const DecodedValue& value) {
  const MetadataRef metadata = describe(value, kHparamsPlugin, Kind::kTensors);
  add_settings(metadata->plugin_content, facts_.settings);
  lane.builder.revise(metadata);
}

void FileIndex::append(Lane& lane, const DecodedValue& value, const Record& record) {
  if (latest_ != nullptr) latest_->successor = &lane;
  latest_ = &lane;

  const Metadata& metadata = lane.builder.metadata();
  Entry entry{.step = event_.step, .wall_time = event_.wall_time, .payload = 0};
  if (metadata.kind == Kind::kTensors) {
    entry.payload = TensorLocation{.file = file().number, .offset = record.offset}.pack();
    if (lane.builder.size() == 0) lane.builder.track().fingerprint = crc32c(value.tensor);
    if (value.plugin == kHparamsPlugin) note_hparams(lane, value);
  } else if (value.form == Form::kSimpleValue) {
    entry.payload = std::bit_cast<std::uint64_t>(double{value.simple_value});
  } else if (const auto number = decode_single_number(value.tensor)) {
    entry.payload = std::bit_cast<std::uint64_t>(*number);
  } else {
    return add_damage(record.offset, length_of(record),
                      "the scalar \"" + detail::as_name(value.tag) + "\" is not a single real number");
  }
  if (metadata.kind == Kind::kScalars && !metadata.plugin.empty())
    lane.event_template.take_from(record.payload, event_);
  lane.builder.append(entry, facts_.starts.size(), block_size_);
}

FileIndex::Lane& FileIndex::lane_for(const DecodedValue& value, std::string_view plugin, Kind kind) {
  const auto find_by = [&](std::string_view tag, std::string_view plugin_name) {
    // The first value with a plugin's name decides the kind.
    if (!plugin_name.empty()) return find_labelled(tag, plugin_name);
    return find(tag, [&](const Track& track) { return track.metadata->key() == Metadata::Key("", tag, kind); });
  };
  if (Lane* found = find_by(value.tag, plugin)) return *found;
  // Names differ from what was written only if that is not UTF-8.
  MetadataRef metadata = describe(value, plugin, kind);
  const bool is_spelled_out = metadata->tag != value.tag || metadata->plugin != plugin;
  if (Lane* found = is_spelled_out ? find_by(metadata->tag, metadata->plugin) : nullptr) return *found;
  return add_lane({.origin = origin_, .metadata = std::move(metadata)});
}

FileIndex::Lane& FileIndex::add_lane(Track track) {
  Lane& added = *lanes_.emplace_back(std::make_unique<Lane>(Lane{.builder = TrackBuilder(std::move(track))}));
  lanes_by_tag_.emplace(added.builder.metadata().tag, &added);
  block_size_ = block_size_for(lanes_.size());
  return added;
}

FileIndex FileIndex::continuation() const {
  FileIndex blank(origin_, known_);
  blank.is_continuation_ = true;
  return blank;
}

bool FileIndex::absorb(FileIndex&& later) {
  const auto stands_alone = [this](const std::unique_ptr<Lane>& lane) {
    const Metadata& metadata = lane->builder.metadata();
    if (metadata.plugin.empty() || metadata.plugin == kHparamsPlugin) return false;
    const Lane* twin = find_labelled(metadata.tag, metadata.plugin);
    return twin == nullptr || twin->builder.metadata().kind == metadata.kind;
  };
  const FileContents& facts = later.facts_;
  if (!facts.starts.empty() || facts.damage_count != 0 || !std::ranges::all_of(later.lanes_, stands_alone))
    return false;

  if (std::isnan(facts_.first_event_time)) facts_.first_event_time = facts.first_event_time;
  if (!std::isnan(facts.last_event_time)) facts_.last_event_time = facts.last_event_time;
  facts_.earliest_time = std::min(facts_.earliest_time, facts.earliest_time);
  facts_.latest_time = std::max(facts_.latest_time, facts.latest_time);
  for (const auto& lane : later.lanes_) {
    const Track part = std::move(lane->builder).finish();
    Lane* twin = find_labelled(part.metadata->tag, part.metadata->plugin);
    TrackBuilder& builder =
        (twin != nullptr ? *twin : add_lane({.origin = origin_, .metadata = part.metadata})).builder;
    if (part.takes_unlabelled) builder.track().takes_unlabelled = true;
    if (builder.size() == 0) builder.track().fingerprint = part.fingerprint;
    builder.append(part.entries, facts_.starts.size());
  }
  return true;
}

}  // namespace runboard::host
