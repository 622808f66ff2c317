// The routes' binary answers, which may take minutes to make. docs/projector.md has their layouts.
#pragma once

#include <cstddef>
#include <string>

#include "vectors.h"

namespace runboard::projector {

[[nodiscard]] std::string tensor_answer(Vectors& vectors, std::size_t most_rows);
[[nodiscard]] std::string pca_answer(Vectors& vectors, bool on_sphere);
// UMAP lays out the anchors, and every other point is set among the anchors nearest to it.
[[nodiscard]] std::string neighbor_graph_answer(Vectors& vectors, bool on_sphere, std::size_t most_neighbors);

}  // namespace runboard::projector
