#include "space.h"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>

#include <algorithm>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>

namespace runboard::projector {
namespace {

using Eigen::Index;
using Rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr std::size_t kMaxDimensions = std::size_t{1} << 18U;  // Each takes some kilobytes, however few the points.
constexpr Index kMaxComponents = 50;
constexpr Index kSpareDirections = 14;  // They make the wanted ones settle sooner.
constexpr int kRounds = 5;
constexpr std::size_t kMostPointsToFit = 20'000;
constexpr std::size_t kRowsAtOnce = 256;

Eigen::Map<const Rows> view_of(const Matrix& matrix) {
  return {matrix.values.data(), static_cast<Index>(matrix.rows), static_cast<Index>(matrix.columns)};
}

Rows gathered(const Matrix& matrix, std::span<const std::uint32_t> rows) {
  Rows result(rows.size(), matrix.columns);
  for (Index row = 0; const auto index : rows) result.row(row++) = view_of(matrix).row(index);
  return result;
}

// Calls `visit(part)` for a few of the rows at a time, so that no copy of a whole embedding is made.
void in_parts(std::span<const std::uint32_t> rows, const auto& visit) {
  for (std::size_t first = 0; first < rows.size(); first += kRowsAtOnce) {
    visit(rows.subspan(first, std::min(kRowsAtOnce, rows.size() - first)));
  }
}

// The points as the components see them.
class Centred {
 public:
  Centred(const Matrix& points, bool on_sphere) : points_(&points), on_sphere_(on_sphere) {
    Eigen::RowVectorXd sum = Eigen::RowVectorXd::Zero(static_cast<Index>(points.columns));
    const auto all = view_of(points);
    for (Index row = 0; row < all.rows(); ++row) sum += all.row(row).cast<double>();
    mean_ = (sum / static_cast<double>(points.rows)).cast<float>();
  }

  [[nodiscard]] Rows rows(std::span<const std::uint32_t> indices) const {
    Rows result = gathered(*points_, indices).rowwise() - mean_;
    if (on_sphere_) {
      for (auto row : result.rowwise()) row.normalize();
    }
    return result;
  }

