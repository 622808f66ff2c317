// The geometry of an embedding: its principal components, and which points are near which.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "matrix.h"

namespace runboard::projector {

struct Components {
  Matrix scores;                // Each point along each component, the most telling first.
  std::vector<float> variance;  // Each component's share of the whole.
};

// At most 50. With `on_sphere`, the points are centred and then scaled to length 1. Throws if they have too many
// dimensions.
[[nodiscard]] Components principal_components(const Matrix& points, bool on_sphere, Progress& done);

enum class Metric : std::uint8_t { kCosine, kEuclidean };

struct Neighbor {
  std::uint32_t index;
  float distance;
};

// The nearest first, among all points but `center` itself.
[[nodiscard]] std::vector<Neighbor> nearest(const Matrix& points, std::size_t center, Metric metric, std::size_t count);

// At most `most` of so many points, chosen at random but always the same, in ascending order.
[[nodiscard]] std::vector<std::uint32_t> sample_of(std::size_t points, std::size_t most);

// For each of the points `from`, its `count` nearest among the points `among`, by Euclidean distance and nearest
// first. A neighbour's index is its place in `among`, which must have at least `count` points.
[[nodiscard]] std::vector<Neighbor> nearest_among(const Matrix& points, std::span<const std::uint32_t> from,
                                                  std::span<const std::uint32_t> among, std::size_t count,
                                                  Progress& done);

}  // namespace runboard::projector
