#include "push/lost_files.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <iterator>
#include <map>
#include <memory>
#include <set>
#include <utility>

namespace runboard::clickhouse {
namespace {

std::int32_t best_precedence(const LoggedJob& logged, const std::vector<LostFile>& lost) {
  std::int32_t best = INT32_MAX;
  for (const LostFile& file : lost) best = std::min(best, file.precedence);
  for (const LoggedAttempt& attempt : logged.attempts) {
    for (const LoggedFile& file : attempt.files) best = std::min(best, file.precedence);
  }
  return best;
}

// Where the logs have the beginning of a file, what is lost is its end, with the later Starts.
void leave_out_logged_beginnings(const LoggedJob& logged, std::vector<LostFile>& lost) {
  for (const LoggedAttempt& attempt : logged.attempts) {
    for (const LoggedFile& beginning : attempt.files) {
      const auto file = std::ranges::find(lost, beginning.facts.id, [](const LostFile& each) { return each.facts.id; });
      if (file == lost.end()) continue;
      file->is_whole = false;
      auto& starts = file->facts.starts;
      starts.erase(starts.begin(), starts.begin() + std::min(std::ssize(starts), std::ssize(beginning.facts.starts)));
    }
  }
}

// Of a file of the best format. The job's row lacks its facts if the push that brought its points was ended.
bool has_times(const LostFile& file) {
  if (std::isfinite(file.facts.opened)) return true;
  const Remainder& any = file.remainders.front();
  return std::isfinite(any.stored.series->row.lists[any.list].landmarks.front().wall_time);
}

// A launch that died before its first point has still abandoned those after its Start.
void add_files_without_points(const LoggedJob& logged, const PushedJob& pushed, std::vector<LostFile>& lost) {
  auto files = pushed.row.files;
  const auto leave_out = [&](std::uint64_t id) {
    std::erase_if(files, [id](const FileTuple& file) { return file.id == id; });
  };
  std::erase_if(files, [](const FileTuple& file) { return file.starts.empty(); });
  for (const auto id : logged.file_ids()) leave_out(id);
  if (files.empty()) return;
  for (const auto& [id, series] : pushed.series) {
    for (const FilePart& part : series.row.parts) leave_out(part.file_id);
  }
  for (FileTuple& file : files)
    lost.push_back({.facts = std::move(file), .precedence = 0, .attempt = 1, .placement = RUNBOARD_BY_ITS_POINTS});
}

// The attempts of which the logs have nothing, not even a copy in another format.
std::set<std::uint32_t> wholly_lost_attempts(const PushedJob& pushed, const std::vector<LostFile>& lost) {
  std::map<std::uint32_t, std::uint64_t> points_not_lost;
  for (const auto& [id, series] : pushed.series) {
    if (!series.row.is_removed) points_not_lost[series.row.attempt] += series.row.total_count();
  }
  std::set<std::uint32_t> attempts;
  for (const LostFile& file : lost) {
    for (const Remainder& remainder : file.remainders) {
      if (remainder.has_copies || file.placement == RUNBOARD_BY_ITS_POINTS) continue;
      points_not_lost[file.attempt] -= remainder.points.empty() ? remainder.count : remainder.points.size();
    }
    if (points_not_lost[file.attempt] == 0) attempts.insert(file.attempt);
  }
  return attempts;
}

// Owns what the host's structs point to.
class PlainFiles {
 public:
  explicit PlainFiles(LostTensors tensors) : tensors_(std::move(tensors)) {}

  void add(LostFile& file) {
    auto& starts = starts_.emplace_back();
    for (const StartTuple& start : file.facts.starts) starts.push_back({start.step, start.wall_time});
    auto& series = series_.emplace_back();
    const SeriesRow* last = nullptr;
    for (Remainder& remainder : file.remainders) {
      // A file whose end was lost before has two parts in a series.
      const SeriesRow& row = remainder.stored.series->row;
      if (&row != last) {
        series.push_back(series_of(row, remainder.part));
        points_.emplace_back();
        last = &row;
      }
      add_points(row, std::exchange(remainder.points, {}));
      series.back().points = points_.back().data();
      series.back().count = points_.back().size();
    }
    const runboard_log_file facts{.path = str(file.facts.name),
                                  .node = str(file.facts.node),
                                  .opened = file.facts.opened,
                                  .closed = file.facts.closed,
                                  .starts = starts.data(),
                                  .start_count = starts.size(),
                                  .lost_id = file.facts.id,
                                  .precedence = file.precedence};
    files_.push_back({facts, series.data(), series.size(), file.placement, file.attempt});
  }

