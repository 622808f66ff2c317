// A file that the user opens in the page.
#pragma once

#include <string_view>

#include "runboard/proto/graph.pb.h"

namespace runboard::graphs {

// Takes a GraphDef, a MetaGraphDef or a SavedModel, binary or as text. Throws Unreadable.
[[nodiscard]] proto::Graph parse_graph_file(std::string_view bytes);

}  // namespace runboard::graphs
