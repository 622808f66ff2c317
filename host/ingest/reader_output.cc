#include "host/ingest/reader_output.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "host/base/limits.h"
#include "host/ingest/tensor_location.h"
#include "runboard/detail/names.h"
#include "runboard/interop.h"

namespace runboard::host {

ReaderOutput::ReaderOutput(std::shared_ptr<const TrackOrigin> origin, FileContents blank, ReaderResults known)
    : origin_(std::move(origin)), blank_(std::move(blank)), results_(std::move(known)) {}

template <auto kMethod, typename... Arguments>
runboard_status ReaderOutput::call(void* self, Arguments... arguments) noexcept {
  auto& output = *static_cast<ReaderOutput*>(self);
  try {
    (output.*kMethod)(arguments...);
    return RUNBOARD_OK;
  } catch (...) {
    output.refusal_ = current_exception_message();
    return RUNBOARD_INVALID;
  }
}

runboard_output ReaderOutput::table() {
  run_.clear();
  return {.self = this,
          .run = call<&ReaderOutput::begin_run>,
          .series = call<&ReaderOutput::find_series>,
          .points = call<&ReaderOutput::add_points>,
          .attribute = call<&ReaderOutput::set_attribute>,
          .damage = call<&ReaderOutput::add_damage>,
          .keep = call<&ReaderOutput::keep>};
}

ReaderOutput::Draft& ReaderOutput::draft() {
  if (const auto begun = drafts_.find(run_); begun != drafts_.end()) return begun->second;
  const auto known = results_.runs.find(run_);
  return drafts_[run_] = {.contents = known != results_.runs.end() ? *known->second : blank_};
}

void ReaderOutput::begin_run(runboard_str name) { run_ = detail::as_name(view(name)); }

void ReaderOutput::find_series(runboard_str plugin, runboard_str tag, std::int32_t kind, std::uint32_t* id) {
  Draft& run = draft();
  if (const auto known = run.ids.find(std::tuple(view(plugin), view(tag))); known != run.ids.end()) {
    *id = known->second;
    return;
  }
  if (plugin.size == 0) throw std::invalid_argument("its reader gave a series without a plugin's name");
  Metadata metadata{.plugin = detail::as_name(view(plugin)),
                    .tag = detail::as_name(view(tag)),
                    .kind = kind == RUNBOARD_SCALARS ? Kind::kScalars : Kind::kTensors};
  const Track* known = run.contents.find(metadata);
  if (known == nullptr && series_.size() + run.contents.tracks.size() >= kMaxSeriesInFile) {
    throw std::length_error(fmt::format("it has more than {} tags, which is the limit", kMaxSeriesInFile));
  }
  Track track = known != nullptr ? *known : Track{.origin = origin_, .metadata = intern(std::move(metadata))};
  const auto size = track.entries.size();
  *id = static_cast<std::uint32_t>(series_.size());
  series_.push_back({TrackBuilder(std::move(track)), &run, kind == RUNBOARD_SCALARS, size});
  run.ids.emplace(std::tuple(std::string(view(plugin)), std::string(view(tag))), *id);
}

void ReaderOutput::add_points(const std::uint32_t* ids, const runboard_point* points, std::size_t count) {
  const auto block_size = block_size_for(series_.size());
  const auto file = std::get<FileOrigin>(*origin_).number;
  for (std::size_t index = 0; index < count; ++index) {
    Series& series = series_.at(ids[index]);
    const runboard_point& point = points[index];
    const auto payload = series.holds_scalars
                             ? std::bit_cast<std::uint64_t>(point.value)
                             : TensorLocation{.file = file, .offset = TensorLocation::unpack(point.item).offset}.pack();
    series.builder.append({.step = point.step, .wall_time = point.wall_time, .payload = payload}, 0, block_size);
    if (std::isnan(point.wall_time) || point.wall_time >= kMaxWallTime) continue;
    FileContents& contents = series.draft->contents;
    contents.earliest_time = std::min(contents.earliest_time, point.wall_time);
    contents.latest_time = std::max(contents.latest_time, point.wall_time);
  }
}

void ReaderOutput::set_attribute(runboard_str key, runboard_str value) {
  Draft& run = draft();
  const auto name = detail::as_name(view(key));
  if (value.size + key.size > kMaxAttributeBytes) return;
  if (run.contents.attribute(name) == view(value)) return;
  if (!run.attributes) {
    run.attributes =
        std::make_shared<AttributeMap>(run.contents.attributes ? *run.contents.attributes : AttributeMap());
    run.contents.attributes = run.attributes;
  }
  if (run.attributes->size() == kMaxAttributes && !run.attributes->contains(name)) return;
  (*run.attributes)[name] = view(value);
  run.has_changed = true;
}

void ReaderOutput::add_damage(std::uint64_t offset, std::uint64_t length, runboard_str reason) {
  Draft& run = draft();
  run.has_changed = true;
  ++run.contents.damage_count;
  if (run.contents.damage_count > kMaxListedDamage) return;
  run.contents.damage.push_back({.file = std::get<FileOrigin>(*origin_).path.text(),
                                 .offset = offset,
                                 .length = length,
                                 .reason = detail::as_name(view(reason))});
}

void ReaderOutput::keep(runboard_str state) { results_.state = view(state); }

ReaderResults ReaderOutput::finish() && {
  std::map<Draft*, std::vector<Track>> grown;
  for (Series& series : series_) {
    if (series.builder.size() > series.known_size) grown[series.draft].push_back(std::move(series.builder).finish());
  }
  for (auto& [name, run] : drafts_) {
    if (!run.has_changed && !grown.contains(&run)) continue;
    FileContents& contents = run.contents;
    contents.put(packed(std::move(grown[&run])));
    contents.origin = origin_;
    contents.modified = blank_.modified;
    // Without times, the file's own says when the job was last heard of, and which of two files came first.
    if (!contents.has_times()) contents.latest_time = contents.modified;
    contents.first_event_time = contents.has_times() ? contents.earliest_time : contents.modified;
    contents.last_event_time = contents.latest_time;
    results_.runs[name] = std::make_shared<const FileContents>(std::move(contents));
  }
  return std::move(results_);
}

}  // namespace runboard::host
