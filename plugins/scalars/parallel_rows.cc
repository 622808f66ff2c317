#include "parallel_rows.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace runboard::scalars {
namespace {

// A client that stalls must not hold much. So an export earns larger batches, and more at once, as it is taken.
constexpr std::uint64_t kFewestRowsInBatch = 1024;
constexpr std::uint64_t kMostRowsInBatch = 8192;
constexpr std::uint64_t kPartsBeforeGrowing = 128;

}  // namespace

ParallelRows::ParallelRows(MakeWriter make_writer, RowLayout layout) : make_writer_(make_writer), layout_(layout) {}

std::uint64_t ParallelRows::add(const Attempt& attempt, const Series& series, std::uint64_t first, std::uint64_t most) {
  const auto wanted = parts_taken_ < kPartsBeforeGrowing ? kFewestRowsInBatch : kMostRowsInBatch;
  const auto count = std::min(most, wanted - rows_in_batch_);
  batch_.push_back({attempt.run.name, attempt.number, series, first, count});
  rows_in_batch_ += count;
  if (rows_in_batch_ == wanted) start_batch();
  return count;
}

void ParallelRows::close() {
  start_batch();
  is_closed_ = true;
}

void ParallelRows::start_batch() {
  const auto write = [make_writer = make_writer_, layout = layout_, batch = std::exchange(batch_, {})] {
    const auto rows = make_writer(layout);
    for (const auto& [job, attempt, series, first, count] : batch) {
      rows->begin_series(job, series.tag(), attempt);
      if (layout.with_attempts) {
        series.for_each_with_role(
            [&](const Point& point, Points role) { rows->scalar_row(point, role == Points::kCurrent); }, first, count);
      } else {
        series.for_each({.first = first, .count = count}, [&](const Point& point) { rows->scalar_row(point, true); });
      }
    }
    return rows->take_part();
  };
  // With both, it runs on the taker's thread if no other can be started.
  const auto policy =
      parts_taken_ < kPartsBeforeGrowing ? std::launch::deferred : std::launch::async | std::launch::deferred;
  parts_.push_back(std::async(policy, write));
  layout_.has_heading = false;
  rows_in_batch_ = 0;
}

bool ParallelRows::has_part() const {
  static const std::uint64_t kMostAhead = 2 * std::uint64_t{std::thread::hardware_concurrency()};
  const auto earned = std::max(parts_taken_ + 1, kPartsBeforeGrowing) - kPartsBeforeGrowing;
  return parts_.size() > (is_closed_ ? 0 : std::min(earned / 2, kMostAhead));
}

std::string ParallelRows::take_part() {
  std::string part = parts_.front().get();
  parts_.pop_front();
  ++parts_taken_;
  return part;
}

}  // namespace runboard::scalars
