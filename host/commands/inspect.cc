#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/base/limits.h"
#include "host/base/log.h"
#include "host/base/startup_error.h"
#include "host/commands/commands.h"
#include "host/commands/runtime.h"
#include "host/ingest/event_file.h"
#include "host/modules/on_demand_reads.h"
#include "runboard/detail/format.h"

namespace runboard::host {
namespace {

constexpr std::size_t kListedRestarts = 5;

using Row = std::array<std::string, 7>;

std::string date_of(double wall_time) {
  if (!(wall_time >= 0 && wall_time < kMaxWallTime)) return fmt::format("{}", wall_time);
  return fmt::format("{:%F %T} UTC", fmt::gmtime(static_cast<std::time_t>(wall_time)));
}

std::string restarts_of(const StoredSeries& series) {
  const runboard_history history = series.shown_history();
  std::vector<std::string> steps;
  for (const runboard_restart& restart : std::span(history.restarts, history.restart_count))
    steps.push_back(std::to_string(restart.step));
  if (steps.empty()) return "";
  if (steps.size() > kListedRestarts) {
    steps.resize(kListedRestarts);
    steps.emplace_back("...");
  }
  return fmt::format("{}, by going back to step {}", series.census().superseded_count, fmt::join(steps, ", "));
}

std::int64_t step_at(const StoredSeries& series, std::uint64_t index) {
  if (series.on_demand() == nullptr) return series.history().main_line.at(index).step;
  std::int64_t step = 0;
  const auto take = [&](const runboard_point* points, std::size_t /*count*/, std::int32_t /*role*/) {
    step = points->step;
    return RUNBOARD_OK;
  };
  std::ignore =
      read_on_demand(series, {.points = RUNBOARD_CURRENT, .first = index, .count = 1, .bucket_steps = 0}, take);
  return step;
}

Row row_of(const StoredSeries& series) {
  const auto count = series.shown_history().current_count;
  const auto repeats = series.census().repeated_count;
  return {detail::printable(series.metadata().plugin),
          detail::printable(series.metadata().tag),
          std::to_string(count),
          count == 0 ? "" : std::to_string(step_at(series, 0)),
          count == 0 ? "" : std::to_string(step_at(series, count - 1)),
          repeats == 0 ? "" : std::to_string(repeats),
          restarts_of(series)};
}

void print_table(const std::vector<Row>& rows) {
  std::array<std::size_t, std::tuple_size_v<Row>> widths{};
  for (const Row& row : rows) {
    std::ranges::transform(row, widths, widths.begin(),
                           [](const auto& cell, auto width) { return std::max(cell.size(), width); });
  }
  for (const auto& [plugin, tag, count, first, last, repeats, restarts] : rows) {
    const auto line =
        fmt::format("  {:{}}  {:{}}  {:>{}}  {:>{}}  {:>{}}  {:>{}}  {}", plugin, widths[0], tag, widths[1], count,
                    widths[2], first, widths[3], last, widths[4], repeats, widths[5], restarts);
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

void print_attempt(const StoredAttempt& attempt, const std::string& title, const std::string& only_tag) {
  if (std::isfinite(attempt.start_time))
    fmt::print("  {}written from {} to {}\n", title, date_of(attempt.start_time), date_of(attempt.last_time));
  std::vector<Row> rows{{"PLUGIN", "TAG", "STEPS", "FIRST STEP", "LAST STEP", "REPEATS", "ABANDONED"}};
  for (const ListedSeries& series : attempt.series) {
    if (only_tag.empty() || series->metadata().tag == only_tag) rows.push_back(row_of(*series));
  }
  if (rows.size() > 1) {
    print_table(rows);
  } else {
    fmt::print("  {}\n", only_tag.empty() ? "no tags" : "no such tag");
  }
}

void print_run(const StoredRun& run, const std::string& only_tag) {
  fmt::print("{}\n",
             detail::printable(run.directory.empty() ? run.name : fmt::format("{}  ({})", run.name, run.directory)));
  const auto count = run.attempts.size();
  for (std::size_t index = 0; index < count; ++index) {
    const auto title = count > 1 ? fmt::format("attempt {} of {}, ", index + 1, count) : "";
    print_attempt(*run.attempts[index].stored, title, only_tag);
  }
  if (run.damage_count == 0) fmt::print("  no damage\n");
  for (const DamagedStretch& stretch : run.damage) {
    fmt::print("  damage: {} bytes at offset {} of {}: {}\n", stretch.length, stretch.offset,
               detail::printable(stretch.file), detail::printable(stretch.reason));
  }
  if (run.damage_count > run.damage.size())
    fmt::print("  damage: {} more stretches\n", run.damage_count - run.damage.size());
  fmt::print("\n");
}

StoredRun read_event_file(Runtime& runtime, const std::string& name) {
  const Path path = runtime.remote_files().path(name);
  if (path.remote() != nullptr) {
    runtime.mount(path.parent().text());
    runtime.remote_files().refresh(path.parent().text(), {});
    std::ignore = runtime.remote_files().latest(path.parent().text());  // Throws if that failed.
  }
  EventFile file({.path = path});
  FileRef contents;
  for (bool is_at_end = false; !is_at_end;) {
    auto reading = file.read(64 * kMiB);
    is_at_end = reading.is_at_end;
    if (reading.contents) contents = std::move(reading.contents);
  }
  return assemble_run(name, "", {&contents, 1}, nullptr).run;
}

}  // namespace

void inspect(const Options& options, Registry& plugins, std::span<const Setting> settings) {
  Runtime runtime(options, plugins);
  runtime.start(settings);
  const auto tag = options.flags.text("tag");
  if (const auto file = options.flags.text("event_file"); !file.empty())
    return print_run(read_event_file(runtime, file), tag);

  runtime.require_runs();
  runtime.load_once();
  const auto snapshot = runtime.services().store->snapshot();
  for (const StoredRun* run : snapshot->runs.all()) print_run(*run, tag);
  if (snapshot->is_incomplete()) throw StartupError(ExitCode::kUnusableFlags, "some logs could not be read");
  if (snapshot->runs.empty()) fmt::print("There are no runs in {}.\n", detail::printable(runtime.location()));
}

}  // namespace runboard::host
