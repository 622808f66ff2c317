// The distributions dashboard: the percentiles of logged histograms, as bands over the steps.
#include <array>
#include <limits>
#include <set>

#include "runboard/detail/landmarks.h"
#include "runboard/histogram.h"
#include "runboard/series_folds.h"
#include "runboard/summary_tab.h"

namespace runboard::distributions {
namespace {

// The extremes, and where a normal distribution is 1.5, 1, 0.5 and 0 deviations from its mean.
constexpr std::array kBasisPoints{0, 668, 1587, 3085, 5000, 6915, 8413, 9332, 10000};
constexpr double kWhole = 10000;
constexpr std::uint32_t kMaxWidth = 8192;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

using Percentiles = std::array<double, kBasisPoints.size()>;

Percentiles percentiles_of(std::span<const Bin> bins) {
  Percentiles values{};
  std::ranges::transform(kBasisPoints, values.begin(), [&](int points) { return quantile(bins, points / kWhole); });
  return values;
}

struct Row {
  std::int64_t step;
  Percentiles values;  // NaN where the step's histogram is faulty.
};

// Every step of a series. Its histograms are read once.
struct Rows {
  void add(const Series& series, const Point& point) {
    Row row{.step = point.step, .values = {}};
    row.values.fill(std::numeric_limits<double>::quiet_NaN());
    try {
      const auto bins = load_filled_bins(series, point);
      if (bins.empty()) return;  // A histogram of no values has no percentiles, and is no NaN.
      row.values = percentiles_of(bins);
    } catch (const OutOfReach&) {
      throw;
    } catch (const std::runtime_error& error) {
      if (!fault) fault = error.what();
    }
    all.push_back(row);
  }

  // Those in a range of steps, and one more at each end.
  [[nodiscard]] std::span<const Row> between(double from, double to) const {
    const auto step_of = [](const Row& row) { return static_cast<double>(row.step); };
    const auto first = std::ranges::lower_bound(all, from, {}, step_of);
    const auto last = std::ranges::upper_bound(first, all.end(), to, {}, step_of);
    return {first == all.begin() ? first : first - 1, last == all.end() ? last : last + 1};
  }

  std::vector<Row> all;
  std::optional<std::string> fault;  // Of the first such step.
};

// Of each of `width` stretches, the rows where the median and the outer edges are at their extremes.
std::set<std::uint64_t> telling_rows(std::span<const Row> rows, std::uint32_t width) {
  std::set<std::uint64_t> kept;
  const auto stretch = (rows.size() / width) + 1;
  for (const std::size_t column : {std::size_t{0}, kBasisPoints.size() / 2, kBasisPoints.size() - 1}) {
    Landmarks landmarks;
    for (std::size_t at = 0; at < rows.size(); ++at) {
      landmarks.add(at, rows[at].values.at(column));
      if ((at + 1) % stretch == 0 || at + 1 == rows.size()) landmarks.drain([&](auto row) { kept.insert(row); });
    }
  }
  return kept;
}

class Distributions : public SummaryTab {
 public:
  static void describe(Description<Distributions>& plugin) {
    with_cards(plugin).name("distributions").version("1.0").tab("Distributions", 70).shows(kHistogramType);
    plugin.get("tags", &Distributions::tags).get("distributions", &Distributions::distributions);
    plugin.get("bands", &Distributions::bands);
  }

  explicit Distributions(Host host) : SummaryTab(host, kHistogramType) {}

 private:
  void distributions(Exchange& exchange) const {
    stream_series(exchange, [](Json& json, const Series& series, const Point& point) {
      const auto values = percentiles_of(load_bins(series, point));
      json.array([&] {
        json.value(point.wall_time).value(point.step).array([&] {
          for (std::size_t at = 0; at < values.size(); ++at) json.value(std::pair(kBasisPoints.at(at), values.at(at)));
        });
      });
    });
  }

  // [{"run", "fault", "rows": [[step, percentile...]]}], between the steps `from` and `to`.
  void bands(Exchange& exchange) {
    const Request& request = exchange.request();
    const auto width = request.number_between<std::uint32_t>("width", 1, kMaxWidth);
    const double from = request.number<double>("from").value_or(-kInfinity);
    const double to = request.number<double>("to").value_or(kInfinity);
    const auto snapshot = host().snapshot();
    rows_.drop_removed(snapshot);

    Json json;
    const auto write_rows = [&](const Rows& rows) {
      const auto shown = rows.between(from, to);
      json.field("fault", rows.fault).key("rows").array([&] {
        for (const auto at : telling_rows(shown, width)) {
          json.array([&] {
            json.value(std::to_string(shown[at].step));
            for (const double value : shown[at].values) json.value(value);
          });
        }
      });
    };
    const auto write_run = [&](const Series& series) {
      const auto add = [&](Rows& rows, const Point& point) {
        exchange.throw_if_cancelled();  // From a bucket, each step is a request.
        rows.add(series, point);
      };
      json.field("run", series.run());
      rows_.with(series, add, write_rows);
    };
    exchange.respond(json.array([&] {
      for (const Series& series : series_of_runs(snapshot, kHistogramType, request)) {
        json.object([&] { write_run(series); });
      }
    }));
  }

  SeriesFolds<Rows, Checkpoint::kKept> rows_;
};

}  // namespace
}  // namespace runboard::distributions

RUNBOARD_PLUGIN(runboard::distributions::Distributions)