  [[nodiscard]] const std::vector<runboard_lost_file>& files() const { return files_; }
  [[nodiscard]] LostTensors take_tensors() { return std::move(tensors_); }

 private:
  static runboard_lost_series series_of(const SeriesRow& row, const FilePart& part) {
    return {.plugin = str(row.plugin),
            .tag = str(row.tag),
            .plugin_content = str(row.plugin_content),
            .display_name = str(row.display_name),
            .description = str(row.description),
            .chart = str(row.chart),
            .points = nullptr,
            .count = 0,
            .kind = row.holds_scalars ? RUNBOARD_SCALARS : RUNBOARD_TENSORS,
            .fingerprint = part.fingerprint};
  }

  void add_points(const SeriesRow& row, const std::vector<ListedPoint>& points) {
    for (const ListedPoint& point : points) {
      points_.back().push_back(point.point());
      if (!row.holds_scalars) tensors_[point.item] = row.series_id;
    }
  }

  LostTensors tensors_;
  std::vector<runboard_lost_file> files_;
  std::deque<std::vector<runboard_start>> starts_;
  std::deque<std::vector<runboard_lost_series>> series_;
  std::deque<std::vector<Point>> points_;
};

}  // namespace

std::vector<LostFile> lost_files_of(const LoggedJob& logged, const PushedJob& pushed,
                                    std::vector<Remainder> remainders) {
  // Files without times that have one name have one id, so the attempt is part of the key.
  std::map<std::pair<std::uint32_t, std::uint64_t>, std::vector<Remainder>> by_file;
  for (Remainder& each : remainders)
    by_file[{each.stored.series->row.attempt, each.part.file_id}].push_back(std::move(each));
  std::vector<LostFile> files;
  for (auto& [key, own] : by_file) {
    const auto& [attempt, id] = key;
    const auto stored = std::ranges::find(pushed.row.files, id, &FileTuple::id);
    files.push_back({.facts = stored != pushed.row.files.end() ? *stored : FileTuple{.id = id},
                     .precedence = own.front().part.precedence,
                     .attempt = attempt,
                     .remainders = std::move(own)});
  }
  leave_out_logged_beginnings(logged, files);
  const auto best = best_precedence(logged, files);
  for (LostFile& file : files) {
    if (file.precedence == best && has_times(file)) file.placement = RUNBOARD_BY_ITS_POINTS;
  }
  const auto wholly_lost = wholly_lost_attempts(pushed, files);
  for (LostFile& file : files) {
    if (wholly_lost.contains(file.attempt)) file.placement = RUNBOARD_FORMS_ATTEMPT;
  }
  add_files_without_points(logged, pushed, files);
  return files;
}

LoggedJob with_lost_files(const Host& host, Database& database, const LoggedJob& logged, std::span<LostFile> files,
                          const LoggedJob* earlier) {
  auto tensors = (earlier != nullptr ? *earlier : logged).lost_tensors;
  PlainFiles plain(files.empty() ? LostTensors() : *tensors);
  for (LostFile& file : files) {
    fetch_points(file.remainders, database);
    plain.add(file);
  }
  if (!files.empty()) tensors = std::make_shared<const LostTensors>(plain.take_tensors());
  const runboard_snapshot* restored = nullptr;
  runboard_error error{};
  const auto status =
      host.table<runboard_log_files>(RUNBOARD_LOG_FILES_ID)
          .restore(logged.snapshot.handle(), str(logged.run().name), plain.files().data(), plain.files().size(),
                   earlier != nullptr ? earlier->snapshot.handle() : nullptr, &restored, &error);
  if (status != RUNBOARD_OK) throw OutOfReach(message_of(error));
  return logged.as_restored(host, restored, std::move(tensors));
}

}  // namespace runboard::clickhouse
