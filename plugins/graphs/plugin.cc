// Serves logged model graphs through TensorBoard's routes.
#include <google/protobuf/text_format.h>

#include <string>

#include "large_attributes.h"
#include "logged_graphs.h"
#include "runboard/plugin.h"

namespace runboard::graphs {
namespace {

Response as_text(const google::protobuf::Message& message) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetHideUnknownFields(true);  // They would be printed by number, which no parser of the text takes.
  std::string text;
  printer.PrintToString(message, &text);
  return {"text/x-protobuf", std::move(text)};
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
    plugin.name("graphs").version("1.0");
    for (const char* type : kSummaryTypes) plugin.shows(type);
    plugin.get("info", &Graphs::info).get("graph", &Graphs::graph).get("run_metadata", &Graphs::run_metadata);
  }

  explicit Graphs(Host host) : host_(host) {}

 private:
  [[nodiscard]] Json info(const Request& /*request*/) const {
    const auto snapshot = host_.snapshot();
    Json json;
    json.object([&] {
      for (const auto& [run, contents] : list_graphs(snapshot)) write_run(json, run, contents);
    });
    return json;
  }

  [[nodiscard]] Response graph(const Request& request) const {
    const auto run = request.required("run");
    const auto limit = request.number<std::size_t>("limit_attr_size");
    if (limit == 0U) throw BadRequest("the parameter \"limit_attr_size\" must be at least 1");
    const auto list_key = limit ? request.required("large_attrs_key") : "";

    const auto snapshot = host_.snapshot();
    proto::Graph found = request.param("conceptual") == "true"
                             ? read_conceptual_graph(snapshot, run, request.required("tag"))
                             : read_op_graph(snapshot, run, request.param("tag"));
    if (limit) set_aside_large_attributes(found, *limit, list_key);
    return as_text(found);
  }

  [[nodiscard]] Response run_metadata(const Request& request) const {
    const auto run = request.required("run");
    return as_text(read_step_stats(host_.snapshot(), run, request.required("tag")));
  }

  Host host_;
};

}  // namespace
}  // namespace runboard::graphs

RUNBOARD_PLUGIN(runboard::graphs::Graphs)
