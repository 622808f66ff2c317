#include "pills/routes.h"

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>

#include "bounds.h"
#include "runboard/json_reader.h"
#include "runboard/pattern.h"

namespace runboard::debugger::routes {
namespace {

using Places = std::vector<PillPlace>;

std::set<std::string> node_names_in(const Request& request) {
  const auto document = json::parse(request.required("node_names"));
  const auto items = json::items(document);
  if (!document.IsArray() || !std::ranges::all_of(items, [](const json::Value& item) { return item.IsString(); })) {
    throw BadRequest(R"(the parameter "node_names" must be a JSON list of names)");
  }
  std::set<std::string> names;
  for (const auto& item : items) names.emplace(json::text(item));
  return names;
}

// The parameter `program` counts from 1. By default it is the latest.
std::size_t requested_program(const PillIndex& index, const Request& request) {
  const auto count = std::max<std::size_t>(index.programs().size(), 1);
  return std::clamp<std::size_t>(request.number<std::size_t>("program").value_or(count), 1, count) - 1;
}

Places at_step(std::span<const PillTrack> tracks, std::int64_t step) {
  Places places;
  for (const PillTrack& track : tracks) std::ranges::copy(track.between(step, step), std::back_inserter(places));
  return places;
}

// The tracks share the sample evenly, and each has its last pill in it.
Places sample_of(std::span<const PillTrack> tracks, std::uint64_t size) {
  std::vector<std::span<const PillPlace>> lists;
  for (const PillTrack& track : tracks) lists.emplace_back(track.places);
  std::ranges::sort(lists, {}, &std::span<const PillPlace>::size);
  Places places;
  for (auto lists_left = lists.size(); const auto list : lists) {
    const auto room = size - std::min(size, places.size());
    const auto share = size == 0 ? list.size() : std::clamp<std::size_t>(room / lists_left--, 1, list.size());
    for (std::size_t pick = 1; pick <= share; ++pick) places.push_back(list[(pick * list.size() / share) - 1]);
  }
  std::ranges::stable_sort(places, {}, &PillPlace::step);
  return places;
}

// Of each of `count` stretches, the first bad pill, or else the last.
Places representatives_of(std::span<const PillPlace> all, std::size_t count) {
  count = std::min(count, all.size());
  Places places;
  for (std::size_t index = 0; index < count; ++index) {
    const auto stretch = all.first((index + 1) * all.size() / count).subspan(index * all.size() / count);
    const auto bad = std::ranges::find_if(stretch, [](const PillPlace& place) { return place.is_bad != 0; });
    places.push_back(bad == stretch.end() ? stretch.back() : *bad);
  }
  return places;
}

void write_pills(Json& json, const std::vector<Pill>& pills) {
  json.array([&] {
    for (const Pill& pill : pills) pill.write(json);
  });
}

std::optional<std::int64_t> first_bad_step_of(const PillTrack* track) {
  return track != nullptr && track->first_bad ? std::optional(track->first_bad->step) : std::nullopt;
}

struct ListedTensor {
  // Those that went bad first, in the order they did.
  [[nodiscard]] std::tuple<bool, std::uint64_t, std::uint64_t> rank() const {
    const PillPlace bad = track->first_bad.value_or(PillPlace());
    return {!track->first_bad, std::uint64_t{bad.file}, std::uint64_t{bad.offset}};
  }

  void write(Json& json) const {
    json.field("node_name", node).field("device_name", track->device).field("output_slot", track->slot);
    json.field("count", track->places.size()).field("first_bad_step", first_bad_step_of(track));
    json.field("first_step", track->places.front().step).field("last_step", track->places.back().step);
  }

