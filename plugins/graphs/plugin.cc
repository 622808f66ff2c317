// The graphs dashboard: TensorBoard's routes, and those of the kit's viewer.
#include <algorithm>
#include <chrono>
#include <optional>
#include <string>

#include "graph_file.h"
#include "large_attributes.h"
#include "logged_graphs.h"
#include "runboard/detail/graph/text_format.h"
#include "runboard/graph/route.h"
#include "runboard/graph/viewed_graph.h"
#include "runboard/plugin.h"
#include "runboard/recent.h"

namespace runboard::graphs {
namespace {

using graph::as_text;
using graph::ViewedGraph;
using GraphCache = Recent<const ViewedGraph>;

constexpr std::size_t kKeptGraphs = 4;

GraphName requested_graph(const Request& request) {
  const bool is_conceptual = request.param("conceptual") == "true";
  return {.run = request.required("run"),
          .tag = is_conceptual ? request.required("tag") : request.param("tag"),
          .is_conceptual = is_conceptual,
          .entry = request.number<std::uint64_t>("entry")};
}

void write_tag(Json& json, std::string_view tag, const TagContents& contents) {
  json.key(tag).object([&] {
    json.field("tag", tag).field("conceptual_graph", contents.has_conceptual_graph);
    json.field("op_graph", contents.has_op_graph).field("profile", contents.has_step_stats);
  });
}

void write_run(Json& json, std::string_view run, const RunContents& contents) {
  json.key(run).object([&] {
    json.field("run", run).field("run_graph", contents.has_run_graph).key("tags").object([&] {
      for (const auto& [tag, tag_contents] : contents.tags) write_tag(json, tag, tag_contents);
    });
  });
}

class Graphs {
 public:
  static void describe(Description<Graphs>& plugin) {
    plugin.name("graphs").version("1.0").tab("Graphs", 100);
    for (const char* type : kSummaryTypes) plugin.shows(type);
    plugin.get("info", &Graphs::info).get("graph", &Graphs::graph_text).get("run_metadata", &Graphs::run_metadata);
    plugin.get("entries", &Graphs::entries).get("view/*", &Graphs::view).post("upload", &Graphs::upload);
  }

  explicit Graphs(Host host) : host_(host) { prepare_first_graph_after(0); }

 private:
  [[nodiscard]] Json info(const Request& /*request*/) const {
    const auto snapshot = host_.snapshot();
    Json json;
    json.object([&] {
      for (const auto& [run, contents] : list_graphs(snapshot)) write_run(json, run, contents);
    });
    return json;
  }

  // Each time that a graph was written: [{"attempt", "step", "wall_time"}].
  [[nodiscard]] Json entries(const Request& request) const {
    const auto snapshot = host_.snapshot();
    const Series whole = series_of_graph(snapshot, requested_graph(request));
    Json json;
    const auto write_attempt = [&](const Attempt& attempt) {
      const Query query{.plugin = whole.plugin(), .run = attempt.name, .tag = whole.tag(), .each_attempt = true};
      for (const Series& series : snapshot.series(query)) {
        series.for_each({.points = Points::kWritten}, [&](const Point& point) {
          json.object([&] {
            json.field("attempt", attempt.number).field("step", std::to_string(point.step));
            json.field("wall_time", point.wall_time);
          });
        });
      }
    };
    return json.array([&] {
      for (const Attempt& attempt : snapshot.attempts(whole.run())) write_attempt(attempt);
    });
  }

  [[nodiscard]] Response graph_text(const Request& request) const {
    const auto limit = request.number<std::size_t>("limit_attr_size");
    if (limit == 0U) throw BadRequest("the parameter \"limit_attr_size\" must be at least 1");
    const auto list_key = limit ? request.required("large_attrs_key") : "";

    proto::Graph found = read_graph(host_.snapshot(), requested_graph(request), LayerDetail::kClassOnly);
    if (limit) set_aside_large_attributes(found, *limit, list_key);
    return as_text(found);
  }

  [[nodiscard]] Response run_metadata(const Request& request) const {
    const auto run = request.required("run");
    return as_text(read_step_stats(host_.snapshot(), run, request.required("tag")));
  }

  [[nodiscard]] Json view(const Request& request) { return graph::answer_viewer(request, *prepared(request)); }

  [[nodiscard]] Json upload(const Request& request) {
    const auto key = std::to_string(std::hash<std::string_view>()(request.body()));
    uploads_.get(
        key, [&] { return std::make_shared<const ViewedGraph>(parse_graph_file(request.body()), proto::StepStats()); });
    Json json;
    json.object([&] { json.field("upload", key); });
    return json;
  }

  [[nodiscard]] GraphCache::Entry prepared(const Request& request) {
    if (const auto key = request.param("upload")) {
      if (auto uploaded = uploads_.find(std::string(*key))) return uploaded;
      throw NotFound("the server no longer has this file; open it again");
    }
    return prepared(host_.snapshot(), requested_graph(request), request.param("stats"));
  }

  GraphCache::Entry prepared(const Snapshot& snapshot, const GraphName& name,
                             std::optional<std::string_view> stats_tag) {
    Json key;
    key.value(graphs_version(snapshot, name.run)).value(name.run).value(name.tag);
    key.value(name.is_conceptual).value(name.entry).value(stats_tag);
    return logged_.get(key.text(), [&] {
      const auto stats = stats_tag ? read_step_stats(snapshot, name.run, *stats_tag) : proto::RunMetadata();
      return std::make_shared<const ViewedGraph>(read_graph(snapshot, name, LayerDetail::kSettings),
                                                 stats.step_stats());
    });
  }

  // The tab opens on the first run's graph. That one is prepared in the background, so that it shows at once.
  void prepare_first_graph_after(std::uint64_t seen) {
    host_.on_change(seen, std::chrono::hours(1), [this](Wake why) {
      if (why == Wake::kStopping) return;
      const auto snapshot = host_.snapshot();
      // A graph comes with a tag of its own, and looking for one among thousands of runs must not slow their loading.
      const bool may_have_one =
          snapshot.catalog_version() > searched_catalog_ && host_.load_state(snapshot) != LoadState::kLoading;
      if (may_have_one) searched_catalog_ = snapshot.catalog_version();
      const auto runs = may_have_one ? list_graphs(snapshot) : decltype(list_graphs(snapshot))();
      if (runs.empty()) {
        // While logs load, the version moves many times a second.
        return host_.post(std::chrono::milliseconds(100), [this, version = snapshot.version()](Wake woken) {
          if (woken != Wake::kStopping) prepare_first_graph_after(version);
        });
      }
      const auto& [run, contents] = *runs.begin();
      const auto profiled =
          std::ranges::find_if(contents.tags, [](const auto& tag) { return tag.second.has_step_stats; });
      const auto stats = profiled == contents.tags.end() ? std::nullopt : std::optional(profiled->first);
      try {
        if (contents.has_run_graph) prepared(snapshot, {.run = run}, stats);
      } catch (const HttpError&) {  // NOLINT(bugprone-empty-catch): the page says why when it asks.
      }
    });
  }

  Host host_;
  std::uint64_t searched_catalog_ = 0;  // Belongs to prepare_first_graph_after().
  GraphCache logged_{kKeptGraphs};
  GraphCache uploads_{kKeptGraphs};
};

}  // namespace
}  // namespace runboard::graphs

RUNBOARD_PLUGIN(runboard::graphs::Graphs)
