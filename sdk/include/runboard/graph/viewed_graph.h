// A GraphDef, made ready for the kit's viewer. It never changes. Optional: link runboard::graph_def.
#pragma once

#include <vector>

#include "runboard/graph/hierarchy.h"
#include "runboard/proto/graph.pb.h"
#include "runboard/proto/run_metadata.pb.h"

namespace runboard::graph {

class ViewedGraph {
 public:
  // Whatever is odd about the graph becomes a note, and all of it is drawn.
  ViewedGraph(proto::Graph definition, const proto::StepStats& stats);
  ViewedGraph(const ViewedGraph&) = delete;
  ViewedGraph& operator=(const ViewedGraph&) = delete;

  [[nodiscard]] const proto::Graph& definition() const { return definition_; }
  [[nodiscard]] const Hierarchy& hierarchy() const { return hierarchy_; }
  [[nodiscard]] Attributes attributes_of(Index node) const;

 private:
  proto::Graph definition_;
  std::vector<const proto::Node*> origins_;  // For each of the model's nodes. Null if we made it up.
  Hierarchy hierarchy_;
};

}  // namespace runboard::graph
