#include "push/series_sender.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <optional>
#include <utility>

#include "push/list_summary.h"

namespace runboard::clickhouse {
namespace {

constexpr std::size_t kMostRewrites = 8;

// A series in the logs, as the lists that the database keeps.
class LoggedLists {
 public:
  // Its first `in_order` points are known to have been written in the order of their steps.
  LoggedLists(const Series& series, std::uint64_t series_id, std::uint64_t in_order)
      : series_(&series),
        series_id_(series_id),
        counts_{series.size(), series.superseded_count(), series.repeated_count()} {
    if (series.total_count() == series.size() && ascends_from(in_order)) return;
    std::ranges::copy(series.file_counts(), std::back_inserter(counts_));
  }

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(counts_.size()); }
  [[nodiscard]] std::uint64_t count_of(std::uint32_t list) const { return counts_[list]; }

  // Calls `visit(const ListedPoint&, const Point& logged)` for the positions from `first` up to `end`.
  void for_each(std::uint32_t list, std::uint64_t first, std::uint64_t end, const auto& visit) const {
    auto position = first;
    const bool holds_scalars = series_->holds_scalars();
    const auto take = [&](const Point& point, Points role) {
      const auto item = holds_scalars ? 0 : Hash(series_id_).add(point.step).add(point.wall_time).add(point.item).id();
      visit(ListedPoint{position++, point.step, point.wall_time, point.value, item, list_of(role)}, point);
    };
    if (list < kFirstFileList) {
      series_->for_each({.points = role_of(list), .first = first, .count = end - first},
                        [&](const Point& point) { take(point, role_of(list)); });
      return;
    }
    const auto before = std::accumulate(counts_.begin() + kFirstFileList, counts_.begin() + list, std::uint64_t{0});
    series_->for_each_with_role(take, before + first, end - first);
  }

  // How many of a list's first points the stored one is sure to have.
  [[nodiscard]] std::uint64_t count_shared(std::uint32_t list, const List& stored) const {
    std::uint64_t shared = 0;
    Hash hash;
    for (const Checksum& checksum : stored.checksums) {
      if (checksum.count > counts_[list] || checksum.count <= shared) break;
      for_each(list, shared, checksum.count,
               [&](const ListedPoint& point, const Point& /*logged*/) { add_to_checksum(hash, point); });
      if (hash.state() != checksum.hash) break;
      shared = checksum.count;
    }
    return shared;
  }

 private:
  [[nodiscard]] bool ascends_from(std::uint64_t index) const {
    bool ascends = true;
    std::optional<std::int64_t> last;
    const auto take = [&](const Point& point) {
      ascends = ascends && last < point.step;
      last = point.step;
    };
    series_->for_each({.points = Points::kWritten, .first = std::max<std::uint64_t>(index, 1) - 1}, take);
    return ascends;
  }

  const Series* series_;
  std::uint64_t series_id_;
  std::vector<std::uint64_t> counts_;
};

// Keeps the list short. Where two are merged, a reader only does more work again than it had to.
void note_rewrite(std::vector<Rewrite>& rewrites, const Rewrite& latest) {
  std::erase_if(rewrites, [&](const Rewrite& each) { return each.first >= latest.first; });
  rewrites.push_back(latest);
  if (rewrites.size() <= kMostRewrites) return;
  rewrites[1].first = rewrites[0].first;
  rewrites.erase(rewrites.begin());
}

void describe(const Series& series, SeriesRow& row) {
  row.plugin = series.plugin();
  row.tag = series.tag();
  row.chart = series.chart() == series.tag() ? "" : series.chart();
  row.display_name = series.display_name();
  row.description = series.description();
  row.plugin_content = series.plugin_content();
  const auto contents = series.plugin_contents();
  row.contents.assign(contents.begin(), contents.end());
  row.holds_scalars = series.holds_scalars();
  row.goes_by_order = series.goes_by_order();
  row.restarts.clear();
  for (const Restart& each : series.restarts())
    row.restarts.push_back({each.step, each.wall_time, each.first, each.count});
  row.is_removed = false;
}

// Chooses the slot for a list's new end, so that no point that it counts now is overwritten. Returns the first position
// that must be sent.
std::uint64_t make_room(List& list, std::uint64_t shared) {
  const auto next_slot = [](std::uint8_t slot) { return static_cast<std::uint8_t>((slot + 1) % 3); };
  if (list.split == 0) {
    list.head_slot = std::exchange(list.tail_slot, next_slot(list.tail_slot));
    list.split = shared;
    return shared;
  }
  if (shared < list.split) {
    list.tail_slot = static_cast<std::uint8_t>(3 - list.head_slot - list.tail_slot);  // The third.
    list.split = shared;
    return shared;
  }
  // The head's slot is free from the split on, so the list becomes one piece again.
  list.tail_slot = list.head_slot;
  return std::exchange(list.split, 0);
}

class ListSender {
 public:
  ListSender(const Series& series, const LoggedLists& logged, SeriesRow& row, std::uint64_t revision, Batch& batch)
      : series_(&series), logged_(&logged), row_(&row), revision_(revision), batch_(&batch) {}

