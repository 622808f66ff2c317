// Writes the rows of scalars as text on all cores, and hands them over in their order.
#pragma once

#include <cstdint>
#include <deque>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "export_rows.h"

namespace runboard::scalars {

// The series must outlive it.
class ParallelRows {
 public:
  using MakeWriter = std::unique_ptr<RowWriter> (*)(RowLayout);

  // `layout` says whether all points are wanted, or the main lines.
  ParallelRows(MakeWriter make_writer, RowLayout layout);

  // Takes as many of the `most` points from `first` on as fit its batch, and returns how many.
  [[nodiscard]] std::uint64_t add(const Attempt& attempt, const Series& series, std::uint64_t first,
                                  std::uint64_t most);
  // No more will be added.
  void close();

  [[nodiscard]] bool has_part() const;
  [[nodiscard]] std::string take_part();

 private:
  struct Stretch {
    std::string_view job;
    std::uint64_t attempt;
    Series series;
    std::uint64_t first;
    std::uint64_t count;
  };

  void start_batch();

  MakeWriter make_writer_;
  RowLayout layout_;
  std::vector<Stretch> batch_;
  std::uint64_t rows_in_batch_ = 0;
  std::deque<std::future<std::string>> parts_;
  std::uint64_t parts_taken_ = 0;
  bool is_closed_ = false;
};

}  // namespace runboard::scalars
