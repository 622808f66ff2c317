#include "binary_answers.h"

#include <algorithm>
#include <cstring>

namespace runboard::projector {
namespace {

constexpr std::size_t kShownComponents = 10;
constexpr std::size_t kMostUmapAnchors = 10'000;
constexpr std::size_t kAnchorsOfOthers = 4;

template <typename Value>
void append_raw(std::string& bytes, std::span<const Value> values) {
  bytes.resize(bytes.size() + values.size_bytes());
  if (!values.empty()) std::memcpy(&bytes[bytes.size() - values.size_bytes()], values.data(), values.size_bytes());
}

void append_sizes(std::string& bytes, std::initializer_list<std::size_t> sizes) {
  append_raw<std::uint32_t>(bytes, std::vector<std::uint32_t>(sizes.begin(), sizes.end()));
}

}  // namespace

std::string tensor_answer(Vectors& vectors, std::size_t most_rows) {
  const Matrix& points = vectors.points();
  std::string bytes;
  append_raw(bytes, std::span(points.values).first(std::min(most_rows, points.rows) * points.columns));
  return bytes;
}

std::string pca_answer(Vectors& vectors, bool on_sphere) {
  const Components& found = vectors.components(on_sphere);
  const auto shown = std::min(kShownComponents, found.scores.columns);
  std::string bytes;
  append_sizes(bytes, {found.scores.rows, vectors.points().columns, shown});
  append_raw(bytes, std::span(found.variance).first(shown));
  for (std::size_t row = 0; row < found.scores.rows; ++row) {
    append_raw(bytes, std::span(found.scores.values).subspan(row * found.scores.columns, shown));
  }
  return bytes;
}

std::string neighbor_graph_answer(Vectors& vectors, bool on_sphere, std::size_t most_neighbors) {
  const Matrix& points = vectors.components(on_sphere).scores;
  const auto anchors = sample_of(points.rows, kMostUmapAnchors);
  std::vector<std::uint32_t> others;
  std::ranges::set_difference(sample_of(points.rows, points.rows), anchors, std::back_inserter(others));
  const auto count = std::min(most_neighbors, anchors.size());
  std::string bytes;
  append_sizes(bytes, {anchors.size(), count, others.size(), kAnchorsOfOthers});
  append_raw<std::uint32_t>(bytes, anchors);
  append_raw<std::uint32_t>(bytes, others);
  append_raw<Neighbor>(bytes, nearest_among(points, anchors, anchors, count, vectors.begin("Finding neighbours")));
  append_raw<Neighbor>(
      bytes, nearest_among(points, others, anchors, kAnchorsOfOthers, vectors.begin("Placing the other points")));
  return bytes;
}

}  // namespace runboard::projector
