// The whole of a route "view/*" for the kit's graph viewer. Optional: link re2.
#pragma once

#include "runboard/detail/graph/answers.h"
#include "runboard/pattern.h"

namespace runboard::graph {

// A part of a name is a good search even if it is a faulty pattern, as "Block[layer-1]" is.
[[nodiscard]] inline Pattern search_pattern(std::string_view text, const Model& model) {
  try {
    return Pattern(text);
  } catch (const BadRequest&) {
    const auto quoted = RE2::QuoteMeta({text.data(), text.size()});
    const Pattern verbatim(quoted);
    if (std::ranges::none_of(model.nodes, std::cref(verbatim), &Node::name)) throw;
    return Pattern(quoted);
  }
}

// `viewed` has hierarchy() and attributes_of(node's index). The last part of the request's path is the question.
[[nodiscard]] Json answer_viewer(const Request& request, const auto& viewed) {
  const Answers answers(viewed.hierarchy(), request);
  const auto question = request.path().substr(request.path().rfind('/') + 1);
  if (question == "summary") return answers.summary();
  if (question == "levels") return answers.levels();
  if (question == "item") return answers.item([&](Index node) { return viewed.attributes_of(node); });
  if (question == "search")
    return answers.search(search_pattern(request.required("pattern"), viewed.hierarchy().model()));
  if (question == "trace") return answers.trace();
  throw NotFound("the viewer has no question " + in_quotes(question));
}

}  // namespace runboard::graph
