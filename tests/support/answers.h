// Compares what two hosts serve.
#pragma once

#include <string>
#include <utility>

#include "tests/support/board.h"

namespace runboard::testing {

// Every run and tag of the dashboards of summaries, as TensorBoard's clients ask for them.
[[nodiscard]] inline Strings summary_targets(const Board& board) {
  Strings targets{"/data/runs", "/data/plugin/graphs/info"};
  for (const std::string plugin : {"scalars", "histograms", "distributions", "text", "images", "audio", "pr_curves"}) {
    const auto routes = "/data/plugin/" + plugin + '/';
    const Parsed tags = board.json(targets.emplace_back(routes + "tags"));
    for (const auto& run : tags.keys()) {
      for (const Parsed of_run = tags[run]; const auto& tag : plugin == "text" ? of_run.texts() : of_run.keys()) {
        targets.push_back(routes + plugin + '?' + form_of({{"run", run}, {"tag", tag}}));
        if (plugin != "images") continue;
        for (const Parsed& image : board.json(targets.back()).items()) {
          targets.push_back(routes + "individualImage?" + image["query"].text());
        }
      }
    }
  }
  for (const Parsed graphs = board.json("/data/plugin/graphs/info"); const auto& run : graphs.keys()) {
    if (graphs[run]["run_graph"].truth()) targets.push_back("/data/plugin/graphs/graph?" + form_of({{"run", run}}));
  }
  return targets;
}

inline void expect_same_answers(const Board& wanted, const Board& other, const Strings& targets) {
  for (const auto& target : targets) {
    const Answer right = wanted.get(target);
    const Answer got = other.get(target);
    BOOST_TEST(right.status == 200, target << ": " << right.body);
    BOOST_TEST((got.body == right.body),
               target << ": " << got.body.substr(0, 400) << " for " << right.body.substr(0, 400));
  }
}

}  // namespace runboard::testing
