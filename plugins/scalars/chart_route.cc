// The page's own route: one tag of many runs, at a chart's resolution, and only what the page does not have yet.
#include <algorithm>
#include <map>
#include <span>
#include <string>

#include "chart_encoding.h"
#include "chart_line.h"
#include "runboard/crc32c.h"
#include "runboard/id_ranges.h"
#include "scalars.h"

namespace runboard::scalars {
namespace {

constexpr std::uint32_t kMaxWidth = 8192;
constexpr std::size_t kMaxListedRestarts = 200;  // For each series: the latest ones.
constexpr std::size_t kMostRowsInBucket = 8;

// What the page holds of a line: the series' version, and a checksum of the rows that an append would leave alone.
// The server keeps nothing about a page, and still never lets it keep a stale row.
struct Cursor {
  static Cursor of(const Series& series, std::span<const Row> rows) {
    const auto settled = rows.size() - std::min(rows.size(), kMostRowsInBucket);
    return {.version = series.version(), .rows = settled, .checksum = checksum_of(rows.first(settled))};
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

Axis parse_axis(std::string_view name) {
  if (name == "step") return Axis::kStep;
  if (name == "relative") return Axis::kRelative;
  if (name == "wall") return Axis::kWall;
  throw BadRequest("the axis must be step, relative or wall, not " + in_quotes(name));
}

ChartView parse_view(const Request& request) {
  ChartView view{.axis = parse_axis(request.param("axis").value_or("step")),
                 .width = request.number<std::uint32_t>("width").value_or(0),
                 .smoothing = request.number<double>("smoothing").value_or(0)};
  if (view.width < 1 || view.width > kMaxWidth)
    throw BadRequest("the width must be from 1 to " + std::to_string(kMaxWidth));
  if (view.smoothing < 0 || view.smoothing >= 1) throw BadRequest("the smoothing must be at least 0 and less than 1");
  const auto from = request.number<double>("from");
  const auto to = request.number<double>("to");
  if (from.has_value() != to.has_value() || from > to)
    throw BadRequest(R"(a range needs both "from" and "to", in that order)");
  if (from && to) view.range = {.low = *from, .high = *to};
  return view;
}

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

  void write(Json& header, const Series& series, const Cursor& held) {
    header.field("run", series.run_id());
    if (held.version == series.version()) {
      header.field("cursor", held.text()).field("unchanged", true);
      return;
    }
    const auto rows = current_line(series, view_);
    const auto keep = held.rows_still_valid(rows);
    header.field("cursor", Cursor::of(series, rows).text()).field("count", series.size());
    header.field("origin", origin_of(series)).field("keep", keep);
    write_line(header, std::span(rows).subspan(keep), view_.smoothing > 0);

    const auto restarts = series.restarts();
    header.field("restart_count", restarts.size()).key("restarts").array([&] {
      for (const Restart& restart : restarts.last(std::min(restarts.size(), kMaxListedRestarts))) {
        header.object([&] { write_restart(header, series, restart); });
      }
    });
  }

  [[nodiscard]] const std::string& lines() const { return lines_; }

 private:
  void write_restart(Json& header, const Series& series, const Restart& restart) {
    header.field("step", std::to_string(restart.step)).field("wall_time", restart.wall_time);
    header.field("superseded", restart.count).field("repeats", restart.repeats);
    write_line(header, with_superseded_ ? superseded_line(series, restart, view_) : std::vector<Row>(), false);
  }

  void write_line(Json& header, std::span<const Row> rows, bool with_smoothed) {
    header.field("rows", rows.size()).field("wide", append_line(lines_, rows, with_smoothed));
  }

  ChartView view_;
  bool with_superseded_;
  std::string lines_;
};

}  // namespace

void Scalars::chart(Exchange& exchange) const {
  const Request& request = exchange.request();
  const auto tag = request.required("tag");
  const auto runs = IdRanges::parse(request.required("runs"));
  if (!runs) throw BadRequest("the runs must be ids and ranges of ids, such as 0-57,59");
  auto cursors = parse_cursors(request.param("cursors").value_or(""));
  ChartWriter writer(parse_view(request), request.param("superseded") == "1");

  const auto snapshot = host_.snapshot();
  Json header;
  header.object([&] {
    header.key("series").array([&] {
      for (const Series& series : snapshot.series({.plugin = kName, .tag = tag})) {
        if (!runs->contains(series.run_id())) continue;
        // The page gives up on a chart as soon as the user scrolls or zooms on.
        if (exchange.is_cancelled()) throw HttpError(503, "the request was cancelled");
        header.object([&] { writer.write(header, series, cursors[series.run_id()]); });
      }
    });
  });
  exchange.respond({"application/octet-stream", frame_chart(header.text(), writer.lines())});
}

}  // namespace runboard::scalars
