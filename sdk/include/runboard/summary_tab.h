// A base for a plugin that shows one type of summary in the kit's SummaryCards. Optional: link runboard::markdown.
#pragma once

#include "runboard/json_stream.h"
#include "runboard/plugin.h"
#include "runboard/step_routes.h"
#include "runboard/tag_routes.h"

namespace runboard {

class SummaryTab {
 public:
  // Declares the routes `index` and `steps`, which the page asks for.
  template <typename Plugin>
  static Description<Plugin>& with_cards(Description<Plugin>& plugin) {
    return plugin.get("index", &SummaryTab::index).get("steps", &SummaryTab::steps);
  }

  // TensorBoard's listing, for a dashboard that adds nothing to it.
  [[nodiscard]] Json tags(const Request& /*request*/) const { return tags_by_run(host_.snapshot(), type_); }

 protected:
  SummaryTab(Host host, const char* type) : host_(host), type_(type) {}

  [[nodiscard]] const Host& host() const { return host_; }

  // Answers the route `at`. See at_cursor().
  [[nodiscard]] Json each_at_cursor(const Request& request, const auto& write_value) const {
    const auto snapshot = host_.snapshot();
    return at_cursor(series_of_runs(snapshot, type_, request), request, write_value);
  }

  // Answers with an array, in which `write_item(json, series, point)` is called for each point of the parameters `run`
  // and `tag`. As in all of TensorBoard's routes, --samples_per_plugin thins them.
  void stream_series(Exchange& exchange, const auto& write_item) const {
    const auto snapshot = host_.snapshot();
    const auto series = requested_series(snapshot, type_, exchange.request());
    stream_json(exchange, [&](Json& json, const auto& send) {
      write_samples(json, send, series, host_.sample_limit(),
                    [&](const Point& point) { write_item(json, series, point); });
    });
  }

 private:
  [[nodiscard]] Json index(const Request& /*request*/) const { return TagIndex(host_.snapshot(), type_).json(); }

  [[nodiscard]] Json steps(const Request& request) const {
    const auto snapshot = host_.snapshot();
    return step_stretches(series_of_runs(snapshot, type_, request));
  }

  Host host_;
  const char* type_;
};

}  // namespace runboard