  std::string_view node;
  const PillTrack* track;
};

std::vector<ListedTensor> tensors_matching(const Pattern& pattern, const PillIndex& index, std::size_t program) {
  std::vector<ListedTensor> tensors;
  for (const auto& [node, tracks] : index.nodes()) {
    if (!pattern(node)) continue;
    for (const PillTrack& track : tracks) {
      if (track.program == program) tensors.push_back({.node = node, .track = &track});
    }
  }
  std::ranges::stable_sort(tensors, {}, &ListedTensor::rank);
  return tensors;
}

}  // namespace

Response health_pills(PillStore& store, const Request& request, std::uint64_t sample_size) {
  const auto nodes = node_names_in(request);
  const auto step = request.number<std::int64_t>("step");
  const auto run = request.param("run").value_or(".");
  return store.with_index(run, [&](const PillIndex& index) {
    if (step && !index.has_files()) {
      throw NotFound("the run " + in_quotes(run) + " has no debugger files; pills go to " + in_quotes(store.own_run()));
    }
    Json json;
    json.object([&] {
      for (const auto& node : nodes) {
        const auto tracks = index.tracks_of(node);
        const auto pills = index.load(step ? at_step(tracks, *step) : sample_of(tracks, sample_size));
        if (!pills.empty()) write_pills(json.key(node), pills);
      }
    });
    return json;
  });
}

Response numerics_alert_report(PillStore& store, const Request& /*request*/) {
  Json json;
  json.array([&] {
    for (const Alert& alert : store.recorder().alerts()) json.object([&] { alert.write_fields(json); });
  });
  return json;
}

Response pill_alerts(PillStore& store, const Request& request) {
  const auto all = store.recorder().alerts();
  return store.with_index(store.own_run(), [&](const PillIndex& index) {
    const auto program = requested_program(index, request);
    // The recorder's outlast the files of their pills, but do not tell programs apart.
    const auto alerts = index.programs().size() > 1 ? index.programs()[program].alerts.report() : all;
    Json json;
    const auto write_alert = [&](const Alert& alert) {
      const auto key = WatchKey::parse(alert.tensor + ':').value_or(WatchKey{.node = alert.tensor, .debug_op = ""});
      alert.write_fields(json.field("node_name", key.node).field("output_slot", key.slot));
      json.field("first_step", first_bad_step_of(index.find(key.node, alert.device, key.slot, program)));
    };
    json.object([&] {
      json.field("is_full", alerts.size() == kMaxAlertTensors).key("alerts").array([&] {
        for (const Alert& alert : alerts) json.object([&] { write_alert(alert); });
      });
    });
    return json;
  });
}

Response pill_tensors(PillStore& store, const Request& request) {
  constexpr std::size_t kDefaultLimit = 200;
  const auto limit = request.number<std::size_t>("limit").value_or(kDefaultLimit);
  const Pattern pattern(request.param("pattern").value_or(""));
  const auto run = request.param("run").value_or(store.own_run());
  return store.with_index(run, [&](const PillIndex& index) {
    const auto program = requested_program(index, request);
    const auto tensors = tensors_matching(pattern, index, program);
    Json json;
    json.object([&] {
      json.field("program", program + 1).field("program_count", index.programs().size());
      json.field("runs", store.runs()).field("run", run).field("count", tensors.size()).key("tensors").array([&] {
        for (const auto& tensor : std::span(tensors).first(std::min(limit, tensors.size()))) {
          json.object([&] { tensor.write(json); });
        }
      });
    });
    return json;
  });
}

Response pill_history(PillStore& store, const Request& request) {
  using Limits = std::numeric_limits<std::int64_t>;
  const auto node = request.required("node_name");
  const auto bins = request.number<std::size_t>("buckets").value_or(kMaxPillBins);
  if (bins == 0 || bins > kMaxPillBins) {
    throw BadRequest(R"(the parameter "buckets" must be from 1 to )" + std::to_string(kMaxPillBins));
  }
  return store.with_index(request.param("run").value_or(store.own_run()), [&](const PillIndex& index) {
    const auto* track =
        index.find(node, request.required("device_name"), request.number<std::int32_t>("output_slot").value_or(0),
                   requested_program(index, request));
    if (track == nullptr) throw NotFound("no pills of this output of " + in_quotes(node) + " are on disk");
    const auto places = track->between(request.number<std::int64_t>("first_step").value_or(Limits::min()),
                                       request.number<std::int64_t>("last_step").value_or(Limits::max()));
    Json json;
    json.object([&] {
      write_pills(json.field("count", places.size()).key("pills"), index.load(representatives_of(places, bins)));
    });
    return json;
  });
}

}  // namespace runboard::debugger::routes
