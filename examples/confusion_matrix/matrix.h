// A confusion matrix, and the sums that the tab shows. It knows nothing of requests or logs.
#pragma once

#include <runboard/tensor.h>

#include <cstddef>
#include <vector>

namespace confusion {

class Matrix {
 public:
  // Throws std::invalid_argument unless the tensor is square and holds counts.
  explicit Matrix(const runboard::Tensor& tensor);

  [[nodiscard]] std::size_t class_count() const { return class_count_; }

  [[nodiscard]] double count(std::size_t actual, std::size_t predicted) const {
    return counts_[(actual * class_count_) + predicted];
  }

  // The number of examples of a class.
  [[nodiscard]] double total(std::size_t actual) const;

  // NaN if there are no examples.
  [[nodiscard]] double accuracy() const;

  // The `limit` classes that take part in the most mistakes, in their own order.
  [[nodiscard]] std::vector<std::size_t> most_confused(std::size_t limit) const;

 private:
  std::size_t class_count_;
  std::vector<double> counts_;
};

}  // namespace confusion
