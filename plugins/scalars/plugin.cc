#include "runboard/tag_routes.h"
#include "scalars.h"

namespace runboard::scalars {

void Scalars::describe(Description<Scalars>& plugin) {
  plugin.name(kName).version("1.0").tab("Scalars", 10);
  plugin.route("GET,POST", "tags", &Scalars::tags);
  plugin.route("GET,POST", "scalars", &Scalars::scalars);
  plugin.post("scalars_multirun", &Scalars::scalars_multirun);
  plugin.get("index", &Scalars::index);
  plugin.get("chart", &Scalars::chart);
}

Json Scalars::tags(const Request& /*request*/) const { return tags_by_run(host_.snapshot(), kName); }

Json Scalars::index(const Request& /*request*/) const { return TagIndex(host_.snapshot(), kName).json(); }

}  // namespace runboard::scalars

RUNBOARD_PLUGIN(runboard::scalars::Scalars)
