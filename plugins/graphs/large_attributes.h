// A frozen graph holds its weights as attributes, which whoever draws it has no use for.
#pragma once

#include <cstddef>
#include <string_view>

#include "runboard/proto/graph.pb.h"

namespace runboard::graphs {

// Takes each attribute of more than `limit` bytes off its node, and lists its name in the attribute `list_key`.
void set_aside_large_attributes(proto::Graph& graph, std::size_t limit, std::string_view list_key);

}  // namespace runboard::graphs