 private:
  const Matrix* points_;
  bool on_sphere_;
  Eigen::RowVectorXf mean_;
};

// Subspace iteration: multiplying by the covariance again and again turns any directions towards its main ones.
// It is exact if there are no more dimensions than directions. Returns a direction in each column.
Rows main_directions(const Centred& points, std::span<const std::uint32_t> sample, Index dimensions, Progress& done) {
  const Index count = std::min(dimensions, kMaxComponents + kSpareDirections);
  std::minstd_rand random(1);
  std::normal_distribution<float> normal;
  Eigen::MatrixXd turned = Eigen::MatrixXd::NullaryExpr(dimensions, count, [&] { return normal(random); });
  Eigen::MatrixXd basis;
  for (int round = 0; round < kRounds; ++round) {
    basis = Eigen::HouseholderQR<Eigen::MatrixXd>(turned).householderQ() * Eigen::MatrixXd::Identity(dimensions, count);
    const Rows narrow = basis.cast<float>();
    turned.setZero();
    in_parts(sample, [&](auto part) {
      const Rows rows = points.rows(part);
      const Rows along = rows * narrow;
      turned += Rows(rows.transpose() * along).cast<double>();
    });
    done = static_cast<double>(round + 1) / (kRounds + 2);
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(basis.transpose() * turned);
  basis = basis * solver.eigenvectors().rowwise().reverse().leftCols(std::min(count, kMaxComponents)).eval();
  // A direction's sign is free. Fixing it keeps the picture from flipping between two steps of training.
  for (auto direction : basis.colwise()) {
    if (direction.maxCoeff() < -direction.minCoeff()) direction = -direction;
  }
  return basis.cast<float>();
}

// Keeps the `count` nearest of those that it is offered, in order.
class Nearest {
 public:
  explicit Nearest(std::size_t count) : count_(count) {}

  void offer(Index index, float distance) {
    if (found_.size() == count_ && (count_ == 0 || distance >= found_.back().distance)) return;
    if (found_.size() == count_) found_.pop_back();
    found_.insert(std::ranges::upper_bound(found_, distance, {}, &Neighbor::distance),
                  {.index = static_cast<std::uint32_t>(index), .distance = distance});
  }

  [[nodiscard]] const std::vector<Neighbor>& found() const { return found_; }

 private:
  std::size_t count_;
  std::vector<Neighbor> found_;
};

}  // namespace

std::vector<std::uint32_t> sample_of(std::size_t points, std::size_t most) {
  std::vector<std::uint32_t> all(points);
  std::iota(all.begin(), all.end(), 0U);
  std::vector<std::uint32_t> sample;
  std::sample(all.begin(), all.end(), std::back_inserter(sample), most, std::mt19937(1));
  return sample;
}

Components principal_components(const Matrix& points, bool on_sphere, Progress& done) {
  if (points.columns > kMaxDimensions) {
    throw std::runtime_error("the embedding has " + std::to_string(points.columns) +
                             " dimensions, and the limit for PCA is " + std::to_string(kMaxDimensions));
  }
  const Centred centred(points, on_sphere);
  const Rows directions =
      main_directions(centred, sample_of(points.rows, kMostPointsToFit), static_cast<Index>(points.columns), done);

  Matrix scores{.rows = points.rows, .columns = static_cast<std::size_t>(directions.cols()), .values = {}};
  scores.values.reserve(scores.rows * scores.columns);
  Eigen::RowVectorXd explained = Eigen::RowVectorXd::Zero(directions.cols());
  double total = 0;
  in_parts(sample_of(points.rows, points.rows), [&](auto part) {
    const Rows rows = centred.rows(part);
    const Rows along = rows * directions;
    scores.values.insert(scores.values.end(), along.data(), along.data() + along.size());
    explained += along.cast<double>().colwise().squaredNorm();
    total += rows.cast<double>().squaredNorm();
    done = (kRounds + (2.0 * part.back() / static_cast<double>(points.rows))) / (kRounds + 2);
  });
  if (total > 0) explained /= total;
  return {.scores = std::move(scores), .variance = {explained.begin(), explained.end()}};
}

std::vector<Neighbor> nearest(const Matrix& points, std::size_t center, Metric metric, std::size_t count) {
  const auto rows = view_of(points);
  const Eigen::RowVectorXf from = rows.row(static_cast<Index>(center));
  const float from_length = from.norm();
  Nearest best(count);
  for (Index index = 0; index < rows.rows(); ++index) {
    if (index == static_cast<Index>(center)) continue;
    if (metric == Metric::kEuclidean) {
      best.offer(index, (rows.row(index) - from).norm());
    } else {
      const float lengths = rows.row(index).norm() * from_length;
      best.offer(index, lengths > 0 ? std::max(0.0F, 1 - (rows.row(index).dot(from) / lengths)) : 1);
    }
  }
  return best.found();
}

std::vector<Neighbor> nearest_among(const Matrix& points, std::span<const std::uint32_t> from,
                                    std::span<const std::uint32_t> among, std::size_t count, Progress& done) {
  const Rows candidates = gathered(points, among);
  const Rows transposed = candidates.transpose();
  const Eigen::VectorXf squared_lengths = candidates.rowwise().squaredNorm();
  std::vector<Neighbor> found;
  found.reserve(from.size() * count);
  in_parts(from, [&](auto part) {
    const Rows rows = gathered(points, part);
    const Rows products = rows * transposed;
    for (Index row = 0; row < rows.rows(); ++row) {
      // The squared distance, less the point's own squared length, which is the same for every candidate.
      Nearest best(count);
      for (Index index = 0; index < products.cols(); ++index) {
        best.offer(index, squared_lengths[index] - (2 * products(row, index)));
      }
      for (const Neighbor& each : best.found()) {
        found.push_back({.index = each.index, .distance = (candidates.row(each.index) - rows.row(row)).norm()});
      }
    }
    done = static_cast<double>(found.size()) / static_cast<double>(from.size() * count);
  });
  return found;
}

}  // namespace runboard::projector
