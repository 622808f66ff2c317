// The whole of a route "view/*" for the kit's graph viewer. Optional: link re2.
#pragma once

#include "runboard/graph/answers.h"
#include "runboard/pattern.h"

namespace runboard::graph {

// `viewed` has hierarchy() and attributes_of(node's index). The last part of the request's path is the question.
[[nodiscard]] Json answer_viewer(const Request& request, const auto& viewed) {
  const Answers answers(viewed.hierarchy(), request);
  const auto question = request.path().substr(request.path().rfind('/') + 1);
  if (question == "summary") return answers.summary();
  if (question == "levels") return answers.levels();
  if (question == "item") return answers.item([&](Index node) { return viewed.attributes_of(node); });
  if (question == "search") return answers.search(Pattern(request.required("pattern")));
  if (question == "trace") return answers.trace();
  throw NotFound("the viewer has no question " + in_quotes(question));
}

}  // namespace runboard::graph
