// The embedding projector. The server holds the vectors, so the page gets a few numbers for each point however many
// dimensions it has.
#include "runboard/plugin.h"

#include <algorithm>
#include <functional>
#include <future>

#include "binary_answers.h"
#include "folders.h"
#include "runboard/media.h"
#include "runboard/recent.h"
#include "tsv.h"
#include "vectors.h"

namespace runboard::projector {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t kMaxSpriteBytes = std::uint64_t{256} << 20U;
constexpr std::uint64_t kMaxBookmarksBytes = std::uint64_t{256} << 20U;
constexpr std::size_t kKeptEmbeddings = 2;  // Enough to go back and forth between two steps.
constexpr std::size_t kKeptAnswers = 4;
constexpr std::size_t kMaxNeighbors = 1000;
constexpr std::size_t kMaxUmapNeighbors = 100;

void write_info(Json& json, const Folder& folder, const Embedding& embedding) {
  const auto write_path = [&](std::string_view key, const std::string& path) {
    if (!path.empty()) json.field(key, path);
  };
  json.field("tensorName", embedding.name);
  write_path("tensorPath", embedding.tensor_path);
  write_path("metadataPath", embedding.metadata_path);
  write_path("bookmarksPath", embedding.bookmarks_path);
  if (const auto shape = if_readable([&] { return Source::of(folder, embedding).shape(); })) {
    json.field("tensorShape", *shape);
  }
  if (embedding.sprite_path.empty()) return;
  json.key("sprite").object(
      [&] { json.field("imagePath", embedding.sprite_path).field("singleImageDim", embedding.sprite_cell); });
}

void write_listed(Json& json, const std::string& run, const Folder& folder) {
  try {
    for (const Embedding& embedding : folder.read().embeddings) {
      const auto version = if_readable([&] { return crc32c(Source::of(folder, embedding).version()); });
      json.object([&] {
        json.field("run", run).field("name", embedding.name).field("version", version);
        json.field("has_metadata", !embedding.metadata_path.empty());
        if (embedding.may_have_lost_labels) json.field("may_have_lost_labels", true);
        if (!embedding.sprite_path.empty()) json.field("sprite_cell", embedding.sprite_cell);
      });
    }
  } catch (const std::runtime_error& error) {
    json.object([&] { json.field("run", run).field("name", "").field("error", std::string_view(error.what())); });
  }
}

class Projector {
 public:
  static void describe(Description<Projector>& plugin) {
    plugin.name("projector").version("1.0").tab("Projector", 120).without_run_list().flag(kAnyPath);
    plugin.get("runs", &Projector::runs).get("info", &Projector::info).get("tensor", &Projector::tensor);
    plugin.get("metadata", &Projector::metadata).get("sprite_image", &Projector::sprite);
    plugin.get("bookmarks", &Projector::bookmarks);
    plugin.get("index", &Projector::index).get("pca", &Projector::pca);
    plugin.get("neighbors", &Projector::neighbors).get("neighbor_graph", &Projector::neighbor_graph);
  }

  explicit Projector(Host host) : host_(host) { look_after(0ms); }

  [[nodiscard]] bool is_active() const { return has_folders_; }

 private:
  struct Chosen {
    Folder folder;
    Embedding embedding;

    [[nodiscard]] Path file(std::string Embedding::* path, const std::string& what) const {
      if ((embedding.*path).empty()) throw BadRequest("the embedding " + in_quotes(embedding.name) + " has no " + what);
      return folder.locate(embedding.*path);
    }
  };

  // No event tells of a new config, so it is looked for now and then, and for a small part of the time.
  void look_after(std::chrono::milliseconds delay) {
    host_.post(delay, [this](Wake why) {
      if (why == Wake::kStopping) return;
      const auto began = std::chrono::steady_clock::now();
      has_folders_ = !find_folders(host_).empty();
      const auto took = std::chrono::steady_clock::now() - began;
      look_after(std::clamp<std::chrono::milliseconds>(std::chrono::ceil<std::chrono::milliseconds>(1000 * took), 500ms,
                                                       1min));
    });
  }

  [[nodiscard]] Folder requested_folder(const Request& request) const {
    const std::string run(request.required("run"));
    const auto folders = find_folders(host_);
    if (!folders.contains(run)) throw BadRequest("the run " + in_quotes(run) + " has no embeddings");
    return folders.at(run);
  }

  [[nodiscard]] Chosen chosen(const Request& request) const {
    const auto name = request.required("name");
    const auto folder = requested_folder(request);
    const auto embeddings = folder.read().embeddings;
    const auto found = std::ranges::find(embeddings, name, &Embedding::name);
    if (found == embeddings.end()) throw BadRequest("that run has no embedding named " + in_quotes(name));
    return {.folder = folder, .embedding = *found};
  }

  [[nodiscard]] std::shared_ptr<Vectors> chosen_vectors(const Request& request) {
    const Chosen choice = chosen(request);
    const auto source = Source::of(choice.folder, choice.embedding);
    return vectors_.get(source.version(), [&] { return std::make_shared<Vectors>(source); });
  }

  [[nodiscard]] Json runs(const Request& /*request*/) const {
    Json json;
    return json.array([&] {
      for (const auto& folder : find_folders(host_)) json.value(folder.first);
    });
  }

