#include <algorithm>
#include <map>
#include <span>
#include <string>

#include "encoding.h"
#include "line.h"
#include "runboard/crc32c.h"
#include "runboard/scalar_chart.h"
#include "runboard/scalar_routes.h"

namespace runboard::scalar_chart {
namespace {

constexpr std::size_t kMaxListedRestarts = 200;  // For each series: the latest ones.
constexpr std::size_t kMostRowsInBucket = 8;

// What the page holds of a line: the series' version, and a checksum of the rows that an append would leave alone.
// The server keeps nothing about a page, and still never lets it keep a stale row.
struct Cursor {
  static Cursor of(const Placed& placed, std::span<const Row> rows) {
    const auto settled = rows.size() - std::min(rows.size(), kMostRowsInBucket);
    return {.version = placed.version(), .rows = settled, .checksum = checksum_of(rows.first(settled))};
  }

  static std::optional<Cursor> parse(std::string_view text) {
    std::vector<std::uint64_t> numbers;
    for (const auto part : split(text, '.')) {
      const auto number = parse_number<std::uint64_t>(part);
      if (!number) return std::nullopt;
      numbers.push_back(*number);
    }
    if (numbers.size() != 3) return std::nullopt;
    return Cursor{.version = numbers[0], .rows = numbers[1], .checksum = numbers[2]};
  }

  static std::uint64_t checksum_of(std::span<const Row> rows) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): a Row has no padding.
    return crc32c({reinterpret_cast<const char*>(rows.data()), rows.size_bytes()});
  }

  [[nodiscard]] std::string text() const {
    return std::to_string(version) + '.' + std::to_string(rows) + '.' + std::to_string(checksum);
  }

  [[nodiscard]] std::size_t rows_still_valid(std::span<const Row> now) const {
    return rows <= now.size() && checksum_of(now.first(rows)) == checksum ? rows : 0;
  }

  std::uint64_t version = 0;
  std::uint64_t rows = 0;
  std::uint64_t checksum = 0;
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

  void write(Json& header, Placed placed, const Cursor& held) {
    const Series& series = placed.series();
    header.field("run", series.run_id());
    if (held.version == placed.version()) {
      header.field("cursor", held.text()).field("unchanged", true);
      return;
    }
    const auto rows = current_line(placed, view_);
    const auto keep = held.rows_still_valid(rows);
    header.field("cursor", Cursor::of(placed, rows).text()).field("count", series.size());
    header.field("origin", placed.origin()).field("keep", keep);
    write_line(header, std::span(rows).subspan(keep), view_.smoothing > 0);

    const auto restarts = series.restarts();
    header.field("restart_count", restarts.size()).key("restarts").array([&] {
      for (const Restart& restart : restarts.last(std::min(restarts.size(), kMaxListedRestarts))) {
        header.object([&] { write_restart(header, placed, restart); });
      }
    });
  }

  [[nodiscard]] const std::string& lines() const { return lines_; }

 private:
  void write_restart(Json& header, Placed& placed, const Restart& restart) {
    header.field("step", std::to_string(restart.step)).field("wall_time", restart.wall_time);
    header.field("superseded", restart.count).field("repeats", restart.repeats);
    if (view_.axis == Axis::kTag)
      header.field("x", placed.x_of({.step = restart.step, .wall_time = 0, .value = 0, .item = 0}, 0));
    write_line(header, with_superseded_ ? superseded_line(placed, restart, view_) : std::vector<Row>(), false);
  }

  void write_line(Json& header, std::span<const Row> rows, bool with_smoothed) {
    header.field("rows", rows.size()).field("wide", append_line(lines_, rows, with_smoothed));
    if (view_.sends_x()) append_x(lines_, rows);
  }

  ChartView view_;
  bool with_superseded_;
  std::string lines_;
};

}  // namespace

void answer_lines(Exchange& exchange, const Snapshot& snapshot) {
  const Request& request = exchange.request();
  const auto tag = request.required("tag");
  const auto runs = requested_runs(request);
  const auto view = ChartView::of(request);
  auto cursors = parse_cursors(request.param("cursors").value_or(""));
  ChartWriter writer(view, request.param("superseded") == "1");

  Json header;
  header.object([&] {
    header.key("series").array([&] {
      for (const Series& series : snapshot.series({.plugin = kScalarType, .tag = tag})) {
        if (!runs.contains(series.run_id())) continue;
        // The page gives up on a chart as soon as the user scrolls or zooms on.
        exchange.throw_if_cancelled();
        header.object([&] { writer.write(header, Placed(snapshot, series, view), cursors[series.run_id()]); });
      }
    });
  });
  exchange.respond({"application/octet-stream", frame_chart(header.text(), writer.lines())});
}

}  // namespace runboard::scalar_chart
