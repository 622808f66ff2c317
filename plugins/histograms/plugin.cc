// The histograms dashboard: how a tensor's values are spread, step by step.
#include <limits>

#include "runboard/histogram.h"
#include "runboard/summary_tab.h"

namespace runboard::histograms {
namespace {

constexpr std::uint32_t kMaxSurfaceSize = 2048;

void write_bins(Json& json, std::span<const Bin> bins) {
  json.array([&] {
    for (const Bin& bin : bins) json.array([&] { json.value(bin.left).value(bin.right).value(bin.count); });
  });
}

// PyTorch's bins shrink towards zero, and hundreds fall in one pixel. Every edge that remains is a stored one.
std::vector<Bin> join_narrower_than(double width, std::span<const Bin> bins) {
  std::vector<Bin> joined;
  for (const Bin& bin : bins) {
    if (!joined.empty() && bin.right - joined.back().left <= width) {
      joined.back().right = std::max(joined.back().right, bin.right);
      joined.back().count += bin.count;
    } else {
      joined.push_back(bin);
    }
  }
  return joined;
}

// Some of a series' histograms, spread evenly over its steps.
struct Surface {
  struct Slice {
    std::int64_t step;
    std::vector<Bin> bins;
  };

  Surface(const Series& series, std::uint32_t most_slices) {
    for_each_sample(series, most_slices, [&](const Point& point) {
      try {
        slices.push_back({.step = point.step, .bins = load_filled_bins(series, point)});
      } catch (const std::runtime_error& error) {
        if (!fault) fault = error.what();
        return;
      }
      for (const Bin& bin : slices.back().bins) {
        low = std::min(low, bin.left);
        high = std::max(high, bin.right);
      }
    });
  }

  std::vector<Slice> slices;
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
  std::optional<std::string> fault;  // Of the first step that could not be used.
};

class Histograms : public SummaryTab {
 public:
  static void describe(Description<Histograms>& plugin) {
    with_cards(plugin).name(kHistogramType).version("1.0").tab("Histograms", 60);
    plugin.get("tags", &Histograms::tags).get("histograms", &Histograms::histograms);
    plugin.get("at", &Histograms::at).get("surface", &Histograms::surface);
  }

  explicit Histograms(Host host) : SummaryTab(host, kHistogramType) {}

 private:
  void histograms(Exchange& exchange) const {
    stream_series(exchange, [](Json& json, const Series& series, const Point& point) {
      json.array([&] { write_bins(json.value(point.wall_time).value(point.step), load_bins(series, point)); });
    });
  }

  [[nodiscard]] Json at(const Request& request) const {
    return each_at_cursor(request, [](Json& json, const Series& series, const Point& point) {
      write_bins(json, load_filled_bins(series, point));
    });
  }

  // At most `steps` histograms, in no more detail than `width` pixels show of all values, or of those `from` and `to`.
  [[nodiscard]] Json surface(const Request& request) const {
    const auto snapshot = host().snapshot();
    const auto width = request.number_between<std::uint32_t>("width", 1, kMaxSurfaceSize);
    const Surface found(requested_series(snapshot, kHistogramType, request),
                        request.number_between<std::uint32_t>("steps", 1, kMaxSurfaceSize));
    const double low = request.number<double>("from").value_or(found.low);
    const double high = request.number<double>("to").value_or(found.high);
    const double pixel = (high / width) - (low / width);
    Json json;
    return json.object([&] {
      json.field("fault", found.fault).key("slices").array([&] {
        for (const auto& slice : found.slices) {
          json.object([&] {
            write_bins(json.field("step", std::to_string(slice.step)).key("bins"),
                       join_narrower_than(pixel, slice.bins));
          });
        }
      });
    });
  }
};

}  // namespace
}  // namespace runboard::histograms

RUNBOARD_PLUGIN(runboard::histograms::Histograms)
