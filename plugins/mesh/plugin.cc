// The mesh dashboard: point clouds and meshes. Vertices, faces and colours are series of their own, which the name in
// their metadata ties together. Each point is a batch, of shape [samples, count, 3].
#include <array>
#include <bit>
#include <cmath>

#include "runboard/detail/parsed_message.h"
#include "runboard/proto/summaries.pb.h"
#include "runboard/shaped.h"
#include "runboard/summary_tab.h"
#include "runboard/wire.h"

namespace runboard::mesh {
namespace {

constexpr const char* kName = "mesh";

enum Content : std::uint8_t { kVertices = 1, kFaces = 2, kColors = 3 };

struct Part {
  explicit Part(const Series& logged) : series(logged), name(logged.tag()) {
    proto::MeshContent metadata;
    if (!detail::parse_into(metadata, series.plugin_content()))
      return;  // Its card then says that there are no vertices.
    if (!metadata.name().empty()) name = metadata.name();
    content = metadata.content();
    config = metadata.config();
    shape.assign(metadata.shape().begin(), metadata.shape().end());
    if (metadata.components() != 0) components = metadata.components();
  }

  [[nodiscard]] Tensor load(const Point& point) const {
    const auto* what = content == kFaces ? "a mesh's faces" : content == kColors ? "a mesh's colours" : "vertices";
    return Shaped{what, Shaped::Of::kNumbers, {kAnySize, kAnySize, 3}}.load(series, point);
  }

  Series series;
  std::string name;
  std::int64_t content = 0;
  std::string config;
  std::vector<std::int64_t> shape;
  std::int64_t components = 0b1110;  // A bit for each content type. Older writers do not say, and mean all.
};

// Of one mesh, or with no name, of all.
std::vector<Part> parts_in(const Snapshot& snapshot, Query query, std::optional<std::string_view> name) {
  query.plugin = kName;
  std::vector<Part> parts;
  for (const Series& series : snapshot.series(query)) {
    if (Part part(series); !name || part.name == name) parts.push_back(std::move(part));
  }
  return parts;
}

// The part's point that was logged together with this one of the leader's. Some entries of a step may lack a part.
std::optional<Point> point_beside(const Part& part, const Part& leader, const Point& point) {
  const auto own = entries_at(part.series, point.step);
  const auto leading = entries_at(leader.series, point.step);
  const auto place = std::ranges::find(leading, point.item, [](const StepEntry& entry) { return entry.point.item; });
  if (own.size() == leading.size()) return own.at(static_cast<std::size_t>(place - leading.begin())).point;
  for (const StepEntry& entry : own) {
    const auto distance = [&](const StepEntry& other) {
      return std::abs(other.point.wall_time - entry.point.wall_time);
    };
    if (std::ranges::min_element(leading, {}, distance) == place) return entry.point;
  }
  return std::nullopt;
}

Content parse_content(std::string_view word) {
  if (word == "VERTEX") return kVertices;
  if (word == "FACE") return kFaces;
  if (word == "COLOR") return kColors;
  throw BadRequest("the content_type must be VERTEX, FACE or COLOR, not " + in_quotes(word));
}

template <typename Number>
std::string pack(std::span<const double> numbers) {
  constexpr auto kLowest = static_cast<double>(std::numeric_limits<Number>::lowest());
  constexpr auto kHighest = static_cast<double>(std::numeric_limits<Number>::max());
  std::string bytes;
  bytes.reserve(numbers.size() * sizeof(Number));
  for (double number : numbers) {
    if (std::isfinite(number)) number = std::clamp(number, kLowest, kHighest);
    if (std::integral<Number> && !std::isfinite(number)) number = kLowest;
    bytes += wire::raw(static_cast<Number>(number));
  }
  return bytes;
}

class Mesh {
 public:
  static void describe(Description<Mesh>& plugin) {
    plugin.name(kName).version("1.0").tab("Mesh", 110);
    plugin.get("tags", &Mesh::tags).get("meshes", &Mesh::meshes).get("data", &Mesh::data);
    plugin.get("index", &Mesh::index).get("steps", &Mesh::steps).get("at", &Mesh::at);
  }

  explicit Mesh(Host host) : host_(host) {}

 private:
  [[nodiscard]] Json tags(const Request& /*request*/) const {
    const auto snapshot = host_.snapshot();
    std::map<std::string_view, std::map<std::string, std::int64_t>> samples;
    for (const Part& part : parts_in(snapshot, {}, {})) {
      samples[part.series.run()][part.name] = part.shape.empty() ? 0 : part.shape.front();
    }
    Json json;
    const auto write_mesh = [&](const auto& mesh) {
      json.key(mesh.first).object([&] { json.field("samples", mesh.second); });
    };
    return json.object([&] {
      for (const auto& run : samples)
        json.key(run.first).object([&] { std::ranges::for_each(run.second, write_mesh); });
    });
  }

