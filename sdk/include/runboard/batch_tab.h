// A base for a plugin whose summaries are batches of files, such as pictures. Optional: link runboard::markdown.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runboard/media.h"
#include "runboard/series_folds.h"
#include "runboard/summary_tab.h"

namespace runboard {

// Files are read from the logs when they are asked for, and none is kept.
class BatchTab : public SummaryTab {
 public:
  // Throws if the point holds no batch.
  using Load = Batch (*)(const Series&, const Point&);

  // TensorBoard's listing, in which "samples" is the size of a tag's largest batch.
  void tags_with_samples(Exchange& exchange) {
    const auto snapshot = host().snapshot();
    largest_batch_.drop_removed(snapshot);
    exchange.respond(tags_by_run(snapshot, type_, [&](Json& json, const Series& series) {
      const auto add = [&](std::size_t& most, const Point& point) {
        exchange.throw_if_cancelled();  // From a bucket, each step is a request.
        most = std::max(most, load_or_none(series, point).size());
      };
      json.field("samples", largest_batch_.with(series, add, [](std::size_t most) { return most; }));
    }));
  }

  // One file, named by the parameters `run`, `tag`, `step`, `sample` and perhaps `entry`.
  [[nodiscard]] Response item(const Request& request) const {
    const auto snapshot = host().snapshot();
    const auto series = requested_series(snapshot, type_, request);
    auto batch = load_(series, requested_point(series, request));
    const auto sample = requested_sample(request);
    if (sample >= batch.size()) throw NotFound("that step has only " + std::to_string(batch.size()) + " samples");
    return {batch[sample].type.value_or(kUnknownType), std::move(batch[sample].bytes)};
  }

  // The page's route: each value is [{"type", "bytes", "label"}].
  [[nodiscard]] Json at(const Request& request) const {
    return each_at_cursor(request, [this](Json& json, const Series& series, const Point& point) {
      json.array([&] {
        for (const BatchItem& item : load_(series, point)) {
          json.object([&] {
            json.field("type", item.type).field("bytes", item.bytes.size());
            json.field("label", markdown_to_safe_html(item.label));
          });
        }
      });
    });
  }

 protected:
  BatchTab(Host host, const char* type, Load load) : SummaryTab(host, type), type_(type), load_(load) {}

  // TensorBoard's list of the steps that have the parameter `sample`. Each has the "query" for item(), and what
  // `write_more(json, item)` adds.
  void stream_items(Exchange& exchange, const auto& write_more) const {
    const auto sample = requested_sample(exchange.request());
    const auto write_item = [this, sample, write_more](Json& json, const Series& series, const Point& point) {
      const auto batch = load_or_none(series, point);
      if (sample >= batch.size()) return;
      json.object([&] {
        json.field("wall_time", point.wall_time).field("step", point.step);
        json.field("query", "run=" + percent_encoded(series.run()) + "&tag=" + percent_encoded(series.tag()) +
                                "&step=" + std::to_string(point.step) + "&sample=" + std::to_string(sample));
        write_more(json, batch[sample]);
      });
    };
    answer_using(write_more, exchange, series_as_json(exchange.request(), write_item));
  }

 private:
  static std::size_t requested_sample(const Request& request) {
    return request.number<std::size_t>("sample").value_or(0);
  }

  // A faulty step has no samples to list. Its own card, and item(), say what is wrong with it.
  [[nodiscard]] Batch load_or_none(const Series& series, const Point& point) const {
    try {
      return load_(series, point);
    } catch (const OutOfReach&) {
      throw;
    } catch (const std::runtime_error&) {
      return {};
    }
  }

  const char* type_;
  Load load_;
  SeriesFolds<std::size_t> largest_batch_;
};

}  // namespace runboard
