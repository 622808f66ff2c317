#include "hlo/routes.h"

#include <algorithm>
#include <mutex>

#include "hlo/excerpt.h"
#include "runboard/fields.h"
#include "runboard/graph/route.h"

namespace runboard::profile::hlo {
namespace {

constexpr Index kDefaultRadius = 2;

// The viewer asks many questions about one graph, so the last is kept.
class LatestGraph {
 public:
  struct Graph {
    Index module_index = kNone;
    std::shared_ptr<const Module> module;
    Scope scope;
    std::shared_ptr<const Excerpt> excerpt;
  };

  explicit LatestGraph(const Profile& profile) : profile_(&profile) {}

  [[nodiscard]] Graph get(Index module_index, std::string_view instruction, Index radius) const {
    const HloModule& source = profile_->trace().hlo_modules[module_index];
    const std::scoped_lock lock(kept_->mutex);
    Graph graph = kept_->graph;
    if (graph.module_index != module_index) {
      graph = {
          .module_index = module_index, .module = std::make_shared<Module>(source.proto), .scope = {}, .excerpt = {}};
    }
    const Scope scope{.centre = instruction.empty() ? kNone : graph.module->find(instruction), .radius = radius};
    if (!instruction.empty() && scope.centre == kNone) {
      throw NotFound("the module " + in_quotes(source.name) + " has no instruction " + in_quotes(instruction));
    }
    if (!graph.excerpt || graph.scope != scope) {
      graph.scope = scope;
      graph.excerpt =
          std::make_shared<Excerpt>(*graph.module, profile_->derived<Timings>().modules[module_index], scope);
    }
    return kept_->graph = graph;
  }

 private:
  struct Kept {
    std::mutex mutex;
    Graph graph;
  };

  const Profile* profile_;
  std::unique_ptr<Kept> kept_ = std::make_unique<Kept>();
};

Index asked_module(const Trace& trace, const Request& request) {
  const auto name = request.required("module");
  const auto found = std::ranges::find(trace.hlo_modules, name, &HloModule::name);
  if (found == trace.hlo_modules.end()) throw NotFound("this profile has no HLO module " + in_quotes(name));
  return static_cast<Index>(found - trace.hlo_modules.begin());
}

LatestGraph::Graph asked_graph(const Profile& profile, const Request& request) {
  return profile.derived<LatestGraph>().get(asked_module(profile.trace(), request),
                                            request.param("instruction").value_or(""),
                                            request.number<Index>("radius").value_or(kDefaultRadius));
}

Json modules(const Profile& profile) {
  const auto& timings = profile.derived<Timings>().modules;
  Json json;
  json.array([&] {
    for (Index index = 0; index < timings.size(); ++index) {
      const auto& name = profile.trace().hlo_modules[index].name;
      json.object([&] { json.field("name", name).field("total_us", timings[index].total_us); });
    }
  });
  return json;
}

Json instructions(const Profile& profile, const Request& request) {
  Json json;
  json.array([&] {
    for (const auto& entry : profile.derived<Timings>().modules[asked_module(profile.trace(), request)].instructions) {
      const Timing& timing = entry.second;
      const Op& op = profile.trace().ops[timing.op];
      json.object([&] {
        json.field("name", entry.first).field("op", op.name).field("category", op.category);
        json.field("count", timing.count).field("total_us", timing.total_us);
      });
    }
  });
  return json;
}

Json centre(const LatestGraph::Graph& graph) {
  const auto& instructions = graph.module->instructions();
  const Index index = graph.scope.centre;
  const Index caller = index == kNone ? kNone : graph.module->computations()[instructions[index].computation].caller;
  Json json;
  json.object([&] {
    json.field("id", graph.excerpt->id_of(index));
    json.field("caller", caller == kNone ? std::nullopt : std::optional(instructions[caller].name));
  });
  return json;
}

}  // namespace

Response answer(Profiles& profiles, const Request& request) {
  const auto question = request.path().substr(request.path().rfind('/') + 1);
  const bool is_from_viewer = question != "modules" && question != "instructions" && question != "centre";
  try {
    const auto profile = profiles.ready(request.required("run"), request.required("host"));
    if (question == "modules") return modules(*profile);
    if (question == "instructions") return instructions(*profile, request);
    const auto asked = asked_graph(*profile, request);
    return is_from_viewer ? graph::answer_viewer(request, *asked.excerpt) : centre(asked);
  } catch (const wire::Malformed&) {
    throw HttpError(422,
                    "The HLO module " + in_quotes(request.required("module")) + " is damaged, and cannot be drawn.");
  }
}

}  // namespace runboard::profile::hlo
