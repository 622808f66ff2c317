#include "push/series_sender.h"

#include <algorithm>
#include <utility>

#include "push/list_summary.h"
#include "range_query.h"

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

bool SeriesSender::send(const LoggedAttempt& attempt, const Series& series, PushedSeries& pushed) const {
  if (pushed.version == series.version()) return false;
  SeriesRow& row = pushed.row;
  const auto before = as_binary(row);
  const bool only_grows = pushed.epoch == series.epoch();
  const bool was_in_order = only_grows && row.lists.size() == kFirstFileList;
  send_lists(PointLists(*job_, series, row.series_id, was_in_order ? row.lists[kMainList].count : 0), only_grows, row);
  describe(attempt, series, row);
  pushed.version = series.version();
  pushed.epoch = series.epoch();
  if (as_binary(row) == before) return false;
  row.revision = revision_;
  return true;
}

void SeriesSender::send_lists(const PointLists& lists, bool only_grows, SeriesRow& row) const {
  const auto& counts = lists.counts();
  const bool is_new = row.lists.empty();
  row.lists.resize(counts.size());
  for (std::uint32_t list = 0; list < counts.size(); ++list) {
    const auto add_points = [&](Hash& hash, std::uint64_t first, std::uint64_t end) {
      lists.for_each(list, first, end,
                     [&](const ListedPoint& point, const Point& /*logged*/) { add_to_checksum(hash, point); });
    };
    const List& stored = row.lists[list];
    const auto shared =
        only_grows && stored.count <= counts[list] ? stored.count : count_shared(stored, counts[list], add_points);
    if (list == kMainList && (is_new || shared < stored.count))
      note_rewrite(row.rewrites, {.revision = revision_, .first = shared});
    send_list(lists, list, shared, row);
  }
}

// The database has the list's first `shared` points.
void SeriesSender::send_list(const PointLists& lists, std::uint32_t list, std::uint64_t shared, SeriesRow& row) const {
  List& stored = row.lists[list];
  const bool only_grows = shared == stored.count;
  const auto first_sent = only_grows ? shared : make_room(stored, shared);
  if (!only_grows) stored = {.split = stored.split, .head_slot = stored.head_slot, .tail_slot = stored.tail_slot};
  const auto slot = stored.tail_slot;
  ListSummary summary(stored);
  const bool has_tensors = !lists.series().holds_scalars() && list < kFirstFileList;
  lists.for_each(list, stored.count, lists.counts()[list], [&](const ListedPoint& point, const Point& logged) {
    summary.add(point);
    if (has_tensors && point.position >= shared) send_tensor(lists.series(), point, logged, row);
    if (point.position >= first_sent) batch_->add(PointRow{row.job_id, row.series_id, list, slot, point, revision_});
  });
  stored = std::move(summary).finish();
}

void SeriesSender::send_tensor(const Series& series, const ListedPoint& point, const Point& logged,
                               SeriesRow& row) const {
  const auto lost = job_->lost_tensors->find(point.item);
  const bool is_lost = lost != job_->lost_tensors->end();
  // A lost tensor is sent again only if its file now belongs to another attempt.
  if (is_lost && lost->second == row.series_id) return;
  TensorRow tensor = is_lost ? tensor_in_database(row.job_id, lost->second, logged) : tensor_in_logs(series, logged);
  tensor.job_id = row.job_id;
  tensor.series_id = row.series_id;
  tensor.step = point.step;
  tensor.item = point.item;
  tensor.revision = revision_;
  auto size = tensor.bytes.size();
  for (const std::string& each : tensor.strings) size += sizeof(std::string) + each.size();
  row.largest_tensor = std::max<std::uint64_t>(row.largest_tensor, size);
  batch_->add(tensor);
}

TensorRow SeriesSender::tensor_in_logs(const Series& series, const Point& logged) const {
  Tensor loaded;
  try {
    loaded = series.load(logged);
  } catch (const OutOfReach&) {
    throw;
  } catch (const std::runtime_error& error) {
    return {.fault = error.what()};
  }
  for (std::string& each : loaded.strings) table_.mask_credentials(series, each);
  return {.dtype = loaded.dtype,
          .shape = std::move(loaded.shape),
          .bytes = std::move(loaded.bytes),
          .strings = std::move(loaded.strings)};
}

TensorRow SeriesSender::tensor_in_database(std::uint64_t job_id, std::uint64_t series_id, const Point& lost) const {
  auto rows = database_->select_where<TensorRow>(
      "job_id IN (" + std::to_string(job_id) + ") AND series_id IN (" + std::to_string(series_id) +
      ") AND step = " + std::to_string(lost.step) + " AND item = " + std::to_string(lost.item));
  check_count(rows.size(), 1);
  return std::move(rows.front());
}

void SeriesSender::describe(const LoggedAttempt& attempt, const Series& series, SeriesRow& row) const {
  row.plugin = series.plugin();
  row.tag = series.tag();
  row.chart = series.chart() == series.tag() ? "" : series.chart();
  row.display_name = series.display_name();
  row.description = series.description();
  row.plugin_content = series.plugin_content();
  table_.mask_credentials(series, row.plugin_content);
  row.holds_scalars = series.holds_scalars();
  row.goes_by_order = series.goes_by_order();
  row.is_removed = false;

  row.restarts.clear();
  for (const Restart& each : series.restarts())
    row.restarts.push_back({each.step, each.wall_time, each.first, each.count});
  row.parts.clear();
  bool has_lost_file = false;
  for (const SeriesFile& part : series.files()) {
    const LoggedFile& file = attempt.files.at(part.file);
    row.parts.push_back({file.facts.id, part.count, part.precedence, part.fingerprint});
    has_lost_file = has_lost_file || file.is_lost;
  }

  // Each file may have given the tag other metadata, as with hyperparameters. Only the row knows what a lost one gave.
  if (!has_lost_file) row.contents.clear();
  for (const std::string_view logged : series.plugin_contents()) {
    std::string content(logged);
    table_.mask_credentials(series, content);
    if (!has_lost_file || std::ranges::count(row.contents, content) == 0) row.contents.push_back(std::move(content));
  }
}

}  // namespace runboard::clickhouse
