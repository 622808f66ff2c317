#include "push/batch.h"

#include <utility>

namespace runboard::clickhouse {
namespace {

// About 480,000 points. ClickHouse makes one part of an insert of up to a million rows, and wants few parts.
constexpr std::size_t kBytesPerInsert = std::size_t{32} << 20U;

}  // namespace

void Batch::add(const PointRow& row) {
  append_row(open_.points, row);
  if (row.list < kFirstFileList) ++open_.point_count;
  send_if_full();
}

void Batch::add(const TensorRow& row) {
  append_row(open_.tensors, row);
  send_if_full();
}

void Batch::add(std::span<const SeriesRow* const> rows) {
  for (const SeriesRow* row : rows) append_row(open_.series, *row);
  send_if_full();
}

void Batch::add(const JobRow& row) {
  append_row(open_.jobs, row);
  ++open_.job_count;
  send_if_full();
}

void Batch::finish() {
  send();
  wait();
}

void Batch::send_if_full() {
  if (open_.points.size() + open_.tensors.size() + open_.series.size() + open_.jobs.size() >= kBytesPerInsert) send();
}

void Batch::send() {
  wait();
  std::swap(open_, under_way_);
  sending_ = std::async(std::launch::async, [this] {
    database_->insert<TensorRow>(under_way_.tensors);
    database_->insert<PointRow>(under_way_.points);
    database_->insert<SeriesRow>(under_way_.series);
    database_->insert<JobRow>(under_way_.jobs);
  });
}

void Batch::wait() {
  if (!sending_.valid()) return;
  sending_.get();
  on_stored_(std::exchange(under_way_.point_count, 0), std::exchange(under_way_.job_count, 0));
  // They keep their memory for the next rows.
  for (std::string* rows : {&under_way_.tensors, &under_way_.points, &under_way_.series, &under_way_.jobs})
    rows->clear();
}

}  // namespace runboard::clickhouse
