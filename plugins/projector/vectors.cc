#include "vectors.h"

#include <algorithm>
#include <cmath>

#include "runboard/http.h"
#include "tsv.h"

namespace runboard::projector {
namespace {

// Squares of larger numbers, summed, would overflow a float.
constexpr float kLargestNumber = 1e15F;

std::string version_of(const Path& path) {
  const auto stamp = File(path).stamp();
  return path.text() + ':' + std::to_string(stamp.size) + ':' + std::to_string(stamp.revision);
}

}  // namespace

Source Source::of(const Folder& folder, const Embedding& embedding) {
  if (embedding.saved) {
    Packed packed = *embedding.saved;
    for (auto& part : packed.parts) part.file = folder.locate(part.file.text());
    return {packed};
  }
  if (embedding.tensor_path.empty()) throw NotFound(in_quotes(embedding.name) + " cannot be shown: " + embedding.fault);
  const auto path = folder.locate(embedding.tensor_path);
  const auto& shape = embedding.declared_shape;
  if (with_real_size([&] { return is_text_file(path); })) return {path};
  const auto size = File(path).stamp().size;
  if (shape.size() == 2 && size % sizeof(float) == 0 && size / sizeof(float) == std::uint64_t{shape[0]} * shape[1]) {
    return {Packed{.name = embedding.name,
                   .dtype = RUNBOARD_FLOAT32,
                   .rows = shape[0],
                   .columns = shape[1],
                   .parts = {{.file = path, .rows = shape[0]}}}};
  }
  throw std::runtime_error(path.text() + " is not plain text with numbers. As raw float32 it has " +
                           std::to_string(size / sizeof(float)) +
                           " of them, and the config's tensor_shape must be two sizes that multiply to that");
}

std::string Source::version() const {
  const auto* packed = std::get_if<Packed>(&place);
  if (packed == nullptr) return version_of(std::get<Path>(place));
  std::string version;
  for (const auto& part : packed->parts) {
    version += version_of(part.file) + ':' + std::to_string(part.offset) + ':' + std::to_string(part.rows) + ';';
  }
  return version;
}

std::pair<std::size_t, std::size_t> Source::shape() const {
  const auto* packed = std::get_if<Packed>(&place);
  return packed != nullptr ? std::pair(packed->rows, packed->columns) : tsv_shape(std::get<Path>(place));
}

Progress& Vectors::begin(const char* work) {
  work_ = work;
  done_ = 0;
  return done_;
}

const Matrix& Vectors::points() {
  const std::scoped_lock lock(mutex_);
  if (points_) return *points_;
  const auto* packed = std::get_if<Packed>(&source_.place);
  Progress& done = begin("Reading");
  return points_.emplace(packed != nullptr ? read_packed(*packed, done)
                                           : read_tsv_matrix(std::get<Path>(source_.place), done));
}

const Matrix& Vectors::finite_points() {
  const std::scoped_lock lock(mutex_);
  const Matrix& matrix = points();
  if (is_checked_) return matrix;
  if (matrix.values.empty()) throw std::runtime_error("the embedding has no points");
  const auto bad =
      std::ranges::find_if_not(matrix.values, [](float value) { return std::abs(value) <= kLargestNumber; });
  if (bad != matrix.values.end()) {
    const auto point = static_cast<std::size_t>(bad - matrix.values.begin()) / matrix.columns;
    throw std::runtime_error("point " + std::to_string(point) + " of the embedding is NaN, infinite or beyond 1e15");
  }
  is_checked_ = true;
  return matrix;
}

const Components& Vectors::components(bool on_sphere) {
  const std::scoped_lock lock(mutex_);
  const Matrix& matrix = finite_points();
  auto& kept = components_.at(on_sphere ? 1 : 0);
  return kept ? *kept
              : kept.emplace(principal_components(matrix, on_sphere, begin("Finding the principal components")));
}

}  // namespace runboard::projector