  [[nodiscard]] Json meshes(const Request& request) const {
    const auto snapshot = host_.snapshot();
    std::multimap<std::int64_t, std::string> by_step;
    for (const Part& part : parts_in(snapshot, {.run = request.required("run")}, request.required("tag"))) {
      for_each_sample(part.series, host_.sample_limit(), [&](const Point& point) {
        Json entry;
        entry.object([&] {
          entry.field("wall_time", point.wall_time).field("step", point.step).field("content_type", part.content);
          entry.field("components", part.components).field("config", part.config).field("data_shape", part.shape);
        });
        by_step.emplace(point.step, entry.take());
      });
    }
    Json json;
    return json.array([&] {
      for (const auto& entry : by_step) json.raw(entry.second);
    });
  }

  // One sample's float32 vertices, int32 faces or uint8 colours, whatever type they were logged as.
  [[nodiscard]] Response data(const Request& request) const {
    const auto content = parse_content(request.required("content_type"));
    const auto sample = request.number<std::size_t>("sample").value_or(0);
    const auto snapshot = host_.snapshot();
    const auto parts = parts_in(snapshot, {.run = request.required("run")}, request.required("tag"));
    const auto part = std::ranges::find(parts, content, &Part::content);
    if (part == parts.end()) throw NotFound("that run has no mesh with this tag and content_type");

    // An `entry` counts those of the vertices.
    const auto vertices = std::ranges::find(parts, kVertices, &Part::content);
    const Part& leader = request.param("entry") && vertices != parts.end() ? *vertices : *part;
    const auto point = point_beside(*part, leader, requested_point(leader.series, request));
    if (!point) throw NotFound("that entry has no such content_type");
    const Tensor tensor = part->load(*point);
    const auto samples = static_cast<std::size_t>(tensor.shape.front());
    if (sample >= samples) throw NotFound("that step has only " + std::to_string(samples) + " samples");
    const auto all = tensor.numbers();
    const auto numbers = std::span(all).subspan(sample * (all.size() / samples), all.size() / samples);
    const auto packer = content == kVertices ? pack<float>
                        : content == kFaces  ? pack<std::int32_t>
                                             : pack<std::uint8_t>;
    return {"application/octet-stream", packer(numbers)};
  }

  [[nodiscard]] Json index(const Request& /*request*/) const {
    const auto snapshot = host_.snapshot();
    TagIndex cards;
    const auto parts = parts_in(snapshot, {.each_attempt = true}, {});
    for (const Part& part : parts) cards.add(part.name, part.series);
    return cards.json();
  }

  // The series that stand for the meshes of the parameters `runs` and `tag`: their vertices, if they have any.
  static std::vector<Series> leading_series(const Snapshot& snapshot, const Request& request) {
    const auto runs = requested_runs(request);
    std::map<std::pair<std::uint64_t, std::string>, Series> leaders;
    for (const Part& part : parts_in(snapshot, {.each_attempt = true}, request.param("tag"))) {
      const std::pair mesh(part.series.run_id(), part.name);
      if (!runs.contains(mesh.first)) continue;
      if (part.content == kVertices || !leaders.contains(mesh)) leaders.insert_or_assign(mesh, part.series);
    }
    std::vector<Series> found;
    found.reserve(leaders.size());
    for (const auto& leader : leaders) found.push_back(leader.second);
    return found;
  }

  [[nodiscard]] Json steps(const Request& request) const {
    const auto snapshot = host_.snapshot();
    return step_stretches(leading_series(snapshot, request));
  }

  // Each value has the "samples", the "config", and the "parts" that this step has.
  [[nodiscard]] Json at(const Request& request) const {
    const auto snapshot = host_.snapshot();
    return at_cursor(
        leading_series(snapshot, request), request, [&](Json& json, const Series& series, const Point& point) {
          const Part vertices(series);
          if (vertices.content != kVertices) throw std::runtime_error("this mesh has no vertices");
          std::vector<std::int64_t> contents;
          for (const Part& part : parts_in(snapshot, {.run = series.run(), .each_attempt = true}, vertices.name)) {
            if (point_beside(part, vertices, point)) contents.push_back(part.content);
          }
          json.object([&] {
            json.field("samples", vertices.load(point).shape.front()).field("config", vertices.config);
            json.field("parts", contents);
          });
        });
  }

  Host host_;
};

}  // namespace
}  // namespace runboard::mesh

RUNBOARD_PLUGIN(runboard::mesh::Mesh)
