// The custom scalars dashboard: charts of several tags, as a logged layout describes them.
#include <re2/re2.h>

#include <map>

#include "layout.h"
#include "runboard/plugin.h"
#include "runboard/scalar_chart.h"
#include "runboard/scalar_routes.h"

namespace runboard::custom_scalars {
namespace {

// As Python's re.match, for which layouts are written.
class TagPattern {
 public:
  explicit TagPattern(std::string_view text) : compiled_({text.data(), text.size()}, RE2::Quiet) {}

  [[nodiscard]] bool is_valid() const { return compiled_.ok(); }
  [[nodiscard]] const std::string& fault() const { return compiled_.error(); }
  [[nodiscard]] bool matches(std::string_view tag) const {
    return compiled_.Match({tag.data(), tag.size()}, 0, tag.size(), RE2::ANCHOR_START, nullptr, 0);
  }

 private:
  RE2 compiled_;
};

using RunsByTag = std::map<std::string_view, std::vector<std::uint64_t>>;

// A chart's card: its "curves", each a "tag" with its "runs", and perhaps the tags of a band; or else an "error".
void write_curves(Json& json, const Chart& chart, const RunsByTag& logged) {
  std::vector<Margin> curves = chart.margins;
  for (const std::string& text : chart.patterns) {
    const TagPattern pattern(text);
    // A name such as "loss (nats)" is meant as it stands.
    if (!pattern.is_valid() && !logged.contains(text)) {
      json.field("error", "the layout's pattern " + in_quotes(text) + " is faulty: " + pattern.fault());
      return;
    }
    for (const auto& [tag, runs] : logged) {
      const bool is_new = std::ranges::count(curves, tag, &Margin::value) == 0;
      if (is_new && (tag == text || pattern.matches(tag))) curves.push_back({std::string(tag), "", ""});
    }
  }
  json.key("curves").array([&] {
    for (const Margin& curve : curves) {
      const auto found = logged.find(curve.value);
      if (found == logged.end()) continue;
      json.object([&] {
        json.field("tag", curve.value).field("runs", format_id_ranges(found->second));
        if (chart.has_margins) json.field("lower", curve.lower).field("upper", curve.upper);
      });
    }
  });
}

class CustomScalars {
 public:
  static void describe(Description<CustomScalars>& plugin) {
    plugin.name(kName).version("1.0").tab("Custom scalars", 20);
    plugin.get("layout", &CustomScalars::layout).get("scalars", &CustomScalars::scalars);
    plugin.get("download_data", &CustomScalars::download).get("index", &CustomScalars::index);
    plugin.get("chart", &CustomScalars::chart).get("groups", &CustomScalars::groups);
  }

  explicit CustomScalars(Host host) : host_(host) {}

 private:
  [[nodiscard]] Json layout(const Request& /*request*/) const { return Layout(host_.snapshot()).json(); }

  void scalars(Exchange& exchange) const {
    const TagPattern pattern(exchange.request().required("tag"));
    const auto snapshot = host_.snapshot();
    auto found = snapshot.series({.plugin = kScalarType, .run = exchange.request().required("run")});
    std::erase_if(found, [&](const Series& series) { return !pattern.is_valid() || !pattern.matches(series.tag()); });
    const auto head = '{' + Json().field("regex_valid", pattern.is_valid()).key("tag_to_events").take();
    auto events = json_object_of(snapshot, std::move(found), &Series::tag, host_.sample_limit(), write_scalar);
    send_json(exchange, enclosed(head, std::move(events), "}"));
  }

  void download(Exchange& exchange) const { answer_scalars(exchange, host_.snapshot(), host_.sample_limit()); }
  void chart(Exchange& exchange) const { scalar_chart::answer_lines(exchange, host_.snapshot()); }
  void groups(Exchange& exchange) const { scalar_chart::answer_groups(exchange, host_.snapshot()); }

  // A card for each chart, and one for each layout that cannot be read.
  [[nodiscard]] Json index(const Request& /*request*/) const {
    const auto snapshot = host_.snapshot();
    const Layout found(snapshot);
    RunsByTag logged;
    for (const Series& series : snapshot.series({.plugin = kScalarType, .each_attempt = true}))
      logged[series.tag()].push_back(series.run_id());

    Json json;
    return json.array([&] {
      for (const Category& category : found.categories) {
        for (const Chart& each : category.charts) {
          json.object(
              [&] { write_curves(json.field("category", category.title).field("title", each.title), each, logged); });
        }
      }
      for (const auto& fault : found.faults) {
        json.object(
            [&] { json.field("category", "Faulty layouts").field("title", fault.run).field("error", fault.reason); });
      }
    });
  }

  Host host_;
};

}  // namespace
}  // namespace runboard::custom_scalars

RUNBOARD_PLUGIN(runboard::custom_scalars::CustomScalars)
