// The scalars dashboard: one number a step, such as a loss.
#include "runboard/plugin.h"

#include <set>

#include "export.h"
#include "family.h"
#include "index.h"
#include "runboard/scalar_chart.h"
#include "runboard/scalar_routes.h"
#include "runboard/tag_routes.h"

namespace runboard::scalars {
namespace {

class Scalars {
 public:
  static void describe(Description<Scalars>& plugin) {
    plugin.name(kScalarType).version("1.0").tab("Scalars", 10);
    plugin.route("GET,POST", "tags", &Scalars::tags).route("GET,POST", "scalars", &Scalars::scalars);
    plugin.post("scalars_multirun", &Scalars::scalars_multirun);
    plugin.get("index", &Scalars::index).get("chart", &Scalars::chart).get("groups", &Scalars::groups);
    plugin.get("points", &Scalars::points).get("family", &Scalars::family).get("export", &Scalars::export_points);
    plugin.command(
        {.name = "export",
         .help = "Print every logged point as run,tag,step,wall_time,value,attempt,main.",
         .parameters = {
             {"run", "Only the runs that match this regular expression."},
             {"tag", "Only the tags that match this regular expression."},
             {"format", "csv, which is the default, jsonl or parquet."},
             {"points", "all, the default; main, for the latest main lines; or tensorboard, for those by folder."},
             {"kind", "scalars, which is the default, text, histograms, images or audio."},
             {"out", "The folder for the files of images and audio."}}});
  }

  explicit Scalars(Host host) : host_(host) {}

 private:
  [[nodiscard]] Json tags(const Request& /*request*/) const { return tags_by_run(host_.snapshot(), kScalarType); }
  void scalars(Exchange& exchange) const { answer_scalars(exchange, host_.snapshot(), host_.sample_limit()); }

  void scalars_multirun(Exchange& exchange) const {
    const auto tags = exchange.request().params("tag");
    if (tags.size() != 1) throw BadRequest("the form must have the field \"tag\" exactly once");
    const auto listed = exchange.request().params("runs");
    const auto snapshot = host_.snapshot();
    std::vector<Series> found;
    for (const auto run : std::set(listed.begin(), listed.end())) {
      if (const auto series = snapshot.find(kScalarType, run, tags.front())) found.push_back(*series);
    }
    send_json(exchange, json_object_of(snapshot, std::move(found), &Series::run, host_.sample_limit(), write_scalar));
  }

  [[nodiscard]] Json index(const Request& /*request*/) const { return answer_index(host_.snapshot()); }
  void chart(Exchange& exchange) const { scalar_chart::answer_lines(exchange, host_.snapshot()); }
  void groups(Exchange& exchange) const { scalar_chart::answer_groups(exchange, host_.snapshot()); }
  void points(Exchange& exchange) const { scalar_chart::answer_points(exchange, host_.snapshot()); }
  [[nodiscard]] Json family(const Request& request) const { return answer_family(host_.snapshot(), request); }
  void export_points(Exchange& exchange) const { answer_export(exchange, host_); }

  Host host_;
};

}  // namespace
}  // namespace runboard::scalars

RUNBOARD_PLUGIN(runboard::scalars::Scalars)
