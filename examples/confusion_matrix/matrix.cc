#include "matrix.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

namespace confusion {
namespace {

std::size_t side_of(std::span<const std::int64_t> shape) {
  if (shape.size() == 2 && shape[0] == shape[1] && shape[0] > 0) return static_cast<std::size_t>(shape[0]);
  std::string sizes;
  for (const auto size : shape) sizes.append(sizes.empty() ? "" : ", ").append(std::to_string(size));
  throw std::invalid_argument("its shape is [" + sizes + "]; log one row and one column for each class");
}

bool is_count(double number) { return std::isfinite(number) && number >= 0; }

}  // namespace

Matrix::Matrix(const runboard::Tensor& tensor) : class_count_(side_of(tensor.shape)) {
  if (tensor.dtype == RUNBOARD_STRING) throw std::invalid_argument("it holds strings; log counts");
  counts_ = tensor.numbers();
  if (!std::ranges::all_of(counts_, is_count)) throw std::invalid_argument("a count is negative or not finite");
}

double Matrix::total(std::size_t actual) const {
  const auto row = std::span(counts_).subspan(actual * class_count_, class_count_);
  return std::reduce(row.begin(), row.end());
}

double Matrix::accuracy() const {
  double correct = 0;
  for (std::size_t index = 0; index < class_count_; ++index) correct += count(index, index);
  return correct / std::reduce(counts_.begin(), counts_.end());
}

std::vector<std::size_t> Matrix::most_confused(std::size_t limit) const {
  std::vector<double> mistakes(class_count_);
  for (std::size_t actual = 0; actual < class_count_; ++actual) {
    for (std::size_t predicted = 0; predicted < class_count_; ++predicted) {
      if (actual == predicted) continue;
      mistakes[actual] += count(actual, predicted);
      mistakes[predicted] += count(actual, predicted);
    }
  }
  std::vector<std::size_t> classes(class_count_);
  std::iota(classes.begin(), classes.end(), 0);
  std::ranges::sort(classes, {}, [&](std::size_t index) { return std::pair(-mistakes[index], index); });
  classes.resize(std::min(limit, class_count_));
  std::ranges::sort(classes);
  return classes;
}

}  // namespace confusion
