#include "analysis/analysis.h"

#include <string>
#include <utility>

namespace runboard::profile::analysis {

Response answer(Profiles& profiles, const Request& request) {
  const std::string_view path = request.path();
  const std::string_view tool = path.substr(path.rfind('/') + 1);
  const std::string_view run = request.required("run");
  const std::string_view host = request.param("host").value_or("");
  Json json;
  json.object([&] {
    if (tool == "overview") return write_overview(json, *profiles.ready(run, host));
    if (tool == "steps") return write_steps(json, *profiles.ready(run, host));
    if (tool == "ops") return write_ops(json, *profiles.ready(run, host));
    if (tool == "kernels") return write_kernels(json, *profiles.ready(run, host));
    if (tool == "input") return write_input(json, *profiles.ready(run, host));
    if (tool == "memory") return write_memory(json, *profiles.ready(run, host), request);
    if (tool == "ranks") return write_ranks(json, profiles, run, host);
    if (tool == "compare") return write_comparison(json, profiles, request);
    throw NotFound("There is no analysis called \"" + std::string(tool) + "\".");
  });
  return {std::move(json)};
}

}  // namespace runboard::profile::analysis