  // The database has its first `shared` points.
  void send(std::uint32_t list, std::uint64_t shared) {
    List& stored = row_->lists[list];
    const bool only_grows = shared == stored.count;
    const auto first_sent = only_grows ? shared : make_room(stored, shared);
    if (!only_grows) stored = {.split = stored.split, .head_slot = stored.head_slot, .tail_slot = stored.tail_slot};
    const auto slot = stored.tail_slot;
    ListSummary summary(stored);
    const bool has_tensors = !series_->holds_scalars() && list < kFirstFileList;
    const auto take = [&](const ListedPoint& point, const Point& logged) {
      summary.add(point);
      if (has_tensors && point.position >= shared) send_tensor(point, logged);
      if (point.position >= first_sent)
        batch_->add(PointRow{row_->job_id, row_->series_id, list, slot, point, revision_});
    };
    logged_->for_each(list, stored.count, logged_->count_of(list), take);
    stored = std::move(summary).finish();
  }

 private:
  void send_tensor(const ListedPoint& point, const Point& logged) {
    TensorRow tensor{.job_id = row_->job_id,
                     .series_id = row_->series_id,
                     .step = point.step,
                     .item = point.item,
                     .revision = revision_};
    try {
      Tensor loaded = series_->load(logged);
      tensor.dtype = loaded.dtype;
      tensor.shape = std::move(loaded.shape);
      tensor.bytes = std::move(loaded.bytes);
      tensor.strings = std::move(loaded.strings);
    } catch (const OutOfReach&) {
      throw;
    } catch (const std::runtime_error& error) {
      tensor.fault = error.what();
    }
    auto size = tensor.bytes.size();
    for (const std::string& each : tensor.strings) size += sizeof(std::string) + each.size();
    row_->largest_tensor = std::max<std::uint64_t>(row_->largest_tensor, size);
    batch_->add(tensor);
  }

  const Series* series_;
  const LoggedLists* logged_;
  SeriesRow* row_;
  std::uint64_t revision_;
  Batch* batch_;
};

}  // namespace

void send_series(const Series& series, PushedSeries& pushed, std::uint64_t revision, Batch& batch) {
  if (pushed.version == series.version()) return;
  SeriesRow& row = pushed.row;
  const auto before = as_binary(row);
  const bool only_grows = pushed.epoch == series.epoch();
  const bool was_in_order = only_grows && row.lists.size() == kFirstFileList;
  const LoggedLists logged(series, row.series_id, was_in_order ? row.lists[kMainList].count : 0);

  std::vector<std::uint64_t> shared(logged.size());
  for (std::uint32_t list = 0; list < std::min<std::size_t>(logged.size(), row.lists.size()); ++list) {
    const List& stored = row.lists[list];
    shared[list] =
        only_grows && stored.count <= logged.count_of(list) ? stored.count : logged.count_shared(list, stored);
  }
  if (row.lists.empty() || shared[kMainList] < row.lists[kMainList].count)
    note_rewrite(row.rewrites, {.revision = revision, .first = shared[kMainList]});

  row.lists.resize(logged.size());
  ListSender sender(series, logged, row, revision, batch);
  for (std::uint32_t list = 0; list < logged.size(); ++list) sender.send(list, shared[list]);
  describe(series, row);
  pushed.version = series.version();
  pushed.epoch = series.epoch();
  if (as_binary(row) == before) return;
  row.revision = revision;
  batch.add(row);
}

}  // namespace runboard::clickhouse
