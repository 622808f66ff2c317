#include <algorithm>
#include <map>
#include <span>
#include <string>

#include "encoding.h"
#include "line.h"
#include "runboard/detail/crc32c.h"
#include "runboard/scalar_chart.h"
#include "runboard/scalar_routes.h"

namespace runboard::scalar_chart {
namespace {

constexpr std::size_t kMaxListedRestarts = 200;  // For each series: the latest. The others join its spread.
constexpr std::size_t kMostRowsInBin = 8;

// The rows of a line that an append would leave alone, by their checksum.
struct SettledRows {
  static SettledRows of(std::span<const Row> rows) {
    const auto settled = rows.size() - std::min(rows.size(), kMostRowsInBin);
    return {.count = settled, .checksum = checksum_of(rows.first(settled))};
  }

  static std::uint64_t checksum_of(std::span<const Row> rows) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): a Row has no padding.
    return crc32c({reinterpret_cast<const char*>(rows.data()), rows.size_bytes()});
  }

  [[nodiscard]] std::size_t still_valid_in(std::span<const Row> now) const {
    return count <= now.size() && checksum_of(now.first(count)) == checksum ? count : 0;
  }

  std::uint64_t count = 0;
  std::uint64_t checksum = 0;
};

// What the page holds of a series. The server keeps nothing about a page, and still never lets it keep a stale row.
struct Cursor {
  static std::optional<Cursor> parse(std::string_view text) {
    std::vector<std::uint64_t> numbers;
    for (const auto part : split(text, '.')) {
      const auto number = parse_number<std::uint64_t>(part);
      if (!number) return std::nullopt;
      numbers.push_back(*number);
    }
    if (numbers.size() != 3 && numbers.size() != 5) return std::nullopt;
    numbers.resize(5);
    return Cursor{.version = numbers[0], .line = {numbers[1], numbers[2]}, .spread = {numbers[3], numbers[4]}};
  }

  [[nodiscard]] std::string text() const {
    const auto text_of = [](const SettledRows& rows) {
      return '.' + std::to_string(rows.count) + '.' + std::to_string(rows.checksum);
    };
    return std::to_string(version) + text_of(line) + (spread.count > 0 ? text_of(spread) : "");
  }

  std::uint64_t version = 0;
  SettledRows line;
  SettledRows spread;
};

std::map<std::uint64_t, Cursor> parse_cursors(std::string_view text) {
  std::map<std::uint64_t, Cursor> cursors;
  for (const auto entry : split(text, ',')) {
    const auto colon = std::min(entry.find(':'), entry.size() - 1);
    const auto run = parse_number<std::uint64_t>(entry.substr(0, colon));
    const auto cursor = Cursor::parse(entry.substr(colon + 1));
    if (!run || !cursor) throw BadRequest(in_quotes(entry) + " is not RUN:CURSOR");
    cursors[*run] = *cursor;
  }
  return cursors;
}

// Writes the header's entry and the lines of one series after another.
class ChartWriter {
 public:
  ChartWriter(ChartView view, bool with_superseded) : view_(view), with_superseded_(with_superseded) {}

  void write(Json& header, SeriesOnAxis plotted, const Cursor& held) {
    const Series& series = plotted.series();
    header.field("run", series.run_id());
    if (held.version == plotted.version()) {
      header.field("cursor", held.text()).field("unchanged", true);
      return;
    }
    const auto rows = current_line(plotted, view_);
    const auto keep = held.line.still_valid_in(rows);
    header.field("count", series.size()).field("origin", plotted.origin()).field("keep", keep);
    if (series.total_count() > series.size()) header.field("total", series.total_count());
    write_line(header, lines_, std::span(rows).subspan(keep), view_.smoothing > 0);
    if (series.goes_by_order()) header.field("by_order", true);

    const OtherPoints others(plotted, view_, rows);
    const auto restarts = series.restarts().last(std::min(series.restarts().size(), kMaxListedRestarts));
    header.field("restart_count", series.restarts().size()).key("restarts").array([&] {
      for (const Restart& restart : restarts) header.object([&] { write_restart(header, plotted, others, restart); });
    });

    const auto unlisted = with_superseded_ && !restarts.empty() ? restarts.front().first : 0;
    const auto spread = others.spread(unlisted);
    if (series.repeated_count() + unlisted > 0) {
      const auto kept = held.spread.still_valid_in(spread);
      header.key("spread").object([&] {
        header.field("count", series.repeated_count()).field("bucket", others.bin_width()).field("keep", kept);
        write_line(header, extras_, std::span(spread).subspan(kept), false);
      });
    }
    header.field("cursor", Cursor{plotted.version(), SettledRows::of(rows), SettledRows::of(spread)}.text());
  }

  [[nodiscard]] std::string body() && { return std::move(lines_) + extras_; }

 private:
  void write_restart(Json& header, SeriesOnAxis& plotted, const OtherPoints& others, const Restart& restart) {
    header.field("step", std::to_string(restart.step)).field("wall_time", restart.wall_time);
    header.field("superseded", restart.count).field("repeats", restart.repeats);
    if (view_.axis == Axis::kTag)
      header.field("x", plotted.x_of({.step = restart.step, .wall_time = 0, .value = 0, .item = 0}, 0));
    const auto rows = with_superseded_ ? others.abandoned_line(restart) : std::vector<Row>();
    write_line(header, lines_, rows, false);
    if (view_.smoothing > 0) append_smoothed(extras_, rows);
  }

  void write_line(Json& header, std::string& bytes, std::span<const Row> rows, bool with_smoothed) const {
    header.field("rows", rows.size()).field("wide", append_line(bytes, rows, with_smoothed));
    if (view_.sends_x()) append_x(bytes, rows);
  }

  ChartView view_;
  bool with_superseded_;
  std::string lines_;
  std::string extras_;  // They follow the lines of all series.
};

}  // namespace

void answer_lines(Exchange& exchange, const Snapshot& snapshot) {
  const Request& request = exchange.request();
  const auto tag = request.required("tag");
  const auto runs = requested_runs(request);
  const auto view = ChartView::of(request);
  auto cursors = parse_cursors(request.param("cursors").value_or(""));
  ChartWriter writer(view, request.param("superseded") == "1");

  const auto needed_of = [&](const Series& series) {
    return cursors[series.run_id()].version == series.version() ? std::nullopt : selection_of_line(series, view);
  };
  Json header;
  const auto write = [&](const Series& series) {
    // The page gives up on a chart as soon as the user scrolls or zooms on.
    exchange.throw_if_cancelled();
    header.object([&] { writer.write(header, SeriesOnAxis(snapshot, series, view), cursors[series.run_id()]); });
  };
  header.object([&] {
    header.key("series").array(
        [&] { snapshot.for_each_prefetched(series_among(snapshot, tag, runs), view.width, needed_of, write); });
  });
  exchange.respond({"application/octet-stream", frame_chart(header.text(), std::move(writer).body())});
}

}  // namespace runboard::scalar_chart
