#include "push/series_sender.h"

#include <algorithm>
#include <utility>

#include "push/list_summary.h"

namespace runboard::clickhouse {
namespace {

constexpr std::size_t kMostRewrites = 8;

// Keeps the list short. Where two are merged, a reader only does more work again than it had to.
void note_rewrite(std::vector<Rewrite>& rewrites, const Rewrite& latest) {
  std::erase_if(rewrites, [&](const Rewrite& each) { return each.first >= latest.first; });
  rewrites.push_back(latest);
  if (rewrites.size() <= kMostRewrites) return;
  rewrites[1].first = rewrites[0].first;
  rewrites.erase(rewrites.begin());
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

}  // namespace

void SeriesSender::send(const Series& series, PushedSeries& pushed) const {
  if (pushed.version == series.version() && pushed.epoch != 0) return;
  SeriesRow& row = pushed.row;
  const auto before = as_binary(row);
  const bool only_grows = pushed.epoch == series.epoch();
  const bool was_in_order = only_grows && row.lists.size() == kFirstFileList;
  send_lists(LoggedLists(series, row.series_id, was_in_order ? row.lists[kMainList].count : 0), &series, only_grows,
             row);
  describe(series, row);
  pushed.version = series.version();
  pushed.epoch = series.epoch();
  store_if_changed(row, before);
}

void SeriesSender::send_merged(const Series& series, const LostPoints& lost, PushedSeries& pushed) const {
  if (pushed.version == series.version()) return;
  SeriesRow& row = pushed.row;
  const auto before = as_binary(row);
  send_lists(MergedLists(&series, row, lost), &series, false, row);
  // Each file may have given the tag other metadata, as with hyperparameters.
  auto lost_contents = row.contents;
  describe(series, row);
  std::erase_if(lost_contents, [&](const std::string& each) { return std::ranges::count(row.contents, each) != 0; });
  row.contents.insert(row.contents.begin(), lost_contents.begin(), lost_contents.end());
  pushed.version = series.version();
  pushed.epoch = 0;
  store_if_changed(row, before);
}

void SeriesSender::keep_only(const LostPoints& lost, PushedSeries& pushed) const {
  pushed = {.row = std::move(pushed.row)};
  SeriesRow& row = pushed.row;
  std::uint64_t lost_count = 0;
  for (const LostFile& file : lost) lost_count += file.points.size();
  if (lost_count == row.total_count()) return;
  const auto before = as_binary(row);
  send_lists(MergedLists(nullptr, row, lost), nullptr, false, row);
  store_if_changed(row, before);
}

void SeriesSender::remove(PushedSeries& pushed) const {
  pushed = {.row = std::move(pushed.row)};
  pushed.row.is_removed = true;
  pushed.row.revision = revision_;
  batch_->add(pushed.row);
}

void SeriesSender::send_lists(const PointLists& lists, const Series* series, bool only_grows, SeriesRow& row) const {
  const auto& counts = lists.counts();
  const bool is_new = row.lists.empty();
  row.lists.resize(counts.size());
  for (std::uint32_t list = 0; list < counts.size(); ++list) {
    const auto add_points = [&](Hash& hash, std::uint64_t first, std::uint64_t end) {
      lists.for_each(list, first, end,
                     [&](const ListedPoint& point, const Point* /*logged*/) { add_to_checksum(hash, point); });
    };
    const List& stored = row.lists[list];
    const auto shared =
        only_grows && stored.count <= counts[list] ? stored.count : count_shared(stored, counts[list], add_points);
    if (list == kMainList && (is_new || shared < stored.count))
      note_rewrite(row.rewrites, {.revision = revision_, .first = shared});
    send_list(lists, list, shared, series, row);
  }
  row.restarts = lists.restarts();
  row.formats.clear();
  for (const SeriesFile& file : lists.files()) {
    if (row.formats.empty() || row.formats.back().precedence != file.precedence)
      row.formats.push_back({.precedence = file.precedence});
    row.formats.back().count += file.count;
  }
}

// The database has the list's first `shared` points.
void SeriesSender::send_list(const PointLists& lists, std::uint32_t list, std::uint64_t shared, const Series* series,
                             SeriesRow& row) const {
  List& stored = row.lists[list];
  const bool only_grows = shared == stored.count;
  const auto first_sent = only_grows ? shared : make_room(stored, shared);
  if (!only_grows) stored = {.split = stored.split, .head_slot = stored.head_slot, .tail_slot = stored.tail_slot};
  const auto slot = stored.tail_slot;
  ListSummary summary(stored);
  const bool has_tensors = series != nullptr && !series->holds_scalars() && list < kFirstFileList;
  lists.for_each(list, stored.count, lists.counts()[list], [&](const ListedPoint& point, const Point* logged) {
    summary.add(point);
    if (has_tensors && logged != nullptr && point.position >= shared) send_tensor(*series, point, *logged, row);
    if (point.position >= first_sent) batch_->add(PointRow{row.job_id, row.series_id, list, slot, point, revision_});
  });
  stored = std::move(summary).finish();
}

void SeriesSender::send_tensor(const Series& series, const ListedPoint& point, const Point& logged,
                               SeriesRow& row) const {
  TensorRow tensor{
      .job_id = row.job_id, .series_id = row.series_id, .step = point.step, .item = point.item, .revision = revision_};
  try {
    Tensor loaded = series.load(logged);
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
  for (std::string& each : tensor.strings) {
    table_.mask_credentials(series, each);
    size += sizeof(std::string) + each.size();
  }
  row.largest_tensor = std::max<std::uint64_t>(row.largest_tensor, size);
  batch_->add(tensor);
}

void SeriesSender::describe(const Series& series, SeriesRow& row) const {
  row.plugin = series.plugin();
  row.tag = series.tag();
  row.chart = series.chart() == series.tag() ? "" : series.chart();
  row.display_name = series.display_name();
  row.description = series.description();
  row.plugin_content = series.plugin_content();
  const auto contents = series.plugin_contents();
  row.contents.assign(contents.begin(), contents.end());
  table_.mask_credentials(series, row.plugin_content);
  for (std::string& content : row.contents) table_.mask_credentials(series, content);
  row.holds_scalars = series.holds_scalars();
  row.goes_by_order = series.goes_by_order();
  row.is_removed = false;
}

void SeriesSender::store_if_changed(SeriesRow& row, const std::string& before) const {
  if (as_binary(row) == before) return;
  row.revision = revision_;
  batch_->add(row);
}

}  // namespace runboard::clickhouse
