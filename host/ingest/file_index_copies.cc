// The indexes that stand in for one: a later part's, a copy, and one from the cache.
#include <algorithm>
#include <utility>

#include "host/base/limits.h"
#include "host/ingest/file_index.h"

namespace runboard::host {
namespace {

constexpr std::uint8_t kNoForm = 0xFF;

}  // namespace

FileIndex FileIndex::continuation() const {
  FileIndex blank(origin_);
  for (const auto& lane : lanes_) {
    blank.add_lane({.track = lane->track.blank(),
                    .tag = lane->tag,
                    .plugin = lane->plugin,
                    .kind = lane->kind,
                    .takes_unlabelled = lane->takes_unlabelled,
                    .usual_form = lane->usual_form});
  }
  return blank;
}

bool FileIndex::absorb(FileIndex&& later) {
  std::erase_if(later.lanes_, [](const auto& lane) { return lane->track.is_empty(); });
  const auto stands_alone = [this](const auto& lane) {
    const Lane* twin = twin_of(*lane);
    return !lane->plugin.empty() && (twin == nullptr || twin->kind == lane->kind);
  };
  if (later.starts_.count() != 0 || later.facts_.damage_count != 0 ||
      !std::ranges::all_of(later.lanes_, stands_alone)) {
    return false;
  }
  facts_.earliest_time = std::min(facts_.earliest_time, later.facts_.earliest_time);
  facts_.latest_time = std::max(facts_.latest_time, later.facts_.latest_time);
  for (const auto& lane : later.lanes_) {
    Lane* twin = twin_of(*lane);
    if (twin == nullptr) {
      twin = &add_lane({.track = lane->track.blank(), .tag = lane->tag, .plugin = lane->plugin, .kind = lane->kind});
    }
    twin->takes_unlabelled = twin->takes_unlabelled || lane->takes_unlabelled;
    if (lane->usual_form) twin->usual_form = lane->usual_form;
    twin->track.append(std::move(lane->track), starts_);
  }
  return true;
}

FileIndex FileIndex::copy() const {
  FileIndex same(origin_);
  same.starts_ = starts_;
  same.facts_ = facts_;
  for (const auto& lane : lanes_) same.add_lane(*lane);
  return same;
}

void FileIndex::save(ArchiveWriter& archive) {
  starts_.save(archive);
  archive(facts_.earliest_time, facts_.latest_time, facts_.damage_count, facts_.damage.size(), lanes_.size());
  for (const DamagedStretch& stretch : facts_.damage) archive(stretch.offset, stretch.length, stretch.reason);
  for (const auto& lane : lanes_) {
    const Metadata& metadata = lane->track.metadata();
    const auto& form = lane->usual_form;
    archive(metadata.plugin, metadata.tag, metadata.plugin_content, metadata.display_name, metadata.description,
            lane->tag, lane->plugin, static_cast<std::uint8_t>(lane->kind),
            static_cast<std::uint8_t>(lane->takes_unlabelled), form ? static_cast<std::uint8_t>(*form) : kNoForm);
    lane->track.save(archive);
  }
}

FileIndex::FileIndex(FileOrigin origin, ArchiveReader& archive) : FileIndex(std::move(origin)) {
  starts_.restore(archive);
  std::size_t stretches = 0;
  std::size_t lanes = 0;
  archive(facts_.earliest_time, facts_.latest_time, facts_.damage_count, stretches, lanes);
  ArchiveReader::require(stretches <= kMaxListedDamage);
  facts_.damage.resize(stretches, {.file = file().path.text(), .offset = 0, .length = 0, .reason = {}});
  for (DamagedStretch& stretch : facts_.damage) archive(stretch.offset, stretch.length, stretch.reason);
  for (; lanes > 0; --lanes) {
    const auto metadata = std::make_shared<Metadata>();
    Lane lane{.track = {origin_, metadata}, .tag = {}, .plugin = {}, .kind = {}};
    std::uint8_t kind = 0;
    std::uint8_t takes_unlabelled = 0;
    std::uint8_t form = 0;
    archive(metadata->plugin, metadata->tag, metadata->plugin_content, metadata->display_name, metadata->description,
            lane.tag, lane.plugin, kind, takes_unlabelled, form);
    lane.kind = metadata->kind = kind == 0 ? Kind::kScalars : Kind::kTensors;
    lane.takes_unlabelled = takes_unlabelled != 0;
    if (form != kNoForm) lane.usual_form = static_cast<Form>(form);
    lane.track.restore(archive, starts_);
    add_lane(std::move(lane));
  }
}

}  // namespace runboard::host
