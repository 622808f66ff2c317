#include "host/ingest/tensor_loader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "host/base/limits.h"
#include "host/ingest/event_decoder.h"
#include "host/ingest/legacy_forms.h"
#include "host/ingest/tensor_conversion.h"
#include "host/ingest/tensor_location.h"
#include "runboard/detail/names.h"
#include "runboard/file.h"
#include "runboard/proto/event.pb.h"
#include "runboard/record_reader.h"

namespace runboard::host {
namespace {

constexpr std::size_t kReadAhead = 16 * kKiB;
constexpr const char* kRecordIsGone = "the file has changed since it was read";

// The place of the series' value among those of the event. If it is there twice, the later one is current.
std::size_t find_value(const DecodedEvent& event, const Metadata& metadata) {
  for (auto index = event.values.size(); index-- > 0;) {
    const auto plugin = detail::as_name(plugin_of(event.values[index]));
    if (detail::as_name(event.values[index].tag) == metadata.tag && (plugin.empty() || plugin == metadata.plugin))
      return index;
  }
  throw std::runtime_error(kRecordIsGone);
}

Tensor read_tensor(const FileOrigin& origin, const Metadata& metadata, const Entry& entry) {
  const File file(origin.path);
  RecordReader reader(file, TensorLocation::unpack(entry.payload).offset, file.stamp().size, kReadAhead);
  const auto record = reader.here();
  DecodedEvent decoded;
  if (!record || !decode_event(record->payload, decoded) || decoded.step != entry.step ||
      std::bit_cast<std::uint64_t>(decoded.wall_time) != std::bit_cast<std::uint64_t>(entry.wall_time)) {
    throw std::runtime_error(kRecordIsGone);
  }
  const auto index = static_cast<int>(find_value(decoded, metadata));

  proto::Event event;
  if (!event.ParseFromArray(record->payload.data(), static_cast<int>(record->payload.size()))) {
    throw std::runtime_error("the event is malformed");
  }
  if (event.has_graph_def()) return blob_tensor(std::move(*event.mutable_graph_def()));
  if (event.has_meta_graph_def()) return blob_tensor(std::move(*event.mutable_meta_graph_def()));
  if (event.has_tagged_run_metadata()) {
    return blob_tensor(std::move(*event.mutable_tagged_run_metadata()->mutable_run_metadata()));
  }
  if (index >= event.summary().values_size()) throw std::runtime_error("the event holds several kinds of data at once");
  return to_tensor(std::move(*event.mutable_summary()->mutable_values(index)));
}

// `ask(point, visit, context, error)` is the plugin's function.
Tensor ask_plugin(const Entry& entry, std::uint64_t item, const auto& ask) {
  Tensor tensor;
  Visitor visitor([&](const runboard_tensor* lent) { tensor = copy_of(*lent); });
  const runboard_point point{.step = entry.step, .wall_time = entry.wall_time, .value = 0, .item = item};
  runboard_error error{};
  const auto status = ask(&point, &decltype(visitor)::template call<const runboard_tensor*>, &visitor, &error);
  visitor.rethrow();
  check_loaded(status, error);
  // Plugins index by the shape, so it is not taken on trust.
  const auto width = element_size(tensor.dtype);
  if (width == 0 && tensor.dtype != RUNBOARD_STRING)
    throw std::runtime_error(fmt::format("its type {} is not supported", tensor.dtype));
  if (count_elements(tensor.shape) != tensor.size() || tensor.bytes.size() != width * tensor.size()) {
    throw std::runtime_error(fmt::format("its data does not fit its shape [{}]", fmt::join(tensor.shape, ", ")));
  }
  return tensor;
}

Tensor load_from(const Track& track, const Metadata& of_series, const Entry& entry) {
  if (const auto* origin = std::get_if<SourceOrigin>(track.origin.get())) {
    return ask_plugin(entry, entry.payload, [origin](auto... arguments) {
      return origin->source->load(origin->source->self, origin->series_id, arguments...);
    });
  }
  const auto& file = std::get<FileOrigin>(*track.origin);
  const Metadata& own = *track.metadata;
  const Metadata logged{.plugin = of_series.plugin, .tag = own.logged_tag.empty() ? own.tag : own.logged_tag};
  if (file.reader == nullptr) return read_tensor(file, logged, entry);
  if (file.reader->load == nullptr) throw std::runtime_error("its reader gives no tensors");
  return ask_plugin(entry, TensorLocation::unpack(entry.payload).offset, [&](auto... arguments) {
    return file.reader->load(file.reader->self, str(file.path.text()), str(logged.plugin), str(logged.tag),
                             arguments...);
  });
}

// A job may join several series of a source under one tag.
bool has_entry(const Track& track, const Entry& entry) {
  bool found = false;
  track.entries.for_each([&](const Entry& own) {
    found = own.step == entry.step && own.payload == entry.payload;
    return !found;
  });
  return found;
}

// A run's series stands for all attempts, and a point does not say which one it is of.
Tensor load_on_demand(const ListedSeries& series, const Entry& entry) {
  return ask_plugin(entry, entry.payload, [&](auto... arguments) {
    runboard_status status = RUNBOARD_NOT_FOUND;
    for (auto attempts = series.attempts(); !attempts.empty() && status == RUNBOARD_NOT_FOUND; attempts.pop_back()) {
      const OnDemandSeries& known = *attempts.back()->on_demand();
      status = known.source->load(known.source->self, known.id, arguments...);
    }
    return status;
  });
}

const Track& track_of(const ListedSeries& series, const Entry& entry) {
  const auto attempts = series.attempts();
  for (const StoredSeries* attempt : attempts) {
    for (const FileTrack& each : attempt->input().tracks) {
      const auto* file = std::get_if<FileOrigin>(each.track->origin.get());
      const bool is_only_one = attempts.size() == 1 && attempt->input().tracks.size() == 1;
      const bool has_it = file != nullptr ? file->number == TensorLocation::unpack(entry.payload).file
                                          : is_only_one || has_entry(*each.track, entry);
      if (has_it && series->metadata().kind == Kind::kTensors) return *each.track;
    }
  }
  throw std::runtime_error(fmt::format("\"{}\" has no tensor at step {}", series->metadata().tag, entry.step));
}

}  // namespace

Tensor load_tensor(const ListedSeries& series, const Entry& entry) {
  const Track* track = series->on_demand() == nullptr ? &track_of(series, entry) : nullptr;
  const auto* file = track != nullptr ? std::get_if<FileOrigin>(track->origin.get()) : nullptr;
  const auto explained = [&](const std::exception& error) {
    const auto offset = TensorLocation::unpack(entry.payload).offset;
    const auto place = file != nullptr ? fmt::format(" from {} (offset {})", file->path.text(), offset) : "";
    return fmt::format("cannot load \"{}\" at step {}{}: {}", series->metadata().tag, entry.step, place, error.what());
  };
  try {
    return track != nullptr ? load_from(*track, series->metadata(), entry) : load_on_demand(series, entry);
  } catch (const OutOfReach& error) {
    throw OutOfReach(explained(error));
  } catch (const std::system_error& error) {
    throw OutOfReach(explained(error));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(explained(error));
  }
}

}  // namespace runboard::host