  [[nodiscard]] Json info(const Request& request) const {
    const auto folder = requested_folder(request);
    const auto contents = folder.read();
    Json json;
    return json.object([&] {
      if (!contents.checkpoint.empty()) json.field("modelCheckpointPath", contents.checkpoint);
      json.key("embeddings").array([&] {
        for (const Embedding& each : contents.embeddings) json.object([&] { write_info(json, folder, each); });
      });
    });
  }

  [[nodiscard]] Response tensor(const Request& request) {
    const auto most_rows = request.number<std::size_t>("num_rows").value_or(SIZE_MAX);
    return {kUnknownType, tensor_answer(*chosen_vectors(request), most_rows)};
  }

  [[nodiscard]] Response metadata(const Request& request) const {
    const Chosen choice = chosen(request);
    auto labels = with_real_size([&] { return read_metadata(choice.file(&Embedding::metadata_path, "metadata")); });
    std::string& text = labels.text;
    const std::size_t headings = text.find('\t') < text.find('\n') ? 1 : 0;  // Several columns have them.
    if (labels.blank_last_lines > 0) {
      // Editors leave blank lines, but so do points without a label.
      const auto shape = if_readable([&] { return Source::of(choice.folder, choice.embedding).shape(); });
      const auto wanted = std::max(shape ? shape->first + headings : 0, labels.line_count);
      text.append(std::min(wanted - labels.line_count, labels.blank_last_lines), '\n');
    }
    if (const auto rows = request.number<std::size_t>("num_rows")) {
      std::size_t end = headings == 0 ? 0 : text.find('\n') + 1;
      for (std::size_t row = 0; row < *rows && end < text.size(); ++row) end = text.find('\n', end) + 1;
      text.resize(end);
    }
    return {"text/plain; charset=utf-8", std::move(text)};
  }

  [[nodiscard]] Response sprite(const Request& request) const {
    const auto path = chosen(request).file(&Embedding::sprite_path, "sprite");
    auto bytes = read_whole(path, kMaxSpriteBytes);
    const auto type = image_type(bytes);
    if (!type) throw std::runtime_error(path.text() + " is no picture");
    return {*type, std::move(bytes)};
  }

  [[nodiscard]] Response bookmarks(const Request& request) const {
    return {kJsonType, read_whole(chosen(request).file(&Embedding::bookmarks_path, "bookmarks"), kMaxBookmarksBytes)};
  }

  [[nodiscard]] Json index(const Request& /*request*/) const {
    Json json;
    return json.array([&] {
      for (const auto& [run, folder] : find_folders(host_)) write_listed(json, run, folder);
    });
  }

  [[nodiscard]] Response pca(const Request& request) {
    const bool on_sphere = request.param("sphere") == "1";
    return in_background(request, [on_sphere](Vectors& vectors) { return pca_answer(vectors, on_sphere); });
  }

  [[nodiscard]] Response neighbor_graph(const Request& request) {
    const auto count = request.number_between<std::size_t>("count", 2, kMaxUmapNeighbors);
    const bool on_sphere = request.param("sphere") == "1";
    return in_background(request, [=](Vectors& vectors) { return neighbor_graph_answer(vectors, on_sphere, count); });
  }

  // Throws StillWorking until `make` has the answer.
  [[nodiscard]] Response in_background(const Request& request, const std::function<std::string(Vectors&)>& make) {
    const auto vectors = chosen_vectors(request);
    std::string key = vectors->version();
    for (const auto part : {request.path(), request.param("sphere").value_or(""), request.param("count").value_or("")})
      key.append(" ").append(part);
    const auto answer = answers_.get(key, [&] {
      const auto task = std::make_shared<std::packaged_task<std::string()>>([vectors, make] { return make(*vectors); });
      auto result = std::make_shared<const std::shared_future<std::string>>(task->get_future());
      host_.post(0ms, [task](Wake why) {
        if (why != Wake::kStopping) (*task)();
      });
      return result;
    });
    if (answer->wait_for(StillWorking::kMoment) != std::future_status::ready)
      throw StillWorking(vectors->work(), vectors->progress());
    try {
      return {kUnknownType, answer->get()};
    } catch (...) {
      answers_.forget(key);  // So that the next request tries again.
      throw;
    }
  }

  // [[point, distance], ...], in all of the embedding's dimensions.
  [[nodiscard]] Json neighbors(const Request& request) {
    const auto count = request.number_between<std::size_t>("count", 1, kMaxNeighbors);
    const auto held = chosen_vectors(request);
    const Matrix& points = held->finite_points();
    const auto center = request.number<std::size_t>("point").value_or(points.rows);
    if (center >= points.rows) throw BadRequest("the point must be from 0 to " + std::to_string(points.rows - 1));
    const auto metric = request.param("metric") == "euclidean" ? Metric::kEuclidean : Metric::kCosine;
    Json json;
    return json.array([&] {
      for (const Neighbor& each : nearest(points, center, metric, count)) {
        json.value(std::pair(each.index, each.distance));
      }
    });
  }

  Host host_;
  std::atomic<bool> has_folders_ = false;
  Recent<Vectors> vectors_{kKeptEmbeddings};
  Recent<const std::shared_future<std::string>> answers_{kKeptAnswers};
};

}  // namespace
}  // namespace runboard::projector

RUNBOARD_PLUGIN(runboard::projector::Projector)
