#include "pills/pill_index.h"

#include <algorithm>
#include <set>
#include <system_error>

#include "runboard/record_reader.h"

namespace runboard::debugger {
namespace {

// The names hold a time and then an index that is not padded.
struct InWrittenOrder {
  bool operator()(const Path& left, const Path& right) const {
    const int order = ::strverscmp(left.text().c_str(), right.text().c_str());
    return order < 0;
  }
};

std::set<Path, InWrittenOrder> debugger_files_in(const Path& folder) {
  std::set<Path, InWrittenOrder> paths;
  for (const FolderEntry& entry : folder.list()) {
    if (!entry.is_folder && entry.name.starts_with("events.debugger")) paths.insert(folder / entry.name);
  }
  return paths;
}

void sort_new_places(PillTrack& track) {
  const auto middle = track.places.begin() + static_cast<std::ptrdiff_t>(track.sorted_count);
  std::ranges::stable_sort(middle, track.places.end(), {}, &PillPlace::step);
  std::ranges::inplace_merge(track.places, middle, {}, &PillPlace::step);
  track.sorted_count = track.places.size();
}

void find_first_bad(PillTrack& track) {
  const auto order = [](const PillPlace& place) {
    return std::pair<std::uint64_t, std::uint64_t>(place.file, place.offset);
  };
  track.first_bad.reset();
  for (const PillPlace& place : track.places) {
    if (place.is_bad != 0 && (!track.first_bad || order(place) < order(*track.first_bad))) track.first_bad = place;
  }
}

}  // namespace

std::span<const PillPlace> PillTrack::between(std::int64_t first_step, std::int64_t last_step) const {
  const auto first = std::ranges::lower_bound(places, first_step, {}, &PillPlace::step);
  return {first, std::ranges::upper_bound(first, places.end(), last_step, {}, &PillPlace::step)};
}

bool PillIndex::is_replaced(const Known& known) {
  const auto now = known.path.stamp();
  try {
    return now && *now != known.position.stamp && !known.position.can_go_on(File(known.path, is_record_file), *now);
  } catch (const std::system_error&) {
    return false;
  }
}

void PillIndex::refresh(const std::function<bool()>& is_stopping) {
  // Programs are told apart by the order of all pills, so a file that changes has them all read again.
  if (std::ranges::any_of(files_, [](const auto& file) { return is_replaced(file.second); }))
    *this = PillIndex(folder_);
  auto unknown = debugger_files_in(folder_);
  std::vector<std::uint32_t> stale;
  for (const auto& [number, known] : files_) {
    const bool is_listed = unknown.erase(known.path) != 0;
    if (!is_listed) stale.push_back(number);
  }
  for (const auto number : stale) forget(number);
  for (const auto& path : unknown) files_.emplace(next_number_++, Known{.path = path});
  for (auto& [number, known] : files_) read_new(number, known, is_stopping);

  if (!has_unsorted_) return;
  has_unsorted_ = false;
  for (auto& [node, tracks] : nodes_) std::ranges::for_each(tracks, sort_new_places);
}

void PillIndex::read_new(std::uint32_t number, Known& known, const std::function<bool()>& is_stopping) {
  try {
    const File file(known.path, is_record_file);
    const auto stamp = file.stamp();
    const auto former_stamp = std::exchange(known.position.stamp, stamp);
    if (former_stamp == stamp) return;
    RecordReader reader(file, known.position.offset, stamp.size);
    while (!is_stopping()) {
      const auto record = reader.next();
      if (!record) break;
      if (const auto pill = Pill::decode(record->payload)) add(*pill, number, record->offset);
    }
    known.position.move_to(file, reader.offset());
  } catch (const std::system_error&) {
    // It is an event file, so the host reports why it cannot be read, as it does damage.
    known.position.stamp.size = 0;
  }
}

// A process counts its runs upwards. But its threads may finish them out of order, and a loop gives a tensor several
// times in one run. So a step that has been seen shows another process if it is the first, or comes after a pause.
bool PillIndex::begins_program(const Pill& pill) const {
  constexpr double kLeastMicrosToStart = 1e6;
  if (programs_.empty()) return true;
  const PillProgram& program = programs_.back();
  if (pill.step <= program.first_step && pill.step < program.last_step) return true;
  const bool may_be_loop = pill.step == program.last_step && program.first_step < program.last_step;
  if (may_be_loop || pill.micros - program.last_micros < kLeastMicrosToStart) return false;
  const PillTrack* track = find(pill.key.node, pill.device, pill.key.slot, programs_.size() - 1);
  return track != nullptr && track->places.back().step >= pill.step;
}

void PillIndex::note_program(const Pill& pill) {
  if (begins_program(pill)) programs_.push_back({.first_step = pill.step, .last_step = pill.step});
  PillProgram& program = programs_.back();
  program.last_step = std::max(program.last_step, pill.step);
  program.last_micros = pill.micros;
  if (pill.stats.is_bad()) program.alerts.add(pill.device, pill.key.tensor_name(), pill.micros, pill.stats);
}

void PillIndex::add(const Pill& pill, std::uint32_t file, std::uint64_t offset) {
  note_program(pill);
  const auto program = programs_.size() - 1;
  auto& tracks = nodes_[pill.key.node];
  const auto found = std::find_if(tracks.rbegin(), tracks.rend(), [&](const PillTrack& track) {
    return track.program == program && track.slot == pill.key.slot && track.device == pill.device;
  });
  PillTrack& track =
      found != tracks.rend() ? *found : tracks.emplace_back(PillTrack{pill.device, pill.key.slot, program});
  const bool is_in_order =
      track.sorted_count == track.places.size() && (track.places.empty() || track.places.back().step <= pill.step);
  track.places.push_back({.step = pill.step, .offset = offset, .file = file, .is_bad = pill.stats.is_bad()});
  if (is_in_order) {
    ++track.sorted_count;
  } else {
    has_unsorted_ = true;
  }
  if (pill.stats.is_bad() && !track.first_bad) track.first_bad = track.places.back();
}

void PillIndex::forget(std::uint32_t file) {
  const bool had_pills = files_.extract(file).mapped().position.offset != 0;
  if (!had_pills) return;
  for (auto& [node, tracks] : nodes_) {
    for (PillTrack& track : tracks) {
      std::erase_if(track.places, [file](const PillPlace& place) { return place.file == file; });
      track.sorted_count = track.places.size();
      find_first_bad(track);
    }
    std::erase_if(tracks, [](const PillTrack& track) { return track.places.empty(); });
  }
  std::erase_if(nodes_, [](const auto& node) { return node.second.empty(); });
}

std::span<const PillTrack> PillIndex::tracks_of(std::string_view node) const {
  const auto found = nodes_.find(node);
  return found == nodes_.end() ? std::span<const PillTrack>() : found->second;
}

const PillTrack* PillIndex::find(std::string_view node, std::string_view device, std::int32_t slot,
                                 std::size_t program) const {
  for (const PillTrack& track : tracks_of(node)) {
    if (track.program == program && track.slot == slot && track.device == device) return &track;
  }
  return nullptr;
}

std::vector<Pill> PillIndex::load(std::span<const PillPlace> places) const {
  constexpr std::size_t kReadAhead = 512;  // Most pills are shorter.
  std::vector<Pill> pills;
  std::optional<File> file;
  const Known* opened = nullptr;
  for (const PillPlace& place : places) {
    const Known& known = files_.at(place.file);
    try {
      if (!file || opened != &known) file = File(known.path, is_record_file);
      opened = &known;
      RecordReader reader(*file, place.offset, known.position.offset, kReadAhead);
      const auto record = reader.here();
      if (auto pill = record ? Pill::decode(record->payload) : std::nullopt) pills.push_back(std::move(*pill));
    } catch (const std::system_error& error) {
      if (error.code() != std::errc::no_such_file_or_directory) throw;
    }
  }
  return pills;
}

}  // namespace runboard::debugger
