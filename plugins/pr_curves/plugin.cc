// The PR curves dashboard. A point has six rows, and a column for each of the thresholds from 0 to 1.
#include <array>
#include <cmath>
#include <set>
#include <span>

#include "runboard/shaped.h"
#include "runboard/summary_tab.h"

namespace runboard::pr_curves {
namespace {

constexpr const char* kName = "pr_curves";

enum Row : std::uint8_t { kTruePositives, kFalsePositives, kTrueNegatives, kFalseNegatives, kPrecision, kRecall };
constexpr std::array kRowNames{"true_positives",  "false_positives", "true_negatives",
                               "false_negatives", "precision",       "recall"};

class Curve {
 public:
  Curve(const Series& series, const Point& point)
      : numbers_(
            Shaped{"a PR curve", Shaped::Of::kNumbers, {kRowNames.size(), kAnySize}}.load(series, point).numbers()),
        columns_(numbers_.size() / kRowNames.size()),
        used_(columns_) {
    // Above the highest score nothing is predicted positive, and precision means nothing.
    while (used_ > 1 && row(kTruePositives).back() + row(kFalsePositives).back() == 0) --used_;
  }

  [[nodiscard]] std::size_t threshold_count() const { return columns_; }

  // The average precision: each gain in recall counts at the precision that it was reached with.
  [[nodiscard]] double area() const {
    const auto recall = row(kRecall);
    double sum = 0;
    for (std::size_t at = 0; at < used_; ++at) {
      sum += (recall[at] - (at + 1 < used_ ? recall[at + 1] : 0)) * row(kPrecision)[at];
    }
    return sum;
  }

  void write_fields(Json& json) const {
    for (std::size_t index = 0; index < kRowNames.size(); ++index) {
      json.key(kRowNames.at(index)).array([&] {
        for (const double number : row(index)) {
          const bool is_count = index < kPrecision && std::abs(number) < 0x1p53 && number == std::trunc(number);
          if (is_count) {
            json.value(static_cast<std::int64_t>(number));
          } else {
            json.value(number);
          }
        }
      });
    }
    const auto last = static_cast<double>(std::max<std::size_t>(columns_, 2) - 1);
    json.key("thresholds").array([&] {
      for (std::size_t at = 0; at < used_; ++at) json.value(static_cast<double>(at) / last);
    });
  }

 private:
  [[nodiscard]] std::span<const double> row(std::size_t index) const {
    return std::span(numbers_).subspan(index * columns_, used_);
  }

  std::vector<double> numbers_;
  std::size_t columns_;
  std::size_t used_;
};

class PrCurves : public SummaryTab {
 public:
  static void describe(Description<PrCurves>& plugin) {
    with_cards(plugin).name(kName).version("1.0").tab("PR curves", 80);
    plugin.get("tags", &PrCurves::tags).get("pr_curves", &PrCurves::curves).get("at", &PrCurves::at);
  }

  explicit PrCurves(Host host) : SummaryTab(host, kName) {}

 private:
  void curves(Exchange& exchange) const {
    const auto tag = exchange.request().required("tag");
    const auto runs = exchange.request().params("run");
    if (runs.empty()) throw BadRequest("the parameter \"run\" is required, and may be repeated");
    const auto snapshot = host().snapshot();
    std::vector<Series> all;
    for (const auto run : std::set(runs.begin(), runs.end())) {
      const auto series = snapshot.find(kName, run, tag);
      if (!series) throw BadRequest("the run " + in_quotes(run) + " has no PR curves with the tag " + in_quotes(tag));
      all.push_back(*series);
    }
    const auto write_curve = [](Json& json, const Series& series, const Point& point) {
      const Curve curve(series, point);
      json.object([&] { curve.write_fields(json.field("wall_time", point.wall_time).field("step", point.step)); });
    };
    send_json(exchange, json_object_of(snapshot, std::move(all), &Series::run, host().sample_limit(), write_curve));
  }

  [[nodiscard]] Json at(const Request& request) const {
    return each_at_cursor(request, [](Json& json, const Series& series, const Point& point) {
      const Curve curve(series, point);
      json.object([&] {
        curve.write_fields(json.field("area", curve.area()).field("threshold_count", curve.threshold_count()));
      });
    });
  }
};

}  // namespace
}  // namespace runboard::pr_curves

RUNBOARD_PLUGIN(runboard::pr_curves::PrCurves)
